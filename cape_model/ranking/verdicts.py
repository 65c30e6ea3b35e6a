"""From a belief to a status, and the reason for it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cape_model.config import AnswerConfig
from cape_model.core.answer import Answer, Candidate, Missing, Status
from cape_model.core.belief import Belief
from cape_model.core.geometry import Array, Box, Triple, triple
from cape_model.core.keypoints import Line
from cape_model.gesture.heatmaps import exits

_MISS = 10.0  # Degrees by which both lines must pass a box for it to lie off the point.
_AGAINST = -1.0  # Log-odds from which a cue is named as speaking against a box.
_DOUBTFUL_ARM = 0.7
_MISFITS = {
    "noun": "does not look like the thing that was named",
    "own_name": "does not look like the thing that was taught",
    "colour": "does not have the colour that was named",
    "description": "does not fit the description",
    "relation": "does not stand where the sentence says",
    "extreme": "is not the one of its kind that the sentence picks out",
    "depth": "lies off the point in 3D",
}


def conclude(draft: Answer, belief: Belief, notes: Sequence[str], limits: AnswerConfig) -> Answer:
    """Fill in an answer's status, candidates and detail."""
    count = min(len(belief.objects), 1 + limits.max_alternatives)
    ranked = [candidate_of(belief, row) for row in range(count)]
    status, reason = _judge(draft, belief, ranked, limits)
    found = int(status != Status.NOT_FOUND)
    has_position = found and ranked[0].position
    return replace(
        draft,
        status=status,
        detail="; ".join(filter(None, [reason, *notes])),
        referent=ranked[0] if found else None,
        alternatives=tuple(ranked[found : found + limits.max_alternatives]),
        missing=draft.missing if has_position else draft.missing | Missing.DEPTH,
        ensemble=belief.ensemble,
        belief=belief,
    )


def candidate_of(belief: Belief, row: int) -> Candidate:
    """Return one of a belief's objects as an answer gives it."""
    objects = belief.objects

    def number(name: str) -> float | None:
        value = float(objects.column(name)[row])
        return None if math.isnan(value) else value

    def vector(rows: Array | None) -> Triple | None:
        return None if rows is None or np.isnan(rows[row]).any() else triple(rows[row])

    return Candidate(
        box=Box(*objects.xyxy[row].tolist()),
        label=objects.labels[row],
        confidence=float(belief.chances[row]),
        line=Line(int(number("line") or 0)),
        detector_score=number("detector_score"),
        pointing_score=number("pointing_score"),
        scorer_score=number("scorer_score"),
        position=vector(objects.positions),
        size=vector(objects.sizes),
        position_stddev=vector(objects.position_stddevs),
    )


def _judge(
    draft: Answer, belief: Belief, ranked: Sequence[Candidate], limits: AnswerConfig
) -> tuple[Status, str]:
    if not ranked:
        return Status.NOT_FOUND, _off_the_point(draft) if draft.gesture else ""
    best, *others = ranked
    # Not the pick's own chance: the ensemble may have picked a less likely box.
    if belief.is_calibrated and belief.chances.max() < limits.min_confidence:
        return Status.NOT_FOUND, f"found nothing that fits: {_doubt(draft, belief)}"
    # That the detector is surer of one cup than of another says little about which was meant.
    ratio = limits.ambiguity_ratio if draft.gesture else limits.ambiguity_ratio / 2
    is_unsure = belief.can_doubt and best.confidence < limits.resolved_confidence
    if is_unsure and belief.none > 1 - belief.none - best.confidence:
        return Status.AMBIGUOUS, _doubt(draft, belief)
    if others and others[0].confidence > best.confidence:
        return (
            Status.AMBIGUOUS,
            f"another box ({others[0].label}) is likelier than the ensemble's pick",
        )
    if others and others[0].confidence >= ratio * best.confidence:
        return Status.AMBIGUOUS, f"another box ({others[0].label}) fits about as well"
    if is_unsure:
        rival = f" ({others[0].label})" if others else ""
        return Status.AMBIGUOUS, f"another box{rival} may be the one meant"
    return Status.RESOLVED, ""


def _doubt(draft: Answer, belief: Belief) -> str:
    """Say why the first box may be wrong, where that is not another box's doing."""
    first, gesture = belief.objects[0], draft.gesture
    against = {n: float(odds[0]) for n, odds in belief.contributions.items() if n != "pointing"}
    if against and against[worst := min(against, key=lambda name: against[name])] < _AGAINST:
        misfit = _MISFITS.get(worst, f"is doubted by '{worst}'")
        return f"the best box ({first.labels[0]}) {misfit}"
    for name in filter(_MISFITS.__contains__, against):
        odds = np.nan_to_num(belief.contributions[name])
        if odds[row := int(np.argmax(belief.chances * np.exp(-odds.clip(-50))))] < _AGAINST:
            label = belief.objects.labels[row]
            return f"the box that is otherwise likeliest ({label}) {_MISFITS[name]}"
    if gesture and np.fmin(first.column("h2f_miss"), first.column("w2f_miss"))[0] > _MISS:
        return _off_the_point(draft)
    if gesture and gesture.confidence < _DOUBTFUL_ARM:
        return "the arm may not be pointing"
    return f"the best box ({first.labels[0]}) is not seen clearly"


def _off_the_point(draft: Answer) -> str:
    assert draft.gesture and draft.image_size
    sides = exits(draft.gesture, Line.H2F, draft.image_size)
    side = min(sides, key=lambda name: sides[name])
    return f"nothing that fits lies on the point, which may lead out of the picture, {side}"
