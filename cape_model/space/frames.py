"""Moving what is in metres from one frame to another."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from cape_model.core.answer import Referent
from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.geometry import Array, Ray, triple

_REPROJECTED_WIDTH = 320  # Cells along the longer side, at most. Set, to bound the time.


def move_points(points: ArrayLike, matrix: Array) -> Array:
    """Apply a 4 by 4 transform to (..., 3) points."""
    return np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]


def move_referent(referent: Referent, matrix: Array) -> Referent:
    """Apply a 4 by 4 transform to its position, spread, cuboid and ray."""
    turn, cuboid, ray = matrix[:3, :3], referent.cuboid, referent.ray
    if cuboid:
        rotation = Rotation.from_matrix(turn) * Rotation.from_quat(cuboid.orientation)
        cuboid = replace(
            cuboid,
            centre=triple(move_points(cuboid.centre, matrix)),
            orientation=tuple(rotation.as_quat().tolist()),
        )
    covariance = turn @ np.reshape(referent.covariance, (3, 3)) @ turn.T
    return replace(
        referent,
        position=referent.position and triple(move_points(referent.position, matrix)),
        covariance=tuple(covariance.ravel().tolist()),
        cuboid=cuboid,
        ray=ray and Ray(triple(move_points(ray.origin, matrix)), triple(turn @ ray.direction)),
    )


def reproject(view: DepthView, motion: Array, camera: Intrinsics) -> DepthView:
    """Return the depth as `camera` sees it. `motion` takes the view's points to that camera's."""
    corners, (height, width) = [[0.2, 0.2], [0.8, 0.8]], view.metres.shape
    moved = move_points(view.intrinsics.unproject(corners, 0.5, (1, 1)), motion)
    if np.abs(moved - camera.unproject(corners, 0.5, (1, 1))).max() < 0.001:
        return replace(view, intrinsics=camera)
    has_lens = camera.distortion or view.intrinsics.distortion
    # A narrower camera spreads the samples out. It needs more of them, or else fewer cells.
    zoom = np.maximum(np.divide(camera.focal, view.intrinsics.focal), 1)
    widest = min(_REPROJECTED_WIDTH / (2 if has_lens else 1) / max(view.image_size), 1)
    scale = min(widest, *((width, height) / zoom / view.image_size))
    size = np.maximum(np.multiply(view.image_size, scale).round(), 1).astype(int)
    axes = [(np.arange(count) + 0.5) / count for count in (size * zoom).round()]
    shares = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    points = move_points(view.points_at(shares * view.image_size), motion)
    points = points[points[:, 2] > 0.01]
    x, y = np.floor(camera.project(points, size)).clip(-1, size).astype(int).T
    inside = np.flatnonzero((x >= 0) & (x < size[0]) & (y >= 0) & (y < size[1]))
    inside = inside[np.argsort(-points[inside, 2])]  # The nearest is written last.
    metres = np.full(size[::-1], np.inf, np.float32)
    metres[y[inside], x[inside]] = points[inside, 2]
    cracks = cv2.morphologyEx(metres, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    metres = np.where(np.isinf(metres), cracks, metres)
    return replace(view, metres=np.where(metres < 1e30, metres, np.nan), intrinsics=camera)
