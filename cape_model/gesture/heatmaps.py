"""The Gaussian ray heatmaps of the CAPE paper (Appendix B).

`xp` is NumPy, or PyTorch for a heatmap that is drawn on a network's own device.
"""

from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cape_model.core.geometry import Point, Size
from cape_model.core.keypoints import Gesture, Line

SIGMA = 25.0
"""The ray's width in the paper, in pixels of a heatmap whose short side is `SHORT_SIDE`."""
SHORT_SIDE = 800


def ray_heat(
    origin: Point, through: Point, x: Any, y: Any, sigma: float = SIGMA, xp: ModuleType = np
) -> Any:
    """Return a Gaussian of the distance from (x, y) to the half-line origin -> through."""
    dx, dy = through[0] - origin[0], through[1] - origin[1]
    x, y = x - origin[0], y - origin[1]
    along = (x * dx + y * dy).clip(min=0) / max(dx * dx + dy * dy, 1e-12)
    return xp.exp(((x - along * dx) ** 2 + (y - along * dy) ** 2) / (-2 * sigma**2))


def ray_heatmap(
    gesture: Gesture,
    line: Line,
    image_size: Size,
    size: Size | None = None,
    sigma: float = SIGMA,
    xp: ModuleType = np,
) -> Any:
    """Draw one line's heatmap, of shape (height, width), at the image's size or at another."""
    return ray_heat(*_on_grid(gesture, line, image_size, size or image_size, xp), sigma, xp)


def cone_heatmap(
    gesture: Gesture, line: Line, image_size: Size, size: Size, degrees: float, xp: ModuleType = np
) -> Any:
    """Draw the paper's ablation: 1 within a cone that opens by `degrees` in all, and 0 outside."""
    origin, tip, x, y = _on_grid(gesture, line, image_size, size, xp)
    dx, dy, x, y = tip[0] - origin[0], tip[1] - origin[1], x - origin[0], y - origin[1]
    off_axis = xp.rad2deg(xp.arctan2(abs(x * dy - y * dx), x * dx + y * dy))
    return xp.asarray(off_axis <= degrees / 2, dtype=xp.float32)


def _on_grid(
    gesture: Gesture, line: Line, image_size: Size, size: Size, xp: ModuleType
) -> tuple[Point, Point, Any, Any]:
    scale_x, scale_y = size[0] / image_size[0], size[1] / image_size[1]
    origin, tip = (
        (float(x * scale_x), float(y * scale_y))
        for x, y in (gesture.origin(line), gesture.fingertip)
    )
    columns, rows = (xp.arange(extent, dtype=xp.float32) for extent in size)
    return origin, tip, columns[None, :], rows[:, None]


def viewing_heatmap(gesture: Gesture | None, line: Line, image_size: Size) -> NDArray[np.uint8]:
    """Return a grey picture of the ray as a network sees it; black for none."""
    if gesture is None:
        return np.zeros(image_size[::-1], np.uint8)
    heat = ray_heatmap(gesture, line, image_size, sigma=SIGMA * min(image_size) / SHORT_SIDE)
    return np.rint(255 * heat).astype(np.uint8)


def exits(gesture: Gesture, line: Line, image_size: Size) -> dict[str, float]:
    """Return the pixels from the fingertip to each border that the line heads for, by its name."""
    step = np.subtract(gesture.fingertip, gesture.origin(line))
    names = (("to the left", "to the right"), ("at the top", "at the bottom"))
    found = {}
    for tip, along, extent, sides in zip(gesture.fingertip, step, image_size, names, strict=True):
        room = extent - tip if along > 0 else tip
        found[sides[int(along > 0)]] = float(room * np.hypot(*step) / max(abs(along), 1e-9))
    return found
