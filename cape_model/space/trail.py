"""A point in the fixed frame: the arm, and the stretch of the room that it may mean."""

from dataclasses import dataclass, replace

import numpy as np

from cape_model.core.depth import DepthView
from cape_model.core.geometry import Array, Ray, angle_between, triple
from cape_model.core.keypoints import KEYPOINTS, Gesture
from cape_model.core.scene import Scene
from cape_model.gesture.aiming import unit
from cape_model.gesture.ray import joints_of
from cape_model.space.frames import move_points
from cape_model.space.viewpoint import Viewpoint

# These are set, not fitted.
_WIDEST = 60.0  # Degrees from a camera's axis. Further out, perspective stretches an arm fourfold.
_NEAREST = 0.5  # Metres from a camera. A nearer arm would be larger than any that it has seen.
_SPREAD = np.radians([7.0, 14.0])  # One and two usual misses of a ray, by `cape fit ray`.
_PAST_THE_HAND, _FARTHEST = 0.25, 8.0  # Metres along the ray.
_ANYWHERE = 2.5  # Metres along a ray that meets nothing, at which the camera looks first.
_EYE_HEIGHTS = 0.4, 2.3  # Metres. With an eye at any other z, the floor is not at z = 0.
_SURFACE = 0.15  # Metres. Further behind a surface, a ray only passes what hides it.
_STEPS, _SPOTS = 150, 10  # Along each ray: to find a surface, and to stand for the ray.
_ALONG = np.linspace(0, 2 * _FARTHEST, _STEPS)
_AT_THE_END = 4.0  # Things stand on surfaces, so a ray's last spot counts as much as this many.


@dataclass(frozen=True, eq=False)
class Arm:
    """A pointing arm in the fixed frame."""

    gesture: Gesture
    """As it was seen."""
    joints: Array
    """Shape (4, 3), in the order of `KEYPOINTS`. A joint that was not seen is NaN."""
    origin: Array
    direction: Array

    @staticmethod
    def of(scene: Scene, viewpoint: Viewpoint) -> "Arm | None":
        """Return a scene's arm, if the depth shows it."""
        gesture, depth, ray = scene.gesture, scene.depth, scene.ray
        if not (gesture and depth and ray and (seen := joints_of(gesture, depth))):
            return None
        joints = np.array(seen)
        if np.isnan(seen.wrist).any():
            joints[2] = depth.intrinsics.unproject(gesture.wrist, seen.fingertip[2], scene.size)
        origin, turn = move_points(ray.origin, viewpoint.pose), viewpoint.pose[:3, :3]
        return Arm(gesture, move_points(joints, viewpoint.pose), origin, turn @ ray.direction)

    def projected(self, scene: Scene, viewpoint: Viewpoint) -> Scene:
        """Return another frame's scene with this arm in it, or beside it."""
        pixels = dict(zip(KEYPOINTS, self._pixels(viewpoint).tolist(), strict=True))
        known = {name: None if np.isnan(x) else (x, y) for name, (x, y) in pixels.items()}
        if not self.gesture.has_face:
            known["eye"] = Gesture.of_hand(known["wrist"], known["fingertip"]).eye  # type: ignore[arg-type]
        direction = self.direction @ viewpoint.pose[:3, :3]
        ray = Ray(triple(viewpoint.local(self.origin)), triple(direction))
        return replace(scene, gesture=replace(self.gesture, **known), ray=ray, shows_the_arm=False)  # type: ignore[arg-type]

    def _pixels(self, viewpoint: Viewpoint) -> Array:
        """An arm beside or behind the camera has no image.

        It is then drawn in weak perspective about the place where its line passes the picture's
        middle. That keeps the line, and the proportions that a distant onlooker would see.
        """
        joints = viewpoint.local(self.joints)
        seen = joints[np.isfinite(joints[:, 2])]
        if (angle_between(seen, (0, 0, 1)) > _WIDEST).any() or (seen[:, 2] < _NEAREST).any():
            start = viewpoint.local(self.origin)
            line = start + _ALONG[:, None] * unit(joints[-1] - start)
            off_axis = angle_between(line, (0, 0, 1)) + 180 * (line[:, 2] < _NEAREST)
            is_central = off_axis <= off_axis.min() + np.degrees(_SPREAD[0])
            about = line[np.flatnonzero(is_central)[0]]
            about[2] = max(about[2], _NEAREST)
            joints = joints + (1 - joints[:, 2:] / about[2]) * about
        return viewpoint.pinhole.project(joints, viewpoint.size)


@dataclass(frozen=True, eq=False)
class Trail:
    """An arm's ray and eight that aim a little off, each as far as it is known to be free."""

    origin: Array
    directions: Array
    """Shape (9, 3). The first is the ray itself."""
    start: float
    ends: Array
    """Metres from the origin, as is `start`."""

    @staticmethod
    def of(arm: Arm) -> "Trail":
        """Let the rays run to the floor."""
        side = unit(np.cross(arm.direction, np.eye(3)[np.abs(arm.direction).argmin()]))
        up = np.cross(side, arm.direction)
        near, far = np.tan(_SPREAD)
        around = np.array([side, up, -side, -up])
        between = unit(around + np.roll(around, 1, axis=0))
        directions = unit(arm.direction + np.vstack([np.zeros(3), near * around, far * between]))
        start = float(np.linalg.norm(arm.joints[-1] - arm.origin)) + _PAST_THE_HAND
        ends = np.full(len(directions), _FARTHEST)
        if _EYE_HEIGHTS[0] <= arm.origin[2] <= _EYE_HEIGHTS[1]:
            ends = arm.origin[2] / np.maximum(-directions[:, 2], arm.origin[2] / _FARTHEST)
        return Trail(arm.origin, directions, min(start, ends.min()), ends)

    def stopped_by(self, viewpoint: Viewpoint, depth: DepthView) -> "Trail":
        """End each ray at the first surface that a picture shows on it."""
        distances = np.linspace(self.start, self.ends, _STEPS, axis=-1)
        behind = viewpoint.behind(self._at(distances), depth)
        is_met = (behind >= 0) & (behind < _SURFACE)
        return replace(self, ends=np.where(is_met, distances, self.ends[:, None]).min(axis=1))

    @property
    def spots(self) -> Array:
        """The (N, 3) places that stand for it."""
        return self._at(np.linspace(self.start, self.ends, _SPOTS, axis=-1)).reshape(-1, 3)

    @property
    def weights(self) -> Array:
        """Each spot's share of the chance that the thing is there."""
        weights = np.ones((len(self.ends), _SPOTS))
        weights[self.ends < _FARTHEST - _SURFACE, -1] = _AT_THE_END
        return weights.ravel() / weights.sum()

    @property
    def goal(self) -> Array:
        """Where the ray meets a surface or the floor, or else a point along it."""
        distance = self.ends[0] if self.ends[0] < _FARTHEST - _SURFACE else _ANYWHERE
        return self.origin + distance * self.directions[0]

    def _at(self, distances: Array) -> Array:
        return self.origin + distances[..., None] * self.directions[:, None]
