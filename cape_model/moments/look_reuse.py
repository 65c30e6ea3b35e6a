"""Whether a look at one frame can answer for another."""

import math

import cv2
import numpy as np

from cape_model.core.geometry import Array, Box, angle_between
from cape_model.core.images import Pixels, size_of
from cape_model.core.keypoints import Gesture
from cape_model.space.camera_motion import Picture, flow_between, warp

# These are set, not fitted. `cape bench latency` counts the looks that they let be reused.
_WIDTH = 240  # Averaging down to this many cells takes out the sensor's noise.
_CHANGE = 20  # Of 255, in any colour, from which a cell has changed.
_STRAY_CELLS = 1  # So many changed cells are taken for noise.
_MAX_GAIN = 1.15  # Automatic exposure may brighten or darken the whole frame this much.
# In eye-to-fingertip lengths: how far the pointer may sway, and how wide arm and body are.
_SWAY, _ARM_RADIUS, _BODY_RADIUS = 0.05, 0.25, 0.6
_TURN_DEGREES = 3.0  # By which the line of sight may turn, and be the same aim.
_FAN = np.radians([-12, 0, 12])  # Around the lines from the eye and the elbow, past the fingertip.


def can_serve(seen: Pixels, aimed: Gesture | None, image: Pixels, gesture: Gesture | None) -> bool:
    """Say whether the boxes of a look at `seen` and `aimed` hold for all of `image`."""
    if not (gesture and is_same_gesture(aimed, gesture)) or seen.shape != image.shape:
        return False
    if np.array_equal(seen[::8], image[::8]) and np.array_equal(seen, image):
        return True
    before, after = _cells(seen), _cells(image)
    changed = _changed(before, after, _in_cells(gesture, image, after), slack=0)
    return np.count_nonzero(changed) <= _STRAY_CELLS


def is_same_gesture(first: Gesture | None, second: Gesture | None) -> bool:
    """Allow for a trembling hand and the noise of the keypoints, and for no more."""
    if not (first and second):
        return False
    moves = [
        math.dist(getattr(first, n), getattr(second, n)) for n in ("eye", "wrist", "fingertip")
    ]
    return _is_same_aim(first, second) and max(moves) <= _SWAY * first.reach


def shows_the_point(
    seen: Pixels, aimed: Gesture | None, image: Pixels, gesture: Gesture | None
) -> bool:
    """Say whether `seen` shows the same point at the same things, however the camera has turned."""
    if not (aimed and gesture and _is_same_aim(aimed, gesture)) or seen.shape != image.shape:
        return False
    before, after = _cells(seen), _cells(image)
    then, now = _in_cells(aimed, seen, before), _in_cells(gesture, image, after)
    if _is_in_place(then, now) and _is_same_along(before, after, now):
        return True
    guess = np.eye(3)
    guess[:2, 2] = np.subtract(now.eye, then.eye)
    flow = flow_between(Picture(before), Picture(after), guess, Box(0, 0, 0, 0))
    turn = guess if flow is None else flow  # A bare room has too few corners.
    if not _is_in_place(then.mapped(lambda *xy: tuple(warp(np.array(xy), turn)[0])), now):
        return False
    # What has come into the picture is taken as it is now, since nothing is known of it.
    turned = cv2.warpPerspective(
        before, turn, size_of(after), after.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
    return _is_same_along(turned, after, now)


def is_same_along(seen: Pixels, image: Pixels, gesture: Gesture) -> bool:
    """Say whether nothing has come, gone or moved where a gesture leads."""
    if seen.shape != image.shape:
        return False
    before, after = _cells(seen), _cells(image)
    return _is_same_along(before, after, _in_cells(gesture, image, after), slack=0)


def _is_same_aim(first: Gesture, second: Gesture) -> bool:
    is_same_arm = (first.person_id, first.arm) == (second.person_id, second.arm)
    return is_same_arm and float(angle_between(first.sight, second.sight)) <= _TURN_DEGREES


def _is_in_place(first: Gesture, second: Gesture) -> bool:
    return math.dist(first.fingertip, second.fingertip) <= 2 * _SWAY * first.reach


def _is_same_along(before: Pixels, after: Pixels, pointer: Gesture, slack: int = 1) -> bool:
    origins = [complex(*point) for point in (pointer.eye, pointer.elbow or pointer.eye)]
    tip = complex(*np.clip(pointer.fingertip, -1e4, 1e4))
    aims = np.angle(np.subtract(complex(*pointer.fingertip), origins))
    ends = tip + 2 * _WIDTH * np.exp(1j * np.add.outer(aims, _FAN).ravel())
    corners = np.array([(point.real, point.imag) for point in (tip, *ends)], np.int32)
    fan = np.zeros(after.shape[:2], np.uint8)
    cv2.fillConvexPoly(fan, cv2.convexHull(corners), (1,))
    cv2.polylines(fan, [cv2.convexHull(corners)], True, (1,), _width(_ARM_RADIUS / 2, pointer))
    hand = _width(_ARM_RADIUS / 3, pointer)
    cv2.circle(fan, corners[0].tolist(), hand, (0,), cv2.FILLED)  # It may have just arrived.
    return np.count_nonzero(_changed(before, after, pointer, slack) & (fan > 0)) <= _STRAY_CELLS


def _cells(image: Pixels) -> Pixels:
    scale = min(_WIDTH / max(image.shape[:2]), 1)
    size = [max(round(extent * scale), 1) for extent in size_of(image)]
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:  # Halving is quicker.
        image = np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))


