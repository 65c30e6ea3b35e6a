"""The drawn scene as a 720p camera would give it."""

import cv2
import numpy as np

from cape_model.core.images import Pixels
from cape_model.drawing.drawn_scene import OBJECT_SENTENCE, draw_scene

SIZE = (1280, 720)
_NOISE = 4.0
_SCREEN = np.s_[180:320, 10:210]


def camera_frame(
    bottle: int,
    lift: float,
    random: np.random.Generator,
    noise: float = _NOISE,
    *,
    busy: bool = False,
) -> Pixels:
    """Draw the scene with noise of its own, so that no two frames are equal.

    When `busy`, a television behind the figure shows another picture in each.
    """
    scene = cv2.resize(draw_scene(bottle, lift), SIZE)
    if busy:
        blocks = random.integers(0, 256, (4, 6, 3), np.uint8)
        scene[_SCREEN] = cv2.resize(blocks, scene[_SCREEN].shape[1::-1])
    grain = noise * random.standard_normal((*SIZE[::-1], 3), np.float32)
    return np.clip(scene + grain, 0, 255).astype(np.uint8)


def said(number: int) -> str:
    """Vary the sentence's spaces, so that no model can answer it from memory."""
    return OBJECT_SENTENCE + " " * number
