"""How often an answer is sure although what was asked for is not what is pointed at."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from cape_model.core.answer import Status
from cape_model.core.images import read_image
from cape_model.core.utterance import Mention, Utterance
from cape_model.datasets.manifest import Reference
from cape_model.evaluation.references import Keypoints, arms_of
from cape_model.gesture.estimator import GestureEstimator
from cape_model.models.household_names import THINGS
from cape_model.resolver import Resolver

# Rare enough that a thing drawn at random seldom has them.
_COLOURS = ("red", "orange", "yellow", "green", "purple", "pink")


def false_certainty(
    resolver: Resolver, references: Iterable[Reference], keypoints: Keypoints
) -> dict[str, Any]:
    """List the `RESOLVED` answers one by one, since a word drawn at random may be true."""
    random = np.random.default_rng(0)
    found: dict[str, Any] = {kind: {"asked": 0, "resolved": []} for kind in ("noun", "colour")}
    with closing(GestureEstimator(resolver.config)) as estimator:
        for row in references:
            image, true = read_image(row.image), resolver.parser.parse(row.sentence).target
            gesture = arms_of(row, image, keypoints, estimator)
            if not (gesture and true and true.english):
                continue
            noun = str(random.choice([name for name in THINGS if name != true.english]))
            colour = str(random.choice([name for name in _COLOURS if name not in true.colours]))
            untrue = {
                "noun": Mention(noun=noun, english=noun, description=noun),
                "colour": replace(true, colours=(colour,), description=f"{colour} {true.english}"),
            }
            for kind, mention in untrue.items():
                said = Utterance(text=f"that {mention.description}", mentions=(mention,))
                answer = resolver.resolve(image, said, gesture)
                found[kind]["asked"] += 1
                if answer.status == Status.RESOLVED and answer.referent:
                    box = [round(edge) for edge in answer.referent.box]
                    found[kind]["resolved"].append(f"{row.image.name}: {said.text} at {box}")
    return found
