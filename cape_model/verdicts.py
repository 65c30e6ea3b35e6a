"""From ranked candidates to a status, and the reason for it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cape_model.answer import Answer, Candidate, Missing, Status
from cape_model.config import AnswerConfig, Strategy
from cape_model.ensemble import Rankings
from cape_model.geometry import SAME_OBJECT_IOU, Size, one_box_an_object
from cape_model.gesture.keypoints import Gesture, Line


def distinct_objects(
    best: Candidate | None, rankings: Rankings, strategy: Strategy
) -> list[Candidate]:
    """List each object once: the ensemble's choice, then the rest of both lists by confidence."""
    if best is None:
        return []
    firsts = [*rankings.h2f[:1], *rankings.w2f[:1]]
    agreed = sum(best.box.iou(first.box) >= SAME_OBJECT_IOU for first in firsts) == 2
    listed = [replace(best, line=Line.BOTH) if agreed and best.line else best]
    rest = rankings.combined() if strategy == "both_lines" else [*rankings.h2f, *rankings.w2f]
    listed += sorted(rest, key=lambda c: -c.confidence)
    return [listed[index] for index in one_box_an_object([c.box for c in listed])]


def conclude(
    draft: Answer,
    ranked: Sequence[Candidate],
    notes: Sequence[str],
    limits: AnswerConfig,
    *,
    calibrated: bool,
) -> Answer:
    """Fill in an answer's status, candidates and detail."""
    status, reason = _judge(ranked, limits, calibrated, pointed=draft.gesture is not None)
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
