"""A camera at one place in the fixed frame: what it has in its picture, and where."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cape_model.core.depth import MIN_DEPTH, DepthView, Intrinsics
from cape_model.core.geometry import Array, Size, box_centres
from cape_model.space.frames import move_points

_LENS_HOLDS = 0.8  # Pictures from the middle. Further out, a lens's polynomial folds back.


class Bodies(NamedTuple):
    """Boxed things in the fixed frame. Each is taken to look as wide from every side."""

    centres: Array
    """Shape (N, 3)."""
    extents: Array
    """Shape (N, 2): width and height in metres."""


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """All points that it takes or gives are in the fixed frame."""

    pose: Array
    """From the upright image's optical frame to the fixed frame."""
    camera: Intrinsics
    size: Size

    @property
    def place(self) -> Array:
        """Where the lens is."""
        return self.pose[:3, 3]

    @property
    def pinhole(self) -> Intrinsics:
        """The camera without its distortion, in which a straight line stays straight."""
        return replace(self.camera, distortion=(), is_fisheye=False)

    def local(self, points: ArrayLike) -> Array:
        """Return (..., 3) points in the optical frame."""
        return np.subtract(points, self.place) @ self.pose[:3, :3]

    def pixels(self, points: ArrayLike) -> Array:
        """Return the (..., 2) pixels of points. Those behind the camera lie far outside."""
        local = self.local(points)
        is_ahead = local[..., 2:] > MIN_DEPTH
        local = np.where(is_ahead, local, (1e3, 1e3, 1))
        shares = self.pinhole.project(local, (1, 1))
        is_near = (np.abs(shares - 0.5) < _LENS_HOLDS).all(axis=-1)
        shares[is_near] = self.camera.project(local[is_near], (1, 1))
        return shares * self.size

    def frames(self, points: ArrayLike, margin: float = 0.0) -> NDArray[np.bool_]:
        """Say which points are in the picture, further from its edges than this share of it."""
        return np.all(np.abs(self.pixels(points) / self.size - 0.5) <= 0.5 - margin, axis=-1)

    def behind(self, points: ArrayLike, depth: DepthView) -> Array:
        """Return how far points lie behind what the picture shows there. NaN if that is unknown."""
        return self.local(points)[..., 2] - depth.depths_at(self.pixels(points))

    def points(self, pixels: ArrayLike, depths: ArrayLike) -> Array:
        """Return the points that lie behind pixels."""
        return move_points(self.camera.unproject(pixels, depths, self.size), self.pose)

    def bodies(self, xyxy: Array, depths: Array) -> Bodies:
        """Return the things in (N, 4) boxes."""
        per_metre = (xyxy[:, 2:] - xyxy[:, :2]) / self.size / self.camera.focal
        return Bodies(self.points(box_centres(xyxy), depths), per_metre * depths[:, None])

    def boxes(self, bodies: Bodies) -> Array:
        """Return the (N, 4) boxes that things have from here, in the picture or out of it."""
        depths = np.maximum(self.local(bodies.centres)[:, 2:], MIN_DEPTH)
        middles = self.pixels(bodies.centres)
        halves = bodies.extents / depths * self.camera.focal * self.size / 2
        return np.hstack([middles - halves, middles + halves])
