"""A depth image, and the camera that took it."""

from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Box, Point, Size, Triple
from cape_model.core.images import crop

MIN_DEPTH, MAX_DEPTH = 0.05, 100.0
"""Metres. No depth camera sees a scene outside these."""

_FISHEYE_MODELS = ("equidistant", "fisheye", "kannala_brandt")
_MODELS = ("", "plumb_bob", "rational_polynomial", "radtan", *_FISHEYE_MODELS)
_SHAPE_TOLERANCE = 0.02  # 848x480 passes for 1280x720.
# OpenCV's default of five rounds leaves pixels of error in a wide lens's corners.
_UNTIL_EXACT = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 50, 1e-6)


@dataclass(frozen=True)
class Intrinsics:
    """A camera, in shares of the image, so that it holds at any resolution."""

    focal: Point
    centre: Point
    distortion: tuple[float, ...] = ()
    """OpenCV's coefficients. Empty for a pinhole."""
    is_fisheye: bool = False
    size: Size | None = field(default=None, compare=False)
    """Of the image that the calibration describes, where that is known."""
    is_window: bool = field(default=False, compare=False)
    """The calibration says that the image is cut from a larger one."""

    @staticmethod
    def of(camera_info: Any, *, rectified: bool = False) -> "Intrinsics | None":
        """Read a `CameraInfo`. That of an uncalibrated camera is all zeros, and gives None.

        Raises `CapeError` for a raw image with a kind of distortion that is not known.
        """

        def numbers(name: str) -> Array:  # ROS 1 has the names in capitals.
            found = getattr(camera_info, name, getattr(camera_info, name.upper(), ()))
            return np.asarray(found, dtype=float).ravel()

        whole = np.array([camera_info.width, camera_info.height], dtype=float)
        raw, flat = _pinhole(numbers("k"), whole), _pinhole(numbers("p"), whole)
        camera = (flat or raw) if rectified else (raw or flat)
        if camera is None:
            return None
        roi = getattr(camera_info, "roi", None)
        corner, extent = np.zeros(2), whole
        if roi and roi.width and roi.height:
            corner, extent = np.array([[roi.x_offset, roi.y_offset], [roi.width, roi.height]])
        model = getattr(camera_info, "distortion_model", "")
        if not rectified:
            camera = camera._with_lens(numbers("d"), model)
        elif raw and getattr(roi, "do_rectify", False) and (extent != whole).any():
            # The window is given in the raw image, and rectifying moves its corners.
            corners = corner + extent * [[0, 0], [1, 0], [0, 1], [1, 1]]
            rays = raw._with_lens(numbers("d"), model).unproject(corners, 1.0, whole)
            turn = numbers("r").reshape(3, 3) if numbers("r").any() else np.eye(3)
            moved = camera.project(rays @ turn.T, whole)
            corner, extent = moved.min(axis=0), np.ptp(moved, axis=0)
        binning = [getattr(camera_info, f"binning_{axis}", 0) or 1 for axis in "xy"]
        width, height = np.maximum(np.round(extent / binning), 1).astype(int).tolist()
        return replace(
            camera,
            focal=_pair(camera.focal * (whole / extent)),
            centre=_pair(camera.centre * (whole / extent) - corner / extent),
            size=(width, height),
            is_window=bool((extent != whole).any()),
        )

    def unproject(self, pixel: ArrayLike, depth: ArrayLike, image_size: ArrayLike) -> Array:
        """Return the points of (..., 2) pixels in the optical frame: x right, y down, z forward."""
        flat = (np.divide(pixel, image_size) - self.centre) / self.focal
        if self.distortion and flat.size:
            lens = flat.reshape(-1, 1, 2), np.eye(3), np.array(self.distortion)
            if self.is_fisheye:
                flat = cv2.fisheye.undistortPoints(*lens).reshape(flat.shape)
            else:
                flat = cv2.undistortPointsIter(*lens, None, None, _UNTIL_EXACT).reshape(flat.shape)
        rays = np.concatenate([flat, np.ones_like(flat[..., :1])], axis=-1)
        return rays * np.asarray(depth)[..., None]

    def project(self, points: ArrayLike, image_size: ArrayLike) -> Array:
        """Return the pixels of (..., 3) points that lie in front of the camera."""
        xyz = np.asarray(points, dtype=float)
        flat = xyz[..., :2] / xyz[..., 2:]
        if self.distortion and flat.size:
            project = cv2.fisheye.projectPoints if self.is_fisheye else cv2.projectPoints
            still, lens = np.zeros(3), np.array(self.distortion)
            bent = project(xyz.reshape(-1, 1, 3), still, still, np.eye(3), lens)[0]
            flat = bent.reshape(flat.shape)
        return (flat * self.focal + self.centre) * image_size

    def _with_lens(self, coefficients: Array, model: str) -> "Intrinsics":
        is_fisheye = model in _FISHEYE_MODELS
        if not (is_fisheye or coefficients.any()):
            return self
        lengths = (4,) if is_fisheye else (4, 5, 8, 12, 14)
        used = np.trim_zeros(coefficients, "b")
        if model not in _MODELS or len(used) > lengths[-1] or not np.isfinite(used).all():
            raise CapeError(f"the camera's distortion ('{model}') is of no known kind")
        padded = np.pad(used, (0, next(n for n in lengths if n >= len(used)) - len(used)))
        return replace(self, distortion=tuple(padded.tolist()), is_fisheye=is_fisheye)


