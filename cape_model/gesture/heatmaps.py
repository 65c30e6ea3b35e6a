"""The Gaussian ray heatmaps of the CAPE paper (Appendix B)."""

import numpy as np
from numpy.typing import NDArray

from cape_model.geometry import Array, Point, Size
from cape_model.gesture.keypoints import Gesture, Line

SIGMA = 25.0
"""The ray's width, in pixels of the heatmap."""


def ray_heat(origin: Point, through: Point, x: Array, y: Array, sigma: float = SIGMA) -> Array:
    """Return a Gaussian of the distance from (x, y) to the half-line origin -> through."""
    dx, dy = through[0] - origin[0], through[1] - origin[1]
    x, y = x - origin[0], y - origin[1]
    along = np.maximum(x * dx + y * dy, 0) / max(dx * dx + dy * dy, 1e-12)
    return np.exp(((x - along * dx) ** 2 + (y - along * dy) ** 2) / (-2 * sigma**2))


def ray_heatmap(
    gesture: Gesture, line: Line, image_size: Size, heatmap_size: Size | None = None
) -> Array:
    """Draw one line's heatmap, of shape (height, width), at the image's size or at another."""
    width, height = heatmap_size or image_size
    scale_x, scale_y = width / image_size[0], height / image_size[1]
    origin, tip = gesture.origin(line), gesture.fingertip
    return ray_heat(
        (origin[0] * scale_x, origin[1] * scale_y),
        (tip[0] * scale_x, tip[1] * scale_y),
        np.arange(width, dtype=np.float32)[None, :],
        np.arange(height, dtype=np.float32)[:, None],
    )


def viewing_heatmap(gesture: Gesture | None, line: Line, image_size: Size) -> NDArray[np.uint8]:
    """Return a grey picture of the ray as a network of short side 800 sees it; black for none."""
    width, height = image_size
    if gesture is None:
        return np.zeros((height, width), np.uint8)
    x, y = np.arange(width, dtype=np.float32)[None, :], np.arange(height, dtype=np.float32)[:, None]
    heat = ray_heat(gesture.origin(line), gesture.fingertip, x, y, SIGMA * min(image_size) / 800)
    return np.rint(255 * heat).astype(np.uint8)
