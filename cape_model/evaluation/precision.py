"""Average precision, as PASCAL VOC defines it since 2010."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torchvision.ops import nms

from cape_model.core.geometry import Array, pairwise_iou

_NMS_IOU = 0.3


def suppress(boxes_xyxy: Array, scores: Array) -> NDArray[np.int64]:
    """Index the boxes that no better one overlaps, the best first."""
    return nms(torch.tensor(boxes_xyxy).double(), torch.tensor(scores).double(), _NMS_IOU).numpy()


def match(detections_xyxy: Array, truth_xyxy: Array, iou: float) -> NDArray[np.bool_]:
    """Mark the right ones of detections that come best first. A second on an object is wrong."""
    is_right = np.zeros(len(detections_xyxy), dtype=bool)
    if len(truth_xyxy) and len(detections_xyxy):
        overlaps = pairwise_iou(detections_xyxy, truth_xyxy)
        close = np.flatnonzero(overlaps.max(axis=1) >= iou)
        is_right[close[np.unique(overlaps[close].argmax(axis=1), return_index=True)[1]]] = True
    return is_right


@dataclass(frozen=True)
class Ranked:
    """Judged detections, and how many objects there were to find."""

    scores: Array
    is_right: NDArray[np.bool_]
    objects: int

    @staticmethod
    def pooled(parts: Iterable["Ranked"]) -> "Ranked":
        """Rank several lists as one."""
        scores, is_right, objects = zip(
            *((p.scores, p.is_right, p.objects) for p in parts), strict=True
        )
        return Ranked(np.concatenate(scores), np.concatenate(is_right), sum(objects))

    def curve(self) -> tuple[Array, Array, Array]:
        """Return each distinct score from the highest down, with its precision and its recall."""
        order = np.argsort(-self.scores, kind="stable")
        scores, found = self.scores[order], np.cumsum(self.is_right[order])
        # No threshold parts equal scores, so the order among them must not count.
        ends = np.flatnonzero(np.diff(scores, append=-np.inf))
        return scores[ends], found[ends] / (ends + 1), found[ends] / max(self.objects, 1)

    def average_precision(self) -> float:
        """Return the area under the curve, with each precision raised to the best after it."""
        _, precision, recall = self.curve()
        envelope = np.maximum.accumulate(precision[::-1])[::-1]
        return float(np.diff(recall, prepend=0) @ envelope)

    def threshold(self, precision: float) -> float | None:
        """Return the lowest score of a right box at which the precision is reached, if any."""
        scores, reached, recall = self.curve()
        good = scores[(reached >= precision) & (np.diff(recall, prepend=0) > 0)]
        return float(good[-1]) if len(good) else None


def mean_average_precision(by_phrase: Iterable[Ranked]) -> float:
    """Return mAP. A phrase with no object has no AP, and is left out."""
    precisions = [ranked.average_precision() for ranked in by_phrase if ranked.objects]
    return float(np.mean(precisions)) if precisions else 0.0


def global_average_precision(by_phrase: Iterable[Ranked]) -> float:
    """Return gAP, which is low unless one threshold suits all phrases."""
    return Ranked.pooled(by_phrase).average_precision()
