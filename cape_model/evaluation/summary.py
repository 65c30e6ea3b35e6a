"""The figures of an evaluation, as plain values and as text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from cape_model.evaluation.metrics import IOU_THRESHOLDS, score_by_size
from cape_model.evaluation.references import Case


def summarise(cases: Sequence[Case]) -> dict[str, Any]:
    """Return what `--json` prints."""
    answers = [case.answer for case in cases]
    absent = [case for case in cases if case.outcome.truth is None]
    scores = score_by_size([case.outcome for case in cases])
    return {
        "references": len(cases),
        "by_size": {size: asdict(figures) for size, figures in scores.items()},
        "no_referent": {
            "references": len(absent),
            "no_box": sum(case.answer.referent is None for case in absent),
        },
        "pointing": sum(answer.gesture is not None for answer in answers),
        "statuses": dict(Counter(answer.status.name.lower() for answer in answers)),
        "ensembles": dict(Counter(answer.ensemble for answer in answers if answer.ensemble)),
    }


def metric_rows(summary: dict[str, Any]) -> list[list[str]]:
    """Lay the metrics out as the paper does: a row a metric, a column a size class."""
    columns = list(summary["by_size"].values())

    def row(name: str, values: list[float | None], decimals: int) -> list[str]:
        return [name, *("-" if value is None else f"{value:.{decimals}f}" for value in values)]

    return [
        ["", *(size.capitalize() for size in summary["by_size"])],
        row("References", [column["references"] for column in columns], 0),
        row("Answered with a box", [column["answered"] for column in columns], 0),
        *(
            row(f"Accuracy % at IoU {iou}", [column["accuracy"][iou] for column in columns], 1)
            for iou in IOU_THRESHOLDS
        ),
        row("Centre distance", [column["centre_distance"] for column in columns], 3),
        row("CLIP score", [column["clip_score"] for column in columns], 3),
    ]


def remarks(summary: dict[str, Any]) -> list[str]:
    """Return the figures that fit in no column."""

    def counts(name: str) -> str:
        return ", ".join(f"{key} {count}" for key, count in summary[name].items()) or "none"

    lines = [
        f"Statuses: {counts('statuses')}",
        f"Ensemble: {counts('ensembles')}",
        f"Someone points in {summary['pointing']} of {summary['references']}",
    ]
    if (absent := summary["no_referent"])["references"]:
        lines.append(f"No referent: {absent['no_box']} of {absent['references']} got no box")
    return lines


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """Align a table: names to the left, figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "   ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


def format_summary(summary: dict[str, Any]) -> str:
    """Return what is printed without `--json`."""
    return "\n".join([format_table(metric_rows(summary)), "", *remarks(summary)])
