"""A finding as the entries of `referents`, in the camera's frame."""

import math
from dataclasses import replace

import numpy as np

from cape_model.config import AnswerConfig
from cape_model.core.answer import Candidate, Cuboid, Referent, Status
from cape_model.core.belief import Belief
from cape_model.core.finding import Finding
from cape_model.core.geometry import Array, Box, Triple, triple
from cape_model.core.keypoints import Line
from cape_model.core.reasons import Cause
from cape_model.ranking.verdicts import Verdict

_NEGLIGIBLE = 1e-4  # A less likely object is not listed as an alternative.


def referents_of(
    finding: Finding, index: int, verdict: Verdict, limits: AnswerConfig, *, is_asked_for: bool
) -> list[Referent]:
    """Return one referent, or one for each member of a set. `index` is the mention's."""
    mention, belief = finding.mention, finding.belief
    referent = Referent(
        status=verdict.status,
        role=mention.role if is_asked_for else "mentioned",
        kind=mention.kind,
        mention=index,
        words=mention.noun,
        reasons=(*verdict.reasons, *finding.all_notes),
        ray=finding.scene.ray,
    )
    if mention.kind == "place":
        return [_at_the_spot(referent, finding)]
    rows = [] if verdict.status == Status.NOT_FOUND else list(finding.members or [0])
    others = [row for row in range(len(belief.objects)) if row not in rows]
    others = [row for row in others if row == 0 or belief.chances[row] > _NEGLIGIBLE]
    if any(reason.cause == Cause.NOTHING_LIKE_IT for reason in verdict.reasons):
        others = []
    alternatives = (_candidate(belief, row) for row in others[: limits.max_alternatives])
    referent = replace(referent, alternatives=tuple(alternatives))
    boxes = (replace(_candidate(belief, row), confidence=finding.confidence) for row in rows)
    return [_with_box(referent, box) for box in boxes] or [referent]


def _at_the_spot(referent: Referent, finding: Finding) -> Referent:
    referent = replace(referent, confidence=finding.confidence)
    if (spot := finding.spot) is None:
        return referent
    covariance = tuple(spot.covariance.ravel().tolist())
    return replace(referent, position=triple(spot.position), covariance=covariance)


def _with_box(referent: Referent, candidate: Candidate) -> Referent:
    """Give a referent its box, and what the box alone says of its place."""
    referent = replace(referent, candidate=candidate, confidence=candidate.confidence)
    if not (candidate.position and candidate.size and candidate.position_stddev):
        return referent
    return replace(
        referent,
        position=candidate.position,
        covariance=tuple(np.diag(np.square(candidate.position_stddev)).ravel().tolist()),
        cuboid=Cuboid(candidate.position, candidate.size, size_stddev=candidate.position_stddev),
    )


def _candidate(belief: Belief, row: int) -> Candidate:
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
