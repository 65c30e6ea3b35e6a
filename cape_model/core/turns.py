"""Quarter turns of an image, for a camera that is mounted on its side or upside down."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cape_model.core.geometry import Array, Box, Point, Ray, Size, triple
from cape_model.core.keypoints import Gesture

SIDES = ("top", "right", "bottom", "left")
"""A side's index is the number of anticlockwise quarter turns that brings it to the top."""

_QUARTER = np.array([[0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


@dataclass(frozen=True)
class Turn:
    """Anticlockwise quarter turns, from an image of `size`. A negative count turns back."""

    quarters: int
    size: Size

    @property
    def new_size(self) -> Size:
        return self.size[::-1] if self.quarters % 2 else self.size

    @property
    def matrix(self) -> Array:
        """The 4 by 4 transform from the old image's optical frame to the new one's."""
        return np.linalg.matrix_power(_QUARTER, self.quarters % 4).astype(float)

    def image(self, samples: NDArray[Any]) -> NDArray[Any]:
        """Turn pixels, a mask or depth."""
        return np.ascontiguousarray(np.rot90(samples, self.quarters))

    def pixels(self, xy: ArrayLike) -> Array:
        """Turn (..., 2) coordinates."""
        if not self.quarters % 4:
            return np.asarray(xy, dtype=float)
        from_middle = np.subtract(xy, np.divide(self.size, 2))
        return from_middle @ self.matrix[:2, :2].T + np.divide(self.new_size, 2)

    def point(self, x: float, y: float) -> Point:
        new_x, new_y = self.pixels((x, y)).tolist()
        return new_x, new_y

    def box(self, box: Box) -> Box:
        return Box(*np.sort(self.pixels([box[:2], box[2:]]), axis=0).ravel().tolist())

    def gesture(self, gesture: Gesture | None) -> Gesture | None:
        return gesture and gesture.mapped(self.point)

    def ray(self, ray: Ray | None) -> Ray | None:
        return ray and Ray(*(triple(self.matrix[:3, :3] @ vector) for vector in ray))
