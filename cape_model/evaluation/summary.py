"""The figures of an evaluation, as the plain values that `--json` prints."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from cape_model.core.answer import Status
from cape_model.evaluation.cases import Case
from cape_model.evaluation.metrics import score_by_size

Summary = dict[str, Any]


def summarise(cases: Sequence[Case]) -> Summary:
    """Score the labelled cases, and count all of them."""
    answers = [case.answer for case in cases]
    outcomes = [case.outcome for case in cases if case.outcome]
    boxless = [case for case in cases if case.outcome and case.outcome.truth is None]
    absent = [case for case in boxless if not case.true_position]
    placed = [case for case in boxless if case.true_position]
    resolved = [case for case in cases if case.outcome and case.answer.status == Status.RESOLVED]
    return {
        "references": len(cases),
        "labelled": len(outcomes),
        "by_size": {size: asdict(scores) for size, scores in score_by_size(outcomes).items()},
        "no_referent": {"references": len(absent), "no_box": _count_right(absent)},
        "by_position": {"references": len(placed), "right": _count_right(placed)},
        "resolved": {"references": len(resolved), "right": _count_right(resolved)},
        "pointing": sum(answer.gesture is not None for answer in answers),
        "statuses": dict(Counter(answer.status.name.lower() for answer in answers)),
        "ensembles": dict(Counter(answer.ensemble for answer in answers if answer.ensemble)),
        "failures": dict(Counter(case.stage.value for case in cases if case.stage)),
        "position_error": _spread(case.position_error for case in cases if case.is_right),
        "latency": _spread(case.latency for case in cases),
    }


def _count_right(cases: Iterable[Case]) -> int:
    return sum(bool(case.is_right) for case in cases)


def _spread(values: Iterable[float | None]) -> dict[str, float] | None:
    if not (known := [value for value in values if value is not None]):
        return None
    median, p95 = np.percentile(known, [50, 95]).tolist()
    return {"count": len(known), "median": median, "p95": p95, "max": max(known)}
