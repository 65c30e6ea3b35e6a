"""A narrower camera's view of a request: it may lose the referent, the face or the whole arm."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cape_model.core.geometry import Array, Box, box_areas, shared_areas
from cape_model.core.images import crop
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene

_SEEN = 0.4  # The share of a thing that must be in the picture for it to be found.
_GONE = 0.1  # With less, it is outside. A request with a share between the two is not used.
# Windows cut far more referents than real cameras do, and would teach that a cut thing is meant.
_WHOLE, _CUT_KEPT = 0.95, 0.3
_NARROWEST = 110  # Pixels.
_TOO_FAR = 0.55  # The share of turned cameras that look past the referent. Set.


class Framed(NamedTuple):
    """A scene, its objects, and the box that the arm points at, unless that is outside."""

    scene: Scene
    objects: Objects
    aimed: Box | None


def ending_early(gesture: Gesture, aimed: Box, size: Array, random: np.random.Generator) -> Array:
    """A camera that looks at the person: the picture ends anywhere beyond the fingertip."""
    axis, is_forward = _along(gesture, aimed)
    window = np.r_[0.0, 0.0, size]
    border = window[axis + 2 * is_forward]
    tip = gesture.fingertip[axis]
    window[axis + 2 * is_forward] = tip + (border - tip) * random.uniform(0.08, 1)
    return window


def further_on(gesture: Gesture, aimed: Box, size: Array, random: np.random.Generator) -> Array:
    """A camera that has turned from the person, to anywhere along the point."""
    axis, is_forward = _along(gesture, aimed)
    tip, onwards = gesture.fingertip[axis], size[axis] * (1 if is_forward else -1)
    start = tip + (aimed.centre[axis] - tip) * random.uniform(0, 0.9)
    start = float(np.clip(start, 0, size[axis]))
    if random.random() < _TOO_FAR:
        start = aimed[axis + 2 * is_forward] + onwards * random.uniform(0, 0.15)
    end = start + onwards * random.uniform(0.2, 0.7)
    window = np.r_[0.0, 0.0, size]
    window[[axis, axis + 2]] = sorted([start, end])
    return window


def around_the_hand(
    gesture: Gesture, aimed: Box, size: Array, random: np.random.Generator
) -> Array:
    """A camera above a table, which sees a hand and what lies before it."""
    points = np.array([gesture.wrist, gesture.fingertip, aimed[:2], aimed[2:]])
    low, high = points.min(axis=0), points.max(axis=0)
    spare = random.uniform(0.05, 0.6, (2, 2)) * (high - low).max()
    return np.r_[low - spare[0], high + spare[1]]


def through(
    window: Array, scene: Scene, objects: Objects, aimed: Box, random: np.random.Generator
) -> Framed | None:
    """Return what is left in a window, or None if that is no fair request."""
    assert scene.gesture
    box = Box(*window.round().tolist()).clipped(scene.size)
    corner, extent = np.array(box[:2]), np.subtract(box[2:], box[:2])
    inside = shared_areas(box, aimed)[0, 0] / aimed.area
    least = _SEEN if random.random() < _CUT_KEPT else _WHOLE
    if extent.min() < _NARROWEST or _GONE < inside < least:
        return None

    def moved(xyxy: Array) -> Array:
        return np.clip(xyxy - np.tile(corner, 2), 0, np.tile(extent, 2))

    objects = objects[shared_areas(box, objects.xyxy)[0] >= _SEEN * box_areas(objects.xyxy)]
    gesture = scene.gesture.mapped(lambda x, y: (x - box.x_min, y - box.y_min))
    return Framed(
        replace(scene, image=crop(scene.image, box), gesture=gesture),
        replace(objects, xyxy=moved(objects.xyxy)),
        Box(*moved(np.array(aimed)).tolist()) if inside >= _SEEN else None,
    )


def _along(gesture: Gesture, aimed: Box) -> tuple[int, bool]:
    """Return the axis along which the point mostly runs, and whether it runs with it."""
    ahead = np.subtract(aimed.centre, gesture.fingertip)
    axis = int(np.abs(ahead).argmax())
    return axis, bool(ahead[axis] > 0)
