"""The spot where a pointing ray meets the floor, or another surface."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from cape_model.core.depth import MIN_DEPTH, DepthView
from cape_model.core.finding import Finding
from cape_model.core.geometry import Array, Ray, Spot
from cape_model.core.reasons import Cause
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.space.planes import Plane, main_surface

# These are set, not fitted.
_STEPS = np.arange(0.9, 8, 0.02)  # Metres from the eye. Nearer than this is the person's own arm.
_THICKNESS = 0.15  # Metres. Further behind a surface, the ray only passes what hides it.
_AIM_DEGREES = 6.0  # A ray's usual miss: between the median and the worst tenth in `cape fit ray`.
_FLOOR_TILT = 0.5  # The least share of a floor's normal that points to the top of the picture.


def find_place(scene: Scene, mention: Mention) -> Finding:
    """Find the spot that "there" means, or say why there is none."""
    finding = Finding(mention=mention, scene=scene)
    if mention.noun:
        return finding.noting(Cause.NAMED_PLACE.of(mention.noun))
    if not scene.gesture:
        return finding.noting(Cause.NO_POINT.of())
    if not scene.depth:
        return finding.noting(Cause.NO_POSITION.of(scene.depth_lack or "there is no depth"))
    if not scene.ray:
        return finding.noting(Cause.NO_POSITION.of("the depth does not show the arm"))
    if not (spot := spot_of(scene.ray, scene.depth)):
        return finding.noting(Cause.NO_POSITION.of("the ray meets no surface"))
    return replace(finding, spot=spot, notes=() if spot.is_seen else (Cause.HIDDEN_FLOOR.of(),))


def spot_of(ray: Ray, view: DepthView) -> Spot | None:
    """Return the first surface on the ray. Its spread is that of rays that aim a little off."""
    origin, direction, floor = np.array(ray.origin), np.array(ray.direction), _floor(view)
    if (hit := _hit(origin, direction, view, floor)) is None:
        return None
    side = np.cross(direction, np.eye(3)[np.abs(direction).argmin()])
    side *= np.radians(_AIM_DEGREES) / np.linalg.norm(side)
    axes = [side, -side, np.cross(direction, side), -np.cross(direction, side)]
    turned = Rotation.from_rotvec(axes).apply(direction)
    around = [_hit(origin, aside, view, floor) for aside in turned]
    # A ray that meets nothing could have gone as far again.
    offsets = np.array([other[0] - hit[0] if other else hit[0] - origin for other in around])
    return Spot(hit[0], offsets.T @ offsets / 2, hit[1])


def _hit(
    origin: Array, direction: Array, view: DepthView, floor: Plane | None
) -> tuple[Array, bool] | None:
    points = origin + _STEPS[:, None] * direction
    points = points[points[:, 2] > MIN_DEPTH]
    if not len(points):
        return None
    pixels = view.intrinsics.project(points, view.image_size)
    behind = points[:, 2] - view.depths_at(pixels)
    is_seen = (behind >= 0) & (behind < _THICKNESS)
    is_below = floor.heights(points) < -_THICKNESS / 3 if floor else np.zeros_like(is_seen)
    if not len(ends := np.flatnonzero(is_seen | is_below)):
        return None
    if is_seen[ends[0]] or floor is None:
        return view.points_at(pixels[ends[0]]), True
    return origin - direction * floor.heights(origin) / (direction @ floor.normal), False


def _floor(view: DepthView) -> Plane | None:
    plane = main_surface(view)
    return plane if plane and -plane.normal[1] > _FLOOR_TILT else None
