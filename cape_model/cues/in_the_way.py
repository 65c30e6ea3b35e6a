"""Whether another thing lies in the way, nearer to the finger and as well on the point."""

import numpy as np
from numpy.typing import NDArray

from cape_model.core.geometry import Array, are_apart
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention

# These are set, not fitted: no training data says how often people point past a thing.
_PAST_A_THING = -1.5  # Log-odds. Who means the further thing mostly steps aside, or names it.
_NEARER = 0.7  # Of a thing's distance from the finger. Neighbours are not in each other's way.
_AS_WELL = 2.0  # Degrees within which two things lie equally on a line.
_PART = 0.9  # The share of a box that lies in another if it is a part of that.


class InTheWay:
    """In log-odds. The pair learns from gestures moved onto photos, whose makers saw no clutter."""

    name = "in_the_way"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN unless the point alone must choose."""
        gesture = scene.gesture
        if not gesture or gesture.is_showing or mention.noun or mention.colours:
            return np.full(len(objects), np.nan)
        distances = objects.column("distance")
        is_nearer = distances < _NEARER * distances[:, None]
        is_in_the_way = is_nearer & _lie_as_well(objects) & objects.could_be_meant
        return _PAST_A_THING * is_in_the_way.any(axis=1)


def _lie_as_well(objects: Objects) -> NDArray[np.bool_]:
    """Say for each object which others are on the point, and miss it by no more in any way."""
    is_worse = np.zeros((len(objects), len(objects)), dtype=bool)
    for misses in map(objects.column, ("h2f_miss", "w2f_miss", "angle_3d")):
        is_worse |= misses > misses[:, None] + _AS_WELL
    return ~is_worse & (objects.misses <= _AS_WELL) & are_apart(objects.xyxy, _PART)
