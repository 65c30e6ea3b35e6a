"""The geometry between MediaPipe's networks: what a detector found, and the crop that follows.

The numbers are those of the graphs in MediaPipe 0.10.21, which the networks were trained for.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels

_SAME_DETECTION = 0.3  # The IoU above which two anchors have found one thing.


@dataclass(frozen=True)
class Region:
    """A square of an image, in pixels, turned clockwise by `angle` radians."""

    centre: Array
    side: float
    angle: float = 0.0

    @classmethod
    def around(cls, image: Pixels) -> "Region":
        """Return the smallest upright square that holds the whole image."""
        height, width = image.shape[:2]
        return cls(np.array([width, height]) / 2, max(width, height))

    @property
    def unturned_box(self) -> Box:
        return Box(*(self.centre - self.side / 2), *(self.centre + self.side / 2))

    def turned(self, vectors: Array) -> Array:
        """Turn (..., 2) vectors from the region's axes to the image's."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return vectors @ np.array([[cos, sin], [-sin, cos]])

    def in_image(self, shares: Array) -> Array:
        """Return the pixels of (..., 2) places that are given in shares of the region."""
        return self.centre + self.side * self.turned(shares - 0.5)

    def crop(self, image: Pixels, side: int, border: int) -> Array:
        """Return (side, side, 3) values from 0 to 1. `border` is one of OpenCV's modes."""
        corners = np.array([[0, 1], [0, 0], [1, 0], [1, 1]], np.float32)
        in_image = self.in_image(corners).astype(np.float32)
        # An affine warp would do, but it rounds otherwise than MediaPipe's.
        matrix = cv2.getPerspectiveTransform(in_image, corners * side)
        pixels = cv2.warpPerspective(image, matrix, (side, side), borderMode=border)
        return pixels.astype(np.float32) / 255


def upright_angle(bottom: Array, top: Array) -> float:
    """Return the angle of a region in which `top` lies straight above `bottom`."""
    right, down = top - bottom
    return math.atan2(right, -down)


def anchor_centres(side: int, anchors_by_stride: dict[int, int]) -> Array:
    """Return (N, 2): the place in a detector's input to which each of its outputs is relative."""
    grids = []
    for stride, anchors_in_a_cell in anchors_by_stride.items():
        steps = np.arange(stride / 2, side, stride)
        cells = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        grids.append(cells.repeat(anchors_in_a_cell, axis=0))
    return np.concatenate(grids)


def merge_detections(points: Array, scores: Array, limit: int) -> list[Array]:
    """Average the detections of each thing by their scores, and give the surest thing first.

    `points` is (N, K, 2). A detection's first two points are the corners of its box.
    """
    boxes = [Box(*corners.ravel()) for corners in points[:, :2]]
    left = [int(i) for i in np.argsort(-scores, kind="stable") if boxes[i].area > 0]
    merged: list[Array] = []
    while left and len(merged) < limit:
        same = [i for i in left if boxes[i].iou(boxes[left[0]]) > _SAME_DETECTION]
        merged.append(np.average(points[same], axis=0, weights=scores[same]))
        left = [i for i in left if i not in same]
    return merged
