"""Parts that need no model, through the keywords that users have too."""

import numpy as np

from cape_model import Config, Objects, Resolver, Utterance
from cape_model.core.protocols import Traits
from tests.builders import asking_for


class LastWordParser:
    """Takes a text's last word for its noun, and counts its calls."""

    calls = 0

    def parse(self, text):
        self.calls += 1
        if text == "thanks":
            return Utterance(text=text, act="none", refusal="no request")
        noun = text.split()[-1].removesuffix("one")
        return Utterance(text=text, mentions=asking_for(noun).mentions)


class FixedProposer:
    """Sees the same things in every image, as plainly as both default detectors would:
    pairs of a label and a box."""

    name, traits = "fixed", Traits(is_fitted=True)

    def __init__(self, *things):
        self.labels, self.boxes = [label for label, _ in things], [box for _, box in things]

    def look(self, scene):
        return None

    def propose(self, seen, mention):
        columns = {"objectness": np.full(len(self.labels), 0.99)}
        columns["open_objectness"] = 0.3 * columns["objectness"]
        if mention.english:
            columns["noun"] = [
                0.99 * (label == mention.english.removesuffix("s")) for label in self.labels
            ]
            columns["open_noun"] = 0.3 * np.array(columns["noun"])
        return Objects(self.boxes, self.labels, columns)


def fake_resolver(*things, config=None, **parts):
    """A resolver that loads no model."""
    parts = {"parser": LastWordParser(), "proposer": FixedProposer(*things)} | parts
    return Resolver(config or Config(ensemble="both_lines"), **parts)
