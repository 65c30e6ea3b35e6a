"""The flat surface that things stand on."""

from typing import NamedTuple

import numpy as np

from cape_model.core.depth import DepthView
from cape_model.core.geometry import Array

# These are set, not fitted.
_TRIALS = 48  # Planes that are tried, each through three random points.
_MAIN_SHARE = 0.25  # Of the picture's lower half, that its main surface must hold.
_MIN_POINTS = 12  # Among fewer, some would lie in a plane by chance.


class Plane(NamedTuple):
    """The unit normal faces the camera."""

    normal: Array
    offset: float

    def heights(self, points: Array) -> Array:
        """Return how far (..., 3) points lie above it."""
        return points @ self.normal + self.offset


def depth_noise(depth: Array) -> Array:
    """Return the standard deviation in metres of a structured-light or stereo camera's depth.

    It grows with the square of the distance, as any depth from disparity does. Its size is set.
    """
    return 0.002 + 0.002 * depth**2


def main_surface(view: DepthView) -> Plane | None:
    """Return the plane that fills the picture's lower half: mostly the floor, or a table."""
    grid = np.stack(np.meshgrid(np.linspace(0.01, 0.99, 40), np.linspace(0.5, 0.99, 20)), axis=-1)
    return largest_plane(view.points_at(grid.reshape(-1, 2) * view.image_size), _MAIN_SHARE)


def largest_plane(points: Array, min_share: float) -> Plane | None:
    """Return the plane that holds most of (N, 3) points, if it holds that share of them."""
    points = points[~np.isnan(points[:, 2])]
    if len(points) < _MIN_POINTS:
        return None
    a, b, c = points[np.random.default_rng(0).integers(len(points), size=(3, _TRIALS))]
    normals = np.cross(b - a, c - a)
    lengths = np.linalg.norm(normals, axis=1)
    normals /= np.maximum(lengths, 1e-12)[:, None]
    gaps = np.abs(points @ normals.T - (a * normals).sum(axis=1))
    on = (gaps < 2 * depth_noise(points[:, 2:])) & (lengths > 1e-9)
    best = points[on[:, on.sum(axis=0).argmax()]]
    if len(best) < max(min_share * len(points), 3):
        return None
    centre = best.mean(axis=0)
    normal = np.linalg.eigh(np.cov(best.T))[1][:, 0]
    normal = normal if normal @ centre < 0 else -normal
    return Plane(normal, float(-normal @ centre))