def _pinhole(matrix: Array, size: Array) -> Intrinsics | None:
    """Read `K` or `P`."""
    if len(matrix) not in (9, 12) or not np.isfinite(matrix).all() or not size.all():
        return None
    rows = matrix.reshape(3, -1)
    focal, centre = rows.diagonal()[:2] / size, rows[:2, 2] / size
    return Intrinsics(_pair(focal), _pair(centre)) if (focal > 0).all() else None


def _pair(values: Array) -> Point:
    return float(values[0]), float(values[1])


@dataclass(frozen=True)
class DepthView:
    """A depth image of any resolution that is aligned to the colour image."""

    metres: Array
    """Shape (height, width), with NaN where the camera measured nothing."""
    intrinsics: Intrinsics
    image_size: Size
    """Of the colour image, whose pixels all boxes and keypoints are in."""
    up: Triple | None = None
    """A unit vector in the optical frame, where TF gives one."""
    is_checked: bool = False
    """It has been held against its picture, by `space.checks`."""

    def if_it_fits(self) -> "DepthView":
        """Raise `CapeError` if the depth or the calibration is of another view than the image."""
        width, height = self.image_size
        sizes = {"depth image": self.metres.shape[::-1], "calibration": self.intrinsics.size}
        for name, size in sizes.items():
            if size and abs(size[0] * height / (size[1] * width) - 1) > _SHAPE_TOLERANCE:
                raise CapeError(
                    f"the {name} is {size[0]}x{size[1]}, which cannot be aligned with the"
                    f" {width}x{height} colour image"
                )
        return self

    def depths_around(self, centre: Point | Array, radius: Array) -> Array:
        """Return the measured depths within a (2,) radius of a pixel of the colour image."""
        scale = np.divide(self.metres.shape[::-1], self.image_size)
        if not (np.greater_equal(centre, 0) & np.less_equal(centre, self.image_size)).all():
            return np.empty(0)
        patch = crop(self.metres, Box(*((centre - radius) * scale), *((centre + radius) * scale)))
        return patch[(patch > 0) & (patch <= MAX_DEPTH)]

    def depths_at(self, pixels: Array) -> Array:
        """Return the depth at (..., 2) pixels of the colour image: NaN outside it, or if none."""
        height, width = self.metres.shape
        x = np.floor(pixels[..., 0] * (width / self.image_size[0])).astype(int)
        y = np.floor(pixels[..., 1] * (height / self.image_size[1])).astype(int)
        depths = self.metres[y.clip(0, height - 1), x.clip(0, width - 1)]
        is_inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return np.where(is_inside & (depths > 0) & (depths <= MAX_DEPTH), depths, np.nan)

    def points_at(self, pixels: Array) -> Array:
        """Return the (..., 3) points that (..., 2) pixels of the colour image show, or NaN."""
        return self.intrinsics.unproject(pixels, self.depths_at(pixels), self.image_size)
