"""DBNet's figures as tables for the terminal, and as a page with precision-recall curves."""

from pathlib import Path
from typing import Any

import numpy as np

from cape_model.evaluation.phrases import DETECTION_IOUS, LEVELS, RECALL_IOUS, Measurement
from cape_model.evaluation.precision import Ranked
from cape_model.evaluation.report import render
from cape_model.evaluation.tables import Table, format_table
from cape_model.models.dbnet.thresholds import Thresholds

_PLOTTED_PHRASES = 24
_CURVE_POINTS = 300


def summarise(measurement: Measurement, photos: int, thresholds: Thresholds) -> dict[str, Any]:
    """Return all figures as plain values."""
    return {
        "photos": photos,
        "phrases": len(measurement.queries),
        "queries": len(measurement.overlaps["DBNet"]),
        "localisation": measurement.localisation(),
        "detection": measurement.detection(),
        "at_thresholds": measurement.at(thresholds),
    }


def format_summary(summary: dict[str, Any]) -> str:
    """Return what is printed without `--json`."""
    return "\n\n".join([*map(format_table, _tables(summary)), "\n".join(_remarks(summary))])


def write_report(path: Path, title: str, measurement: Measurement, summary: dict[str, Any]) -> None:
    """Write the page."""
    ranked = {(n, iou): measurement.ranked(n, iou) for n in LEVELS for iou in DETECTION_IOUS}
    overall = {
        level: [_line(Ranked.pooled(ranked[level, iou].values())) for iou in DETECTION_IOUS]
        for level in LEVELS
    }
    commonest = sorted(ranked[0, 0.5].items(), key=lambda pair: -pair[1].objects)
    by_phrase = [
        (phrase, own.objects, [_line(ranked[2, iou][phrase]) for iou in DETECTION_IOUS])
        for phrase, own in commonest[:_PLOTTED_PHRASES]
    ]
    content = {"tables": _tables(summary), "remarks": _remarks(summary), "ious": DETECTION_IOUS}
    render(path, "phrase_report.html", title=title, overall=overall, by_phrase=by_phrase, **content)


def _line(ranked: Ranked) -> list[tuple[float, float]]:
    """Recall and precision, as far as the recall rises."""
    _, precision, recall = ranked.curve()
    last = int(recall.argmax()) if len(recall) else -1
    rises = np.flatnonzero(np.diff(recall[: last + 1], prepend=0))
    kept = np.unique(np.concatenate([rises[rises > 0] - 1, rises]))
    kept = kept[:: max(len(kept) // _CURVE_POINTS, 1)]
    return list(zip(recall[kept].tolist(), precision[kept].tolist(), strict=True))


def _tables(summary: dict[str, Any]) -> list[Table]:
    localisation = [["Recall % at IoU", *map(str, RECALL_IOUS), "Median IoU", "Mean IoU"]]
    for name, row in summary["localisation"].items():
        recalls = [f"{value:.1f}" for value in row["recall"].values()]
        localisation.append([name, *recalls, f"{row['median_iou']:.3f}", f"{row['mean_iou']:.3f}"])
    columns = [(measure, str(iou)) for measure in ("mAP", "gAP") for iou in DETECTION_IOUS]
    detection = [["Detection %", *(f"{measure} {iou}" for measure, iou in columns)]]
    for level, row in summary["detection"].items():
        detection.append([f"Level {level}", *(f"{row[iou][name]:.1f}" for name, iou in columns)])
    return [localisation, detection]


def _remarks(summary: dict[str, Any]) -> list[str]:
    counts = summary["at_thresholds"]
    return [
        "{queries} queries of {phrases} phrases in {photos} photos".format(**summary),
        "At the run's thresholds, {right} of {boxes} boxes are right, of {objects} objects"
        " (level 2, IoU 0.5)".format(**counts),
        "Asked for what a photo does not hold: no box in {absent_and_no_box} of {absent}".format(
            **counts
        ),
    ]
