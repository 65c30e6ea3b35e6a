"""Settles an earlier answer with a second sentence: "the left one", "no, the red one"."""

from dataclasses import replace

import numpy as np

from cape_model.core.answer import Answer, Status
from cape_model.core.belief import Belief
from cape_model.core.depth import DepthView
from cape_model.core.images import Pixels
from cape_model.core.utterance import Mention, Utterance
from cape_model.cues import qualifiers
from cape_model.ranking import verdicts
from cape_model.resolver import Resolver

_CONTENDER = 0.25  # The share of the best confidence from which a candidate was in the running.


def follow_up(
    resolver: Resolver,
    earlier: Answer,
    before: Mention,
    image: Pixels,
    said: Utterance,
    depth: DepthView | None,
) -> Answer:
    """Answer `said` about the image, the gesture and the candidates of an earlier answer."""
    if said.refusal:
        return Answer(status=Status.REJECTED, sentence=said.text, detail=said.refusal)
    mention = said.target or Mention()
    names_another = mention.noun and mention.english.split()[-1:] != before.english.split()[-1:]
    if names_another or mention.relation or earlier.referent is None:  # This takes the proposer.
        if not mention.noun:
            mention = replace(mention, noun=before.noun, english=before.english)
        whole = replace(said, mentions=(mention,))
        return resolver.resolve(image, whole, earlier.gesture, depth=depth)

    assert earlier.belief
    rows = slice(mention.extreme == "other", 1 + len(earlier.alternatives))
    objects, chances = earlier.belief.objects[rows], earlier.belief.chances[rows]
    factors = np.ones(len(objects))
    if mention.colours:
        factors *= qualifiers.colour_factors(image, objects.xyxy, mention.colours)
    if mention.extreme not in ("", "other"):
        contenders = chances * factors >= _CONTENDER * (chances * factors).max()
        factors *= contenders * qualifiers.extreme_factors(
            objects.xyxy, contenders * 1.0, mention.extreme
        )
    # By choosing among them, the person confirms that it is one of them.
    chances = chances * factors / max((chances * factors).sum(), 1e-12)
    order = np.argsort(-chances, kind="stable")
    belief = Belief(objects[order], chances[order], ensemble=earlier.ensemble)
    notes = [f"ranked the candidates of {earlier.sentence!r} again"]
    draft = replace(earlier, sentence=said.text)
    return verdicts.conclude(draft, belief, notes, resolver.config.answer)
