"""One finding from rival scenes, once the words and the objects have had a say."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from cape_model.core.belief import Belief
from cape_model.core.finding import Finding, Rival, Weigh
from cape_model.core.geometry import SAME_OBJECT_IOU, Array, pairwise_iou
from cape_model.core.images import Pixels, shrink
from cape_model.core.objects import Objects
from cape_model.core.reasons import Cause
from cape_model.core.utterance import Mention

# These are set, and not fitted.
_NEGLIGIBLE = 0.15  # A scene that cannot reach this share of the best one is not worth a look.
_LEAST_FIT = 0.02  # The detector may have missed the thing.
_HAS_A_THING = 0.05  # A scene whose best box is less likely than this contests nothing.
_THUMBNAIL = 256
_MIN_RESPONSE = 0.1  # Of a phase correlation; below it the two frames show different places.


class _Tried(NamedTuple):
    weight: float
    finding: Finding


def among_rivals(rivals: Sequence[Rival], mention: Mention, weigh: Weigh) -> Finding:
    """Return the finding in the scene that is meant, with chances that allow for the others.

    A scene's chance is its prior, times the chance that it holds a thing that fits.
    """
    tried: list[_Tried] = []
    for rival in sorted(rivals, key=lambda rival: -rival.prior):
        if rival.prior < _NEGLIGIBLE * max((trial.weight for trial in tried), default=0):
            break
        finding = weigh(rival.scene(), mention)
        tried.append(_Tried(rival.prior * max(1 - finding.belief.none, _LEAST_FIT), finding))
    best, *others = sorted(tried, key=lambda trial: -trial.weight)
    others = [trial for trial in others if _has_a_thing(trial.finding)]
    if not (others and _has_a_thing(best.finding)):
        return best.finding

    total = best.weight + sum(trial.weight for trial in others)
    chosen, share = best.finding, best.weight / total
    belief = replace(chosen.belief, chances=chosen.belief.chances * share)
    for weight, other in others:
        shift = _camera_shift(other.scene.image, chosen.scene.image)
        if shift is not None:  # Otherwise its share goes to "none": it is not in this frame.
            belief = _joined(belief, other.belief, weight / total, shift)
    order = np.r_[0, 1 + np.argsort(-belief.chances[1:], kind="stable")]
    chosen = replace(chosen, belief=belief[order])
    points = sum(trial.finding.scene.gesture is not None for trial in tried)
    return chosen.noting(Cause.ONE_OF_THE_POINTS.of(points, share)) if points > 1 else chosen


def _has_a_thing(finding: Finding) -> bool:
    return finding.belief.chances.max(initial=0) >= _HAS_A_THING


def _joined(belief: Belief, rival: Belief, share: float, shift: Array) -> Belief:
    """Add another scene's chances to the same objects, and its pick if that is a new one."""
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
