"""The drawn scene as a 720p camera would give it."""

import cv2
import numpy as np

from cape_model.core.images import Pixels
from cape_model.drawing.drawn_scene import draw_scene

SIZE = (1280, 720)
_NOISE = 4.0


def camera_frame(
    bottle: int, lift: float, random: np.random.Generator, noise: float = _NOISE
) -> Pixels:
    """Draw the scene with noise of its own, so that no two frames are equal."""
    grain = noise * random.standard_normal((*SIZE[::-1], 3), np.float32)
    return np.clip(cv2.resize(draw_scene(bottle, lift), SIZE) + grain, 0, 255).astype(np.uint8)
