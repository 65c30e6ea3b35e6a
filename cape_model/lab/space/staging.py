"""Short films made from a real photo, in which the truth about one object is known."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels, size_of
from cape_model.space.camera_motion import warp
from cape_model.space.masks import Mask

RATE = 10
FRAMES = 40
_ZOOM = 1.25  # The staged camera sees less than the photo holds, so that it has room to turn.
_SKIN = (205, 150, 125)


@dataclass(frozen=True)
class Script:
    """What happens in a film."""

    pan: float = 0.0
    """Degrees to either side."""
    hand: bool = False
    move: bool = False
    twins: bool = False
    """Exact copies of the object stand on both sides of it."""


SCRIPTS = {
    "pan": Script(pan=12),
    "hand": Script(pan=2, hand=True),
    "move": Script(pan=2, move=True),
    "away and back": Script(pan=45, twins=True),
    "twins, pan and hand": Script(pan=8, hand=True, twins=True),
    "twins, move and hand": Script(pan=2, hand=True, move=True, twins=True),
}


@dataclass(frozen=True)
class Shot:
    """One frame. Its boxes may lie outside it."""

    image: Pixels
    box: Box
    twins: list[Box]


def film(photo: Pixels, mask: Mask, script: Script, seed: int) -> Iterator[Shot]:
    """Yield frames with noise, motion blur and changing exposure. The hand is drawn."""
    random, size = np.random.default_rng(seed), size_of(photo)
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    box, side = np.array([x, y, x + width, y + height], float), random.choice([-1, 1])
    centre, scene = np.array(Box(*box).centre), photo
    if script.move:
        hole = cv2.dilate(mask.astype(np.uint8), np.ones((9, 9), np.uint8))
        scene = cv2.inpaint(photo, hole, 3, cv2.INPAINT_TELEA)
    places = [np.array([way * 1.15 * width, 0]) for way in (-1, 1)] if script.twins else []
    for place in places:
        scene = _pasted(scene, photo, mask, np.column_stack([np.eye(2), place]))
    goal = np.array([side * random.uniform(60, 110), np.sign(size[1] / 2 - centre[1]) * 110])
    noise = random.normal(0, 3, (size[1] + FRAMES, size[0], 3)).astype(np.float32)

    for number in range(FRAMES):
        progress, frame, corners = number / FRAMES, scene, box.reshape(2, 2)
        if script.move:
            done = (1 - np.cos(np.pi * np.clip((progress - 0.15) / 0.6, 0, 1))) / 2
            carry = cv2.getRotationMatrix2D(centre, 10 * side * done, 1 + 0.15 * done)
            carry[:, 2] += done * goal
            frame = _pasted(frame, photo, mask, carry)
            corners = cv2.transform(np.argwhere(mask)[::7, None, ::-1].astype(float), carry)[:, 0]
        if script.hand:
            across = side * (progress - 0.5) * 4 * (width + 120)
            frame = _with_hand(frame, centre + np.array([across, 0]), max(width, height, 70))
        views = [
            _turned(size, centre, side * script.pan, (number - lag) / FRAMES) for lag in (0, 0.15)
        ]
        sharp, earlier = (cv2.warpPerspective(frame, view, size) for view in views)
        gain = (1 + 0.15 * np.sin(2 * np.pi * progress)) / 2
        lit = cv2.addWeighted(sharp, gain, earlier, gain, 0, dtype=cv2.CV_32F)
        image = (lit + noise[number : number + size[1]]).clip(0, 255).astype(np.uint8)
        others = [_bounds(box.reshape(2, 2) + place, views[0]) for place in places]
        yield Shot(image, _bounds(corners, views[0]), others)


def _turned(size: tuple[int, int], centre: Array, pan: float, progress: float) -> Array:
    """The homography of a camera that starts half-way to the object, and turns to and fro."""
    camera = np.array(
        [[0.82 * size[0], 0, size[0] / 2], [0, 0.82 * size[0], size[1] / 2], [0, 0, 1]]
    )
    x, y = np.degrees(np.arctan((centre - camera[:2, 2]) / camera[0, 0])) / 2
    phase = 2 * np.pi * progress
    yaw = pan * (np.sin(phase) if abs(pan) < 20 else np.sin(min(0.65 * phase, np.pi)) ** 2)
    angles = [yaw - x, y + np.clip(pan, -8, 8) / 3 * np.sin(2 * phase), 2 * np.sin(phase)]
    turn = Rotation.from_euler("yxz", angles, degrees=True).as_matrix()
    return camera @ np.diag([_ZOOM, _ZOOM, 1]) @ turn @ np.linalg.inv(camera)


def _bounds(points: Array, homography: Array) -> Box:
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    x, y = (left + right) / 2, (top + bottom) / 2
    moved = warp(np.array([[left, y], [right, y], [x, top], [x, bottom]]), homography)
    return Box(*moved.min(axis=0).tolist(), *moved.max(axis=0).tolist())


def _pasted(scene: Pixels, photo: Pixels, mask: Mask, affine: Array) -> Pixels:
    whole = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    size = size_of(scene)
    return cv2.copyTo(
        cv2.warpAffine(photo, affine, size), cv2.warpAffine(whole, affine, size), scene.copy()
    )


def _with_hand(scene: Pixels, palm: Array, breadth: int) -> Pixels:
    """An arm from below, with a palm that hides the whole of a thing of this breadth."""
    frame, (x, y), radius = scene.copy(), palm.astype(int).tolist(), int(0.6 * breadth)
    shade = tuple(0.85 * channel for channel in _SKIN)
    cv2.line(frame, (x, y), (x + radius, y + 1000), shade, radius, cv2.LINE_AA)
    for finger in range(-2, 3):
        tip = x + finger * radius // 2, y - radius * (7 - abs(finger)) // 4
        cv2.line(frame, (x, y), tip, shade, radius // 3, cv2.LINE_AA)
    return cv2.circle(frame, (x, y), radius, _SKIN, -1, cv2.LINE_AA)
