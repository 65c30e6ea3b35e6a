"""Decides among a sentence's candidate points, once the words and the objects have had a say."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from cape_model.config import AnswerConfig
from cape_model.core.answer import Answer
from cape_model.core.belief import Belief
from cape_model.core.geometry import SAME_OBJECT_IOU, Array, pairwise_iou
from cape_model.core.images import Pixels, shrink
from cape_model.core.objects import Objects
from cape_model.pipeline.timeline import CandidatePoint
from cape_model.ranking import verdicts

_NEGLIGIBLE = 0.15  # A point that cannot reach this share of the best one is not worth a look.
_LEAST_FIT = 0.02  # The detector may have missed the thing.
_THUMBNAIL = 256
_MIN_RESPONSE = 0.1  # Of a phase correlation; below it the two frames show different places.


def decide(
    candidates: Sequence[CandidatePoint],
    answer_for: Callable[[CandidatePoint], Answer],
    limits: AnswerConfig,
) -> tuple[CandidatePoint, Answer]:
    """Return the point that is meant, and an answer whose chances allow for the others.

    A point's chance is its prior, times the chance that its ray leads to a thing that fits.
    """
    tried: list[tuple[float, CandidatePoint, Answer]] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.prior):
        if candidate.prior < _NEGLIGIBLE * max((weight for weight, *_ in tried), default=0):
            break
        answer = answer_for(candidate)
        fit = 1 - answer.belief.none if answer.belief else 0.0
        tried.append((candidate.prior * max(fit, _LEAST_FIT), candidate, answer))
    (weight, chosen, answer), *rest = sorted(tried, key=lambda trial: -trial[0])
    rivals = [(w, c, a.belief) for w, c, a in rest if a.referent and a.belief]
    if not (rivals and answer.referent and answer.belief):
        return chosen, answer

    total, image = weight + sum(w for w, *_ in rivals), chosen.moment.frame.pixels()
    belief = replace(answer.belief, chances=answer.belief.chances * weight / total)
    for w, candidate, rival in rivals:
        shift = _camera_shift(candidate.moment.frame.pixels(), image)
        if shift is not None:  # Otherwise its share goes to "none": it is not in this frame.
            belief = _joined(belief, rival, w / total, shift)
    order = np.r_[0, 1 + np.argsort(-belief.chances[1:], kind="stable")]
    contributions = {name: values[order] for name, values in belief.contributions.items()}
    belief = replace(
        belief,
        objects=belief.objects[order],
        chances=belief.chances[order],
        contributions=contributions,
    )
    share = weight / total
    notes = [*answer.detail.split("; "), f"one of {len(tried)} points, meant with {share:.0%}"]
    answer = verdicts.conclude(answer, belief, notes, limits)
    return chosen, replace(answer, detail="; ".join(dict.fromkeys(answer.detail.split("; "))))


def _joined(belief: Belief, rival: Belief, share: float, shift: Array) -> Belief:
    """Add another point's chances to the same objects, and its pick if that is a new one."""
    moved = rival.objects.xyxy + np.tile(shift, 2)
    overlaps = pairwise_iou(moved, belief.objects.xyxy)
    is_known = overlaps.max(axis=1) >= SAME_OBJECT_IOU
    chances = belief.chances.copy()
    np.add.at(chances, overlaps.argmax(axis=1)[is_known], share * rival.chances[is_known])
    if is_known[0]:
        return replace(belief, chances=chances)
    return replace(
        belief,
        objects=Objects.merged([belief.objects, replace(rival.objects[:1], xyxy=moved[:1])]),
        chances=np.append(chances, share * rival.chances[0]),
        contributions={k: np.append(v, np.nan) for k, v in belief.contributions.items()},
    )


def _camera_shift(first: Pixels, second: Pixels) -> Array | None:
    """Return the pixels by which the room has moved, or None if it is another view altogether."""
    if first.shape != second.shape:
        return None
    if np.array_equal(first, second):
        return np.zeros(2)
    before, after = (shrink(image, _THUMBNAIL).mean(axis=-1) for image in (first, second))
    shift, response = cv2.phaseCorrelate(before, after)
    return (
        np.multiply(shift, first.shape[1] / before.shape[1]) if response >= _MIN_RESPONSE else None
    )
