"""Lays out the report's timeline of points and transcripts."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from cape_model.evaluation.cases import Case, Span

ROW_SECONDS = 30
_WIDTH = 1200


def timeline_rows(cases: Sequence[Case]) -> list[dict[str, Any]]:
    """Return a row for each half minute in which something happens, with places in pixels."""
    recordings = groupby(enumerate(cases, 1), key=lambda numbered: numbered[1].recording)
    return [
        row | {"title": "" if index else name}
        for name, numbered in recordings
        for index, row in enumerate(_rows(list(numbered)))
    ]


def _rows(numbered: Sequence[tuple[int, Case]]) -> list[dict[str, Any]]:
    points: dict[float, float] = {}
    timed = [(number, case, case.timing) for number, case in numbered if case.timing]
    for *_, timing in timed:
        for start, end in filter(None, [*timing.points, timing.held]):
            points[start] = max(points.get(start, end), end)
    meant = [case.true_held for _, case in numbered if case.true_held]
    times = [*points, *(t for *_, timing in timed for t in (timing.heard, timing.frame) if t)]

    def row(first: float) -> dict[str, Any]:
        def x(time: float) -> float:
            return round((time - first) * _WIDTH / ROW_SECONDS, 1)

        def shows(*span: float) -> bool:
            return min(span) < first + ROW_SECONDS and max(span) >= first

        def bars(spans: Sequence[Span]) -> list[Span]:
            return [(x(s), max(round(x(e) - x(s), 1), 2)) for s, e in spans if shows(s, e)]

        sentences = [
            (number, case, x(t.heard), None if t.frame is None else x(t.frame))
            for number, case, t in timed
            if shows(t.heard, t.heard if t.frame is None else t.frame)
        ]
        ticks = [(x(first + step), first + step) for step in range(0, ROW_SECONDS, 5)]
        return {
            "ticks": ticks,
            "points": bars([*points.items()]),
            "meant": bars(meant),
            "sentences": sentences,
        }

    return [row(ROW_SECONDS * n) for n in sorted({int(max(t, 0) // ROW_SECONDS) for t in times})]
