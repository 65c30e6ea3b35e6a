"""Settles an earlier answer with a second sentence: "the left one", "no, the red one"."""

import re
from dataclasses import replace

import numpy as np

from cape_model import qualifiers, verdicts
from cape_model.answer import Answer, Status
from cape_model.images import Pixels
from cape_model.resolver import Resolver
from cape_model.sentence import parse
from cape_model.space import DepthView

_CONTENDER = 0.25  # The share of the best confidence from which a candidate was in the running.


def follow_up(
    resolver: Resolver, earlier: Answer, image: Pixels, text: str, depth: DepthView | None
) -> Answer:
    """Answer `text` about the image, the gesture and the candidates of an earlier answer."""
    sentence, before = parse(text), parse(earlier.sentence)
    if sentence.refusal:
        return Answer(status=Status.REJECTED, sentence=sentence.text, detail=sentence.refusal)
    names_another = sentence.noun and sentence.noun[-1:] != before.noun[-1:]
    if names_another or sentence.relation or earlier.referent is None:  # This takes the detector.
        whole = re.sub(r"\bones?\b", " ".join(before.noun) or "one", text, count=1)
        return replace(resolver.resolve(image, whole, earlier.gesture, depth=depth), sentence=text)

    candidates = [earlier.referent, *earlier.alternatives]
    if sentence.extreme == "other":
        candidates = candidates[1:]
    boxes = np.reshape([candidate.box for candidate in candidates], (-1, 4))
    chances = np.array([candidate.confidence for candidate in candidates])
    factors = np.ones(len(candidates))
    if sentence.colours:
        factors *= qualifiers.colour_factors(image, boxes, sentence.colours)
    if sentence.extreme not in ("", "other"):
        contenders = chances * factors >= _CONTENDER * (chances * factors).max()
        factors *= (
            qualifiers.extreme_factors(boxes, contenders * 1.0, sentence.extreme) * contenders
        )
    # By choosing among them, the person confirms that it is one of them.
    chances = chances * factors / max((chances * factors).sum(), 1e-12)
    ranked = [replace(c, confidence=float(p)) for c, p in zip(candidates, chances, strict=True)]
    ranked.sort(key=lambda candidate: -candidate.confidence)
    notes = [f"ranked the candidates of {earlier.sentence!r} again"]
    draft = replace(earlier, sentence=text)
    return verdicts.conclude(draft, ranked, notes, resolver.config.answer, calibrated=True)