def _in_cells(gesture: Gesture, image: Pixels, cells: Pixels) -> Gesture:
    scale = max(cells.shape[:2]) / max(image.shape[:2])
    return gesture.mapped(lambda x, y: (x * scale, y * scale))


def _changed(first: Pixels, second: Pixels, pointer: Gesture, slack: int) -> np.ndarray:
    """Find the cells with a colour that has not come from `slack` cells away, or from a sway."""
    before, after = first.astype(np.float32), second.astype(np.float32)
    if slack:  # A thin line looks otherwise after a shift of half a cell.
        before, after = (cv2.GaussianBlur(cells, (3, 3), 0) for cells in (before, after))
    gain = np.median((before[::4, ::4] + 1) / (after[::4, ::4] + 1))
    after *= np.clip(gain, 1 / _MAX_GAIN, _MAX_GAIN)
    on_the_person, elsewhere = (
        _beyond(before, after, radius)
        for radius in (math.ceil(min(_SWAY * pointer.reach, _WIDTH)), slack)
    )
    return np.where(_person(pointer, after), on_the_person, elsewhere)


def _beyond(first: Array, second: Array, radius: int) -> np.ndarray:
    """Whether a cell of either image lies well outside the range of the other's around it."""
    kernel = np.ones((2 * radius + 1,) * 2, np.uint8)
    gaps = np.maximum.reduce(
        [
            np.maximum(cells - cv2.dilate(others, kernel), cv2.erode(others, kernel) - cells)
            for cells, others in ((first, second), (second, first))
        ]
    )
    return np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2]) > _CHANGE


def _person(gesture: Gesture, cells: Array) -> np.ndarray:
    mask = np.zeros(cells.shape[:2], np.uint8)
    waist = gesture.eye[0], gesture.eye[1] + gesture.reach
    arm = [gesture.eye, gesture.elbow or gesture.wrist, gesture.wrist, gesture.fingertip]
    for points, radius in ((arm, _ARM_RADIUS), ([gesture.eye, waist], _BODY_RADIUS)):
        line = np.clip(points, -1e4, 1e4).astype(np.int32)
        cv2.polylines(mask, [line], False, (1,), _width(radius, gesture))
    return mask > 0


def _width(radius: float, gesture: Gesture) -> int:
    return math.ceil(min(2 * radius * gesture.reach, 4 * _WIDTH))
