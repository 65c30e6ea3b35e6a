"""A summary as tables and sentences, for the terminal and the report."""

from collections.abc import Sequence
from typing import Any

from cape_model.evaluation.metrics import IOU_THRESHOLDS
from cape_model.evaluation.summary import Summary

Table = list[list[str]]


def metric_table(summary: Summary, *, intervals: bool = False) -> Table:
    """Lay the metrics out as the paper does: a row a metric, a column a size class."""
    columns = list(summary["by_size"].values())

    def row(name: str, key: str, decimals: int) -> list[str]:
        return [name, *(_figure(column[key], decimals) for column in columns)]

    def accuracy(column: dict[str, Any], iou: float) -> str:
        text, percent = _figure(column["accuracy"][iou], 1), column["accuracy"][iou]
        if not intervals or percent is None:
            return text
        low, high = wilson_interval(
            round(percent * column["references"] / 100), column["references"]
        )
        return f"{text} ({100 * low:.0f} to {100 * high:.0f})"

    return [
        ["", *(size.capitalize() for size in summary["by_size"])],
        row("References", "references", 0),
        row("Answered with a box", "answered", 0),
        *([f"Accuracy % at IoU {t}", *(accuracy(c, t) for c in columns)] for t in IOU_THRESHOLDS),
        row("Centre distance", "centre_distance", 3),
        row("CLIP score", "clip_score", 3),
    ]


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """Return the 95% confidence interval of a share."""
    from scipy.stats import binomtest  # Slow to import, and needed only by the report.

    return tuple(binomtest(right, total).proportion_ci(method="wilson"))


def published_table(summary: Summary) -> Table:
    """Set our accuracies under those that the paper gives."""
    ours = [[s["accuracy"][iou] for s in summary["by_size"].values()] for iou in IOU_THRESHOLDS]
    rows = [["Accuracy %: all (S/M/L)", *(f"IoU {iou}" for iou in IOU_THRESHOLDS)]]
    for name, groups in {**summary["published"], "This run": ours}.items():
        cells = [[_figure(value, 1) for value in group] for group in groups]
        rows.append([name, *("{} ({}/{}/{})".format(*cell) for cell in cells)])
    return rows


def remarks(summary: Summary) -> list[str]:
    """Return the figures that fit in no column."""
    total = summary["references"]

    def counts(name: str) -> str:
        return ", ".join(f"{key} {count}" for key, count in summary[name].items()) or "none"

    shares = (f"{name} {n} ({n / total:.0%})" for name, n in summary["statuses"].items())
    lines = [
        f"Statuses: {', '.join(shares) or 'none'}",
        f"Ensemble: {counts('ensembles')}",
        f"Someone points in {summary['pointing']} of {total}",
    ]
    if summary["labelled"]:
        lines.append(
            "Right among the resolved: {right} of {references}".format(**summary["resolved"])
        )
        lines.append(f"Failures at IoU 0.5: {counts('failures')}")
    if summary["no_referent"]["references"]:
        lines.append(
            "No referent: {no_box} of {references} got no box".format(**summary["no_referent"])
        )
    if (placed := summary.get("by_position")) and placed["references"]:
        lines.append("Within 15 cm of a bare position: {right} of {references}".format(**placed))
    if error := summary["position_error"]:
        lines.append(
            "3D error of {count} right boxes: median {median:.3f} m, at most {max:.3f} m".format(
                **error
            )
        )
    if latency := summary["latency"]:
        lines.append("Latency: median {median:.2f} s, p95 {p95:.2f} s".format(**latency))
    if 0 < summary["labelled"] < total:
        lines.append(f"Not scored: {total - summary['labelled']} transcripts with no label")
    lines += [
        f"Not scored, as no transcript matches: {label}"
        for label in summary.get("unmatched_labels", [])
    ]
    return lines


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """Align a table: names to the left, figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "   ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


def format_summary(summary: Summary) -> str:
    """Return what is printed without `--json`."""
    parts = [format_table(metric_table(summary))] if summary["labelled"] else []
    parts.append("\n".join(remarks(summary)))
    if "published" in summary:
        parts.append(format_table(published_table(summary)))
    return "\n\n".join(parts)


def _figure(value: float | None, decimals: int) -> str:
    return "-" if value is None else f"{value:.{decimals}f}"
