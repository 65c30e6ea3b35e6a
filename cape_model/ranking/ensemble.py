"""The ways to choose among the two lines' boxes: the CAPE paper's five (Appendix C), and ours."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cape_model.config import Strategy
from cape_model.config.constants import Constants
from cape_model.core.geometry import SAME_OBJECT_IOU, Array, box_areas, pairwise_iou
from cape_model.core.keypoints import LINES, Line

Confidences = Mapping[Line, Array]
"""By line, and for `Line.BOTH`: each object's confidence, or NaN if it is not in that list."""

ScoreRows = Callable[[Sequence[int]], Sequence[float]]
"""A region scorer bound to one image and text."""


class Entry(NamedTuple):
    """An object's place in a list."""

    row: int
    line: Line
    confidence: float


def listed(confidences: Confidences, line: Line) -> list[Entry]:
    """Return one list, the most confident first."""
    own = confidences[line]
    rows = np.argsort(-own, kind="stable")[: np.count_nonzero(~np.isnan(own))]
    return [Entry(row, line, float(own[row])) for row in rows.tolist()]


def mean_of_lines(xyxy: Array, h2f: Array, w2f: Array) -> Array:
    """For lists of different boxes, give each box the mean of what the two lists make of it."""
    if np.isnan(h2f).all() or np.isnan(w2f).all():
        return np.fmax(h2f, w2f)
    same = pairwise_iou(xyxy, xyxy) >= SAME_OBJECT_IOU
    by_h2f, by_w2f = ((same * np.nan_to_num(other)).max(axis=1) for other in (h2f, w2f))
    return np.fmax(h2f + by_w2f, w2f + by_h2f) / 2


def choose(
    strategy: Strategy,
    confidences: Confidences,
    relative_xyxy: Array,
    score: ScoreRows,
    constants: Constants,
) -> Entry | None:
    """Return the referent, or None if the lists are empty. Boxes are in shares of the image.

    A tie goes to the entry that the paper's algorithm lists first.
    """
    if strategy == "both_lines":
        return next(iter(listed(confidences, Line.BOTH)), None)
    h2f, w2f = (listed(confidences, line) for line in LINES)
    if not (firsts := [*h2f[:1], *w2f[:1]]):
        return None
    most_confident = max(firsts, key=lambda entry: entry.confidence)

    if strategy == "cape":  # C.5, which leaves open whose area counts.
        area = round(float(box_areas(relative_xyxy[most_confident.row])), 12)
        strategy = "clip_fusion" if area < constants.small_area else "clip_top2"

    if strategy == "confidence_only":  # C.1
        return most_confident
    if strategy == "clip_top1":  # C.2
        return _best_scored(firsts, score, 0, 1)
    if strategy == "clip_top2":  # C.3
        sure = [e for e in (*h2f[1:2], *w2f[1:2]) if e.confidence >= constants.runner_up_threshold]
        return _best_scored(firsts + sure, score, 0, 1)
    return _best_scored([*h2f[:2], *w2f[:2]], score, 1, constants.weight)  # C.4


def _best_scored(
    entries: list[Entry], score: ScoreRows, of_confidence: float, of_score: float
) -> Entry:
    rows = list(dict.fromkeys(entry.row for entry in entries))
    scores = dict(zip(rows, score(rows), strict=True))
    return max(entries, key=lambda e: of_confidence * e.confidence + of_score * scores[e.row])
