"""How far the 3D ray misses each object.

Two objects on one ray in the image can be metres apart. This is the paper's stated limitation.
"""

import numpy as np

from cape_model.core.geometry import Array, angle_between
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.gesture.ray import aims_for


class Angle3d:
    """In degrees. Only the miss that the image cannot show counts: other cues have the rest."""

    name = "angle_3d"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN without a ray, and for an object with no position."""
        if scene.ray is None or objects.positions is None:
            return np.full(len(objects), np.nan)
        offsets, sideways = objects.positions - scene.ray.origin, np.cross(*scene.ray)
        aims = None
        if scene.gesture and scene.depth:
            aims = aims_for(scene.gesture, scene.depth, objects.positions)
        lines = np.array(
            np.broadcast_arrays(offsets, scene.ray.direction if aims is None else aims)
        )
        lines -= (lines @ sideways)[..., None] * sideways / max(sideways @ sideways, 1e-12)
        return angle_between(*lines)
