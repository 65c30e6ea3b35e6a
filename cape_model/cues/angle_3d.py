"""How far the arm's lines miss each object in 3D, in degrees.

Two objects on one ray in the image can be metres apart. This is the paper's stated limitation.
Only the miss that the image cannot show counts: other cues have the rest.
"""

import numpy as np

from cape_model.core.geometry import Array, Ray, angle_between, triple
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.gesture.ray import FOREARM, aims_for, body_point


class Angle3d:
    """For the ray from the eye."""

    name = "angle_3d"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN without a ray, and for an object with no position."""
        if scene.ray is None or objects.positions is None:
            return np.full(len(objects), np.nan)
        aims = None
        if scene.gesture and scene.depth and scene.shows_the_arm:
            aims = aims_for(scene.gesture, scene.depth, objects.positions)
        return miss_in_depth(scene.ray, objects.positions, aims)


class Forearm3d:
    """For the line from the elbow through the wrist, along which some people aim."""

    name = "forearm_3d"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN unless the depth shows a forearm."""
        gesture, view = scene.gesture, scene.depth
        if gesture and view and scene.shows_the_arm and objects.positions is not None:
            elbow, wrist = (body_point(at, gesture, view) for at in (gesture.elbow, gesture.wrist))
            if FOREARM[0] <= np.linalg.norm(wrist - elbow) <= FOREARM[1]:
                return miss_in_depth(Ray(triple(elbow), triple(wrist - elbow)), objects.positions)
        return np.full(len(objects), np.nan)


def miss_in_depth(ray: Ray, positions: Array, aims: Array | None = None) -> Array:
    """Measure in the plane of the ray and the camera. `aims` are the ray's direction for each."""
    offsets, sideways = positions - ray.origin, np.cross(*ray)
    lines = np.array(np.broadcast_arrays(offsets, ray.direction if aims is None else aims))
    lines -= (lines @ sideways)[..., None] * sideways / max(sideways @ sideways, 1e-12)
    return angle_between(*lines)
