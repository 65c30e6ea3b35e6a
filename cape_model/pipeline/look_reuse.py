"""Whether a look at one frame can answer for another."""

import math

import cv2
import numpy as np

from cape_model.core.geometry import Array, angle_between
from cape_model.core.images import Pixels
from cape_model.core.keypoints import Gesture

_WIDTH = 240  # Averaging down to this many cells takes out the sensor's noise.
_CHANGE = 20  # Of 255, in any colour of a cell.
_STRAY_CELLS = 1
_MAX_GAIN = 1.15  # Automatic exposure may brighten or darken the whole frame this much.
# In eye-to-fingertip lengths: how far the pointer may sway, and how wide arm and body are.
_SWAY, _ARM_RADIUS, _BODY_RADIUS = 0.05, 0.25, 0.6
_TURN_DEGREES = 3.0


def can_serve(seen: Pixels, aimed: Gesture | None, image: Pixels, gesture: Gesture | None) -> bool:
    """Say whether a look at `seen` and `aimed` can answer for `image` and `gesture`."""
    if not (gesture and is_same_gesture(aimed, gesture)):
        return False
    return _is_same_scene(seen, image, gesture)


def is_same_gesture(first: Gesture | None, second: Gesture | None) -> bool:
    """Allow for a trembling hand and the noise of the keypoints, and for no more."""
    if not (first and second):
        return False
    sights = [np.subtract(gesture.fingertip, gesture.eye) for gesture in (first, second)]
    moves = [
        math.dist(getattr(first, n), getattr(second, n)) for n in ("eye", "wrist", "fingertip")
    ]
    return (
        (first.person_id, first.arm) == (second.person_id, second.arm)
        and max(moves) <= _SWAY * first.reach
        and float(angle_between(*sights)) <= _TURN_DEGREES
    )


def _is_same_scene(first: Pixels, second: Pixels, pointer: Gesture) -> bool:
    """Say whether nothing has come, gone or moved, but for a slight sway of the pointer."""
    if first.shape != second.shape:
        return False
    scale = min(_WIDTH / max(first.shape[:2]), 1)
    size = [max(round(extent * scale), 1) for extent in first.shape[1::-1]]
    before, after = (
        cv2.resize(image, size, interpolation=cv2.INTER_AREA).astype(np.float32)
        for image in (first, second)
    )
    after *= np.clip((before.mean() + 1) / (after.mean() + 1), 1 / _MAX_GAIN, _MAX_GAIN)
    pointer = pointer.mapped(lambda x, y: (x * scale, y * scale))
    # On the person a colour may have come from nearby. A new object there still brings new ones.
    radius = math.ceil(min(_SWAY * pointer.reach, _WIDTH))
    kernel = np.ones((2 * radius + 1,) * 2, np.uint8)
    swayed = np.maximum(_beyond(before, after, kernel), _beyond(after, before, kernel))
    change = np.where(_person(pointer, size)[..., None], swayed, np.abs(after - before))
    return np.count_nonzero(change.max(axis=-1) > _CHANGE) <= _STRAY_CELLS


def _beyond(cells: Array, others: Array, kernel: np.ndarray) -> Array:
    """How far each cell lies outside the range of the other image's cells around it."""
    return np.maximum(cells - cv2.dilate(others, kernel), cv2.erode(others, kernel) - cells)


def _person(gesture: Gesture, size: list[int]) -> np.ndarray:
    mask, reach = np.zeros(size[::-1], np.uint8), gesture.reach
    waist = gesture.eye[0], gesture.eye[1] + reach
    arm = [gesture.eye, gesture.elbow or gesture.wrist, gesture.wrist, gesture.fingertip]
    for points, radius in ((arm, _ARM_RADIUS), ([gesture.eye, waist], _BODY_RADIUS)):
        line = np.clip(points, -1e4, 1e4).astype(np.int32)
        cv2.polylines(mask, [line], False, 1, math.ceil(min(2 * radius * reach, 4 * _WIDTH)))
    return mask > 0
