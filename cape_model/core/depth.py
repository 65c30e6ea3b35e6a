"""A depth image, and the camera that took it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cape_model.core.geometry import Array, Box, Point, Size
from cape_model.core.images import crop


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera, in shares of the image, so that it holds at any resolution."""

    focal: Point
    centre: Point

    @staticmethod
    def of(camera_info: Any) -> "Intrinsics | None":
        """Read a `CameraInfo`. That of an uncalibrated camera is all zeros, and gives None."""
        k = camera_info.k if hasattr(camera_info, "k") else camera_info.K  # ROS 1's name.
        width, height = camera_info.width, camera_info.height
        if not (k[0] > 0 and k[4] > 0 and width and height):
            return None
        return Intrinsics((k[0] / width, k[4] / height), (k[2] / width, k[5] / height))

    def unproject(self, pixel: Point, depth: float, image_size: Size) -> Array:
        """Return the point in the optical frame: x to the right, y down, z forward."""
        x, y = (np.divide(pixel, image_size) - self.centre) / self.focal * depth
        return np.array([x, y, depth])


@dataclass(frozen=True)
class DepthView:
    """A depth image of any resolution that is aligned to the colour image."""

    metres: Array
    """Shape (height, width), with NaN where the camera measured nothing."""
    intrinsics: Intrinsics
    image_size: Size
    """Of the colour image, whose pixels all boxes and keypoints are in."""

    def depths_around(self, centre: Point, radius: Array) -> Array:
        """Return the measured depths within a (2,) radius of a pixel of the colour image."""
        scale = np.divide(self.metres.shape[::-1], self.image_size)
        if not (np.greater_equal(centre, 0) & np.less_equal(centre, self.image_size)).all():
            return np.empty(0)
        patch = crop(self.metres, Box(*((centre - radius) * scale), *((centre + radius) * scale)))
        return patch[~np.isnan(patch)]
