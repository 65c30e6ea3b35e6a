"""An object's points, centre and oriented box, from its mask and the depth."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from cape_model.core.answer import Cuboid, Referent
from cape_model.core.depth import DepthView
from cape_model.core.geometry import Array, triple
from cape_model.space.masks import Mask
from cape_model.space.planes import depth_noise, largest_plane

# These are set, not fitted. `cape bench objects` measures them.
_MIN_POINTS = 8  # With a depth. Fewer give no cuboid.
_MIN_MEASURED = 0.3  # Of a mask. Less is its rim, where the depth is of what lies behind.
_MAX_POINTS = 30_000  # A larger mask is thinned, which bounds the time and the cloud.
_STRAY = 0.5  # The percentage of the points at each end of an axis that a cuboid may leave out.
_LEANING = 1.5  # A cuboid stands upright unless that makes it this many times as large.


@dataclass(frozen=True, eq=False)
class Solid:
    """What the camera sees of an object, in its optical frame."""

    points: Array
    """Shape (N, 3)."""
    pixels: Array
    """Shape (N, 2): where each point is in the colour image."""
    position: Array
    stddev: Array
    cuboid: Cuboid

    def describing(self, referent: Referent) -> Referent:
        """Return the referent with this position and cuboid."""
        return replace(
            referent,
            position=triple(self.position),
            covariance=tuple(np.diag(self.stddev**2).ravel().tolist()),
            cuboid=self.cuboid,
            from_mask=True,
        )


def measure(mask: Mask, view: DepthView) -> Solid | None:
    """Return None if too few of the mask's pixels have a depth."""
    coarseness = view.image_size[0] // view.metres.shape[1]
    step = max(int(np.ceil(np.sqrt(mask.sum() / _MAX_POINTS))), coarseness, 1)
    pixels = np.argwhere(mask[::step, ::step])[:, ::-1] * float(step)
    points = view.points_at(pixels)
    measured = ~np.isnan(points[:, 2])
    if measured.sum() < max(_MIN_POINTS, _MIN_MEASURED * len(measured)):
        return None
    pixels, points = pixels[measured], points[measured]
    own = _without_strays(points, pixels, mask, view)
    pixels, points = pixels[own], points[own]

    position = np.median(points, axis=0)
    noise = float(depth_noise(position[2]))
    # A median moves by a share of the object's spread when the mask or the depth misses a part.
    stddev = np.hypot(noise, (0.15 + 0.5 * (1 - measured.mean())) * points.std(axis=0))
    cuboid = _cuboid(points, _up(mask, view), noise)
    return Solid(points, pixels, position, stddev, cuboid)


def _without_strays(points: Array, pixels: Array, mask: Mask, view: DepthView) -> Mask:
    """Along a mask's edge the depth is often that of what lies behind, or of neither."""
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    window = np.pad(mask[y : y + height, x : x + width], 1).astype(np.uint8)
    inset = cv2.distanceTransform(window, cv2.DIST_L2, 3)
    inset = inset[pixels[:, 1].astype(int) - y + 1, pixels[:, 0].astype(int) - x + 1]
    is_core = inset >= min(np.median(inset), 4)
    depths = points[:, 2]
    middle = np.percentile(depths[is_core], 50, method="lower")
    breadth = middle * np.hypot(
        *np.divide((width, height), view.image_size) / view.intrinsics.focal
    )
    is_near = np.abs(depths - middle) <= breadth + 3 * depth_noise(middle)
    near, far = np.percentile(depths[is_core & is_near], [1, 99])
    slack = 0.05 * breadth + 2 * depth_noise(middle)
    return (depths >= near - slack) & (depths <= far + slack)


def _up(mask: Mask, view: DepthView) -> Array | None:
    """Return the normal of the surface around the object's foot."""
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    reach = max(width, height)
    across = np.linspace(x - reach, x + width + reach, 30)
    down = np.linspace(y + height / 2, y + height + reach, 20)
    pixels = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)
    is_beside = (pixels[:, 0] < x) | (pixels[:, 0] > x + width) | (pixels[:, 1] > y + height)
    plane = largest_plane(view.points_at(pixels[is_beside]), min_share=0.3)
    return plane.normal if plane else None


def _cuboid(points: Array, up: Array | None, noise: float) -> Cuboid:
    """Take the smallest box about the surface's normal, a face's, or a principal axis."""
    points = points[:: max(len(points) // 3000, 1)]
    face = largest_plane(points, min_share=0.2)
    axes = [*np.linalg.eigh(np.cov(points.T))[1].T, *([face.normal] if face else [])]
    boxes = [_box_about(points, axis) for axis in (axes if up is None else [*axes, up])]
    volumes = [float(np.prod(high - low + 4 * noise)) for _, low, high in boxes]
    if up is not None:
        volumes[-1] *= 1 / _LEANING
    turn, low, high = boxes[np.argmin(volumes)]
    return Cuboid(
        triple(turn @ (low + high) / 2),
        triple(high - low),
        tuple(Rotation.from_matrix(turn).as_quat().tolist()),
        triple(np.hypot(2 * noise, 0.05 * (high - low))),
    )


def _box_about(points: Array, z: Array) -> tuple[Array, Array, Array]:
    """Return the axes as columns, with x the longer across `z`, and the bounds along each."""
    z = z if z[1] + z[2] < 0 else -z  # Up, for a camera that is level or looks down.
    first = np.cross(z, np.eye(3)[np.abs(z).argmin()])
    first /= np.linalg.norm(first)
    second = np.cross(z, first)
    angles = np.radians(np.arange(0, 90, 2.0))
    ways = np.outer(np.cos(angles), first) + np.outer(np.sin(angles), second)
    ways = np.stack([ways, np.cross(z, ways)])
    spans = np.ptp(np.percentile(ways @ points.T, [_STRAY, 100 - _STRAY], axis=-1), axis=0)
    best = spans.prod(axis=0).argmin()
    x = ways[spans[:, best].argmax(), best]
    turn = np.column_stack([x, np.cross(z, x), z])
    low, high = np.percentile(points @ turn, [_STRAY, 100 - _STRAY], axis=0)
    return turn, low, high
