"""Points and boxes in source-image pixels, with x to the right and y down."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating[Any]]
Point = tuple[float, float]
Triple = tuple[float, float, float]
Size = tuple[int, int]
"""Width, height."""

SAME_OBJECT_IOU = 0.5  # The field's usual threshold for a right box, from PASCAL VOC.


class Ray(NamedTuple):
    """A line in the camera's optical frame: metres, and a unit vector."""

    origin: Triple
    direction: Triple


class Spot(NamedTuple):
    """Where a ray meets a surface, in the camera's optical frame."""

    position: Array
    covariance: Array
    is_seen: bool
    """False where the floor is taken to go on, out of the picture or behind something."""


class Box(NamedTuple):
    """An upright rectangle."""

    x_min: float
    y_min: float
    x_max: float
    y_max: float

    @property
    def area(self) -> float:
        return max(self.x_max - self.x_min, 0.0) * max(self.y_max - self.y_min, 0.0)

    @property
    def centre(self) -> Point:
        return (self.x_min + self.x_max) / 2, (self.y_min + self.y_max) / 2

    def clipped(self, image_size: Size) -> "Box":
        """Return the part that lies in an image."""
        return Box(*np.clip(self, 0, image_size * 2).astype(float).tolist())

    def iou(self, other: "Box") -> float:
        """Intersection over union."""
        return float(pairwise_iou([self], [other])[0, 0])


def shared_areas(first_xyxy: ArrayLike, second_xyxy: ArrayLike) -> Array:
    """Return the (N, M) areas that N boxes have in common with M boxes."""
    first = np.asarray(first_xyxy, dtype=float).reshape(-1, 1, 4)
    second = np.asarray(second_xyxy, dtype=float).reshape(1, -1, 4)
    width, height = (
        np.minimum(first[..., axis + 2], second[..., axis + 2])
        - np.maximum(first[..., axis], second[..., axis])
        for axis in (0, 1)
    )
    return np.maximum(width, 0) * np.maximum(height, 0)


def pairwise_iou(first_xyxy: ArrayLike, second_xyxy: ArrayLike) -> Array:
    """Return the (N, M) overlaps of N boxes with M boxes."""
    first = np.asarray(first_xyxy, dtype=float).reshape(-1, 4)
    second = np.asarray(second_xyxy, dtype=float).reshape(-1, 4)
    shared = shared_areas(first, second)
    return shared / np.maximum(box_areas(first)[:, None] + box_areas(second) - shared, 1e-12)


def one_box_an_object(boxes_xyxy: ArrayLike) -> list[int]:
    """Index the boxes that cover no object of an earlier box that is kept."""
    same = pairwise_iou(boxes_xyxy, boxes_xyxy) >= SAME_OBJECT_IOU
    kept, is_covered = [], np.zeros(len(same), dtype=bool)
    for index, row in enumerate(same):
        if not is_covered[index]:
            kept.append(index)
            is_covered |= row
    return kept


def box_areas(boxes_xyxy: Array) -> Array:
    """Return each box's area, which is 0 for an inverted box."""
    extents = np.maximum(boxes_xyxy[..., 2:] - boxes_xyxy[..., :2], 0)
    return extents[..., 0] * extents[..., 1]


def box_centres(boxes_xyxy: Array) -> Array:
    """Return the (N, 2) centres of N boxes."""
    return (boxes_xyxy[:, :2] + boxes_xyxy[:, 2:]) / 2


def angle_between(first: ArrayLike, second: ArrayLike) -> Array:
    """Return the angle in degrees between vectors along the last axis; 90 if one is zero."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    lengths = np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1)
    return np.degrees(np.arccos(np.clip((a * b).sum(axis=-1) / np.maximum(lengths, 1e-12), -1, 1)))


def ramp(value: float, start: float, end: float) -> float:
    """Go linearly from 0 at `start` to 1 at `end`, and stay level outside."""
    return min(max((value - start) / (end - start), 0.0), 1.0)


def triple(values: ArrayLike) -> Triple:
    """Return three numbers as plain floats."""
    x, y, z = np.asarray(values, dtype=float).tolist()
    return x, y, z


def are_apart(xyxy: Array, part: float = 0.5) -> NDArray[np.bool_]:
    """Say of each two boxes whether they hold two things, and not a thing and its part.

    A part has at least the share `part` of its area in the other box.
    """
    areas = box_areas(xyxy)
    return shared_areas(xyxy, xyxy) < part * np.minimum(areas, areas[:, None])
