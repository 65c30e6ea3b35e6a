"""One self-contained HTML page that shows why each answer was right or wrong."""

import base64
import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from PIL import Image

from cape_model.core.files import write_atomically
from cape_model.core.geometry import Point, Size
from cape_model.core.images import Pixels, shrink
from cape_model.core.keypoints import LINES, Gesture
from cape_model.evaluation import tables
from cape_model.evaluation.cases import Case
from cape_model.evaluation.summary import Summary
from cape_model.evaluation.timeline_chart import timeline_rows

_PICTURE_SIDE = 720
_BINS = 5


def thumbnail(image: Pixels) -> bytes:
    """Return the small JPEG that a case keeps for its card."""
    file = io.BytesIO()
    Image.fromarray(shrink(image, _PICTURE_SIDE)).save(file, "JPEG", quality=75)
    return file.getvalue()


def render(path: Path, template: str, **content: Any) -> None:
    """Write a page. It has no scripts, and loads nothing."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["score"] = lambda value: "-" if value is None else f"{value:.2f}"
    page = environment.get_template(template).render(content)
    write_atomically(path, page.encode(errors="replace"))


def write_report(path: Path, title: str, cases: Sequence[Case], summary: Summary) -> None:
    """Write the page of `cape eval` and `cape replay`."""
    failures_first = sorted(
        enumerate(cases, 1), key=lambda pair: (False, None, True).index(pair[1].is_right)
    )
    render(
        path,
        "report.html",
        title=title,
        detectors=sorted({case.answer.detector for case in cases} - {""}),
        metrics=tables.metric_table(summary, intervals=True) if summary["labelled"] else None,
        published=tables.published_table(summary) if "published" in summary else None,
        remarks=tables.remarks(summary),
        curve=_accuracy_curve(cases),
        calibration=_calibration(cases),
        timeline=timeline_rows(cases),
        cards=[_card(case) | {"number": number} for number, case in failures_first],
    )


def _accuracy_curve(cases: Sequence[Case]) -> list[tuple[float, float, float, float]]:
    """The IoU threshold, the accuracy and its interval."""
    overlaps = np.array([case.outcome.iou for case in cases if case.outcome and case.outcome.truth])
    thresholds = np.linspace(0.02, 1, 50).tolist() if len(overlaps) else []
    counts = [(t, int((overlaps >= t).sum())) for t in thresholds]
    return [(t, n / len(overlaps), *tables.wilson_interval(n, len(overlaps))) for t, n in counts]


def _calibration(cases: Sequence[Case]) -> list[tuple[float, float, float, float, int]]:
    """For each band of confidence: its mean, the share right, that share's interval, the count."""
    bands: dict[int, list[tuple[float, bool]]] = {}
    for case in cases:
        if case.outcome and (referent := case.answer.found):
            band = min(int(referent.confidence * _BINS), _BINS - 1)
            bands.setdefault(band, []).append((referent.confidence, bool(case.is_right)))
    points = []
    for _, members in sorted(bands.items()):
        confidence, share = np.mean(members, axis=0).tolist()
        interval = tables.wilson_interval(sum(right for _, right in members), len(members))
        points.append((confidence, share, *interval, len(members)))
    return points


def _rays(gesture: Gesture | None, size: Size | None) -> list[tuple[str, Point, Point]]:
    if not (gesture and size):
        return []
    far = 2 * math.hypot(*size) + math.hypot(*gesture.fingertip)
    return [(line.name, *gesture.segment(line, far)) for line in LINES]


def _card(case: Case) -> dict[str, Any]:
    answer = case.answer.of_its_thing()
    return {
        "case": case,
        "picture": base64.b64encode(case.picture or b"").decode(),
        "rays": _rays(answer.gesture, answer.image_size),
        "pointing_picture": base64.b64encode(case.pointing_picture or b"").decode(),
        "pointing_rays": _rays(answer.pointed and answer.pointed.gesture, answer.image_size),
        "candidates": [*filter(None, [answer.referent]), *answer.alternatives],
    }
