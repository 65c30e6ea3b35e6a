"""From a belief to a status, and the reason for it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cape_model.config import AnswerConfig
from cape_model.core.answer import Answer, Candidate, Missing, Status
from cape_model.core.belief import Belief
from cape_model.core.geometry import Array, Size, Triple, triple
from cape_model.core.keypoints import Gesture, Line


def conclude(draft: Answer, belief: Belief, notes: Sequence[str], limits: AnswerConfig) -> Answer:
    """Fill in an answer's status, candidates and detail."""
    ranked = [_candidate(belief, row) for row in range(len(belief.objects))]
    pointed = draft.gesture is not None
    status, reason = _judge(ranked, limits, belief.is_calibrated, pointed=pointed)
    found = int(status != Status.NOT_FOUND)
    is_unsure = not ranked or ranked[0].confidence < limits.resolved_confidence
    leaving = ""
    if is_unsure and draft.gesture and draft.image_size:
        leaving = (
            f"the point may lead out of the picture, {_exit_side(draft.gesture, draft.image_size)}"
        )
    has_position = found and ranked[0].position
    return replace(
        draft,
        status=status,
        detail="; ".join(filter(None, [reason, leaving, *notes])),
        referent=ranked[0] if found else None,
        alternatives=tuple(ranked[found : found + limits.max_alternatives]),
        missing=draft.missing if has_position else draft.missing | Missing.DEPTH,
        ensemble=belief.ensemble,
        belief=belief,
    )


def _candidate(belief: Belief, row: int) -> Candidate:
    objects = belief.objects

    def number(name: str) -> float | None:
        value = float(objects.column(name)[row])
        return None if math.isnan(value) else value

    def vector(rows: Array | None) -> Triple | None:
        return None if rows is None or np.isnan(rows[row]).any() else triple(rows[row])

    return Candidate(
        box=objects.boxes[row],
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
    ranked: Sequence[Candidate], limits: AnswerConfig, calibrated: bool, *, pointed: bool
) -> tuple[Status, str]:
    if not ranked:
        return Status.NOT_FOUND, ""
    best, *others = ranked
    # Not the choice's own confidence: the scorer may have preferred a less confident box.
    if calibrated and max(candidate.confidence for candidate in ranked) < limits.min_confidence:
        return Status.NOT_FOUND, "found nothing that fits"
    # That the detector is surer of one cup than of another says little about which was meant.
    ratio = limits.ambiguity_ratio if pointed else limits.ambiguity_ratio / 2
    if others and others[0].confidence >= ratio * best.confidence:
        return Status.AMBIGUOUS, f"another box ({others[0].label}) fits about as well"
    if calibrated and best.confidence < limits.resolved_confidence:
        return Status.AMBIGUOUS, "the best guess is unsure"
    return Status.RESOLVED, ""


def _exit_side(gesture: Gesture, image_size: Size) -> str:
    """Name the border that the head-to-fingertip line reaches first."""
    sides = {}
    names = (("to the left", "to the right"), ("at the top", "at the bottom"))
    for eye, tip, extent, (low, high) in zip(
        gesture.eye, gesture.fingertip, image_size, names, strict=True
    ):
        room = extent - tip if tip > eye else tip
        sides[high if tip > eye else low] = room / abs(tip - eye) if tip != eye else math.inf
    return min(sides, key=lambda side: sides[side])
