"""One finding from rival scenes, once the words and the objects have had a say."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from cape_model.core.belief import Belief
from cape_model.core.finding import Finding, Rival, Weigh
from cape_model.core.geometry import SAME_OBJECT_IOU, Array, pairwise_iou
from cape_model.core.images import Pixels, shrink
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.core.reasons import Cause
from cape_model.core.utterance import Mention

# The odds that someone points, by the words alone. A demonstrative is in 16.6% of YouRefIt's
# sentences, whose speakers point, and in 4.3% of HuRIC's, whose speakers do not.
_WITH_A_DEMONSTRATIVE, _WITHOUT_ONE = 3.8, 0.87

# These are set, and not fitted.
_WITH_NO_WORDS = 9.0  # Who says only "that one" points, but not always where the camera sees it.
_LEAST_SUPPORT = 0.15  # A clear point at nothing in view is still a point.
_NEGLIGIBLE = 0.15  # A scene that cannot reach this share of the best one is not worth a look.
_SURELY_POINTS = 0.97  # From this chance on, the words alone are not weighed.
_HARDLY_POINTS = 0.15  # Below this, even "that one" is answered as if nobody points.
_HAS_A_THING = 0.05  # A scene whose best box is less likely than this contests nothing.
_THUMBNAIL = 256
_MIN_RESPONSE = 0.1  # Of a phase correlation; below it the two frames show different places.


class _Tried(NamedTuple):
    weight: float
    finding: Finding


def odds_of(gesture: Gesture) -> float:
    """Return the odds that an arm points, by its pose alone."""
    return gesture.confidence / max(1 - gesture.confidence, 1e-9)


def unless_nobody_points(pointed: Finding, by_words: Callable[[], Finding]) -> Finding:
    """Weigh an arm against "no point": by its pose, by the words, and by what lies along it."""
    gesture, mention = pointed.scene.gesture, pointed.mention
    if gesture is None or gesture.confidence >= 1:
        return pointed
    if not pointed.scene.shows_the_arm:  # That was a rival of the arm's own frame.
        return pointed
    said = _WITH_A_DEMONSTRATIVE if mention.is_pointed_out else _WITHOUT_ONE
    has_words = bool(mention.noun or mention.colours)
    support = max(pointed.support, _LEAST_SUPPORT)
    odds = odds_of(gesture) * support * (said if has_words else _WITH_NO_WORDS)
    chance = odds / (1 + odds)
    if chance >= _SURELY_POINTS:
        return _mixed(_Tried(chance, pointed), [], total=1)
    arm, no_arm = _Tried(chance, pointed), _Tried(1 - chance, by_words())
    best, other = (
        (arm, no_arm) if chance >= (0.5 if has_words else _HARDLY_POINTS) else (no_arm, arm)
    )
    if best is no_arm and not _has_a_thing(no_arm.finding):
        return replace(no_arm.finding, support=pointed.support)
    return replace(_mixed(best, [other], total=1), support=pointed.support)


def among_rivals(rivals: Sequence[Rival], mention: Mention, weigh: Weigh) -> Finding:
    """Return the finding in the scene that is meant, with chances that allow for the others.

    A scene's chance is its prior, times what the words and its objects say for it.
    """
    tried: list[_Tried] = []
    to_beat = 0.0
    for rival in sorted(rivals, key=lambda rival: -rival.prior):
        if rival.prior < _NEGLIGIBLE * to_beat:
            break
        finding = weigh(rival.scene(), mention)
        tried.append(_Tried(rival.prior * finding.support, finding))
        to_beat = max(to_beat, rival.prior * min(finding.support, 1))
    best, *others = sorted(tried, key=lambda trial: -trial.weight)
    others = [t for t in others if _has_a_thing(t.finding) or t.finding.belief.outside > 0.5]
    if not (others and _has_a_thing(best.finding)):
        return best.finding
    total = best.weight + sum(trial.weight for trial in others)
    chosen = _mixed(best, others, total)
    points = sum(trial.finding.scene.gesture is not None for trial in tried)
    if points > 1:
        return chosen.noting(Cause.ONE_OF_THE_POINTS.of(points, best.weight / total))
    return chosen


def _has_a_thing(finding: Finding) -> bool:
    return finding.belief.chances.max(initial=0) >= _HAS_A_THING


def _mixed(best: _Tried, others: Sequence[_Tried], total: float) -> Finding:
    """Return the best scene's finding, with the chances of all."""
    chosen, own = best.finding, best.finding.belief
    if not len(own.objects):
        return chosen
    belief = replace(own, chances=own.chances * best.weight / total)
    first = 0  # A box from another frame is only roughly placed in this.
    for weight, other in filter(lambda trial: _has_a_thing(trial.finding), others):
        shift = _camera_shift(other.scene.image, chosen.scene.image)
        if shift is not None:  # Otherwise its share goes to "none": it is not in this frame.
            belief = _joined(belief, other.belief, weight / total, shift)
            is_same_frame = other.scene.image is chosen.scene.image
            if is_same_frame and belief.chances.argmax() != own.chances.argmax():
                first = int(belief.chances.argmax())
    outside = sum(weight * found.belief.outside for weight, found in (best, *others)) / total
    belief = replace(belief, outside_share=min(outside / max(belief.none, 1e-9), 1))
    by_chance = np.argsort(-belief.chances, kind="stable")
    return replace(chosen, belief=belief[[first, *by_chance[by_chance != first]]])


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
