"""A photographer's picture as a robot's camera might have taken it."""

import hashlib
from typing import NamedTuple

import cv2
import numpy as np

from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels, size_of

_SMALLEST = 0.4
_SHAKEN, _LONGEST_SHAKE = 0.5, 8  # The share of views, and pixels.
_GAINS = (0.5, 1.3)
_FADE = 12  # Pixels over which the picture runs out into a bare room.


class View(NamedTuple):
    """An image, and where in it the original lies."""

    image: Pixels
    scale: float
    corner: Array

    def placed(self, box: Box) -> Box:
        """Return where a box of the original is."""
        return Box(*(np.multiply(box, self.scale) + np.tile(self.corner, 2)).tolist())


def robot_view(image: Pixels) -> View:
    """Step back, shake the camera and expose badly. A photo always gives the same view."""
    random = np.random.default_rng(list(hashlib.sha256(image.tobytes()).digest()))
    scale, size = _SMALLEST ** random.random(), np.array(size_of(image))
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    spare = size - small.shape[1::-1]
    corner = random.integers(spare + 1)
    margins = [*np.c_[corner, spare - corner][::-1].tolist(), [0, 0]]
    sharp = np.pad(small, margins, "edge").astype(np.float32)
    inside = np.pad(np.ones((*small.shape[:2], 1), np.float32), margins)
    inside = np.minimum(2 * cv2.GaussianBlur(inside, (0, 0), _FADE), 1)[..., None] ** 2
    bare = cv2.blur(cv2.blur(sharp, (10 * _FADE,) * 2), (10 * _FADE,) * 2)
    view = inside * sharp + (1 - inside) * bare
    if random.random() < _SHAKEN:
        view = cv2.blur(view, (int(random.integers(2, _LONGEST_SHAKE)), 2))
    view = view * random.uniform(*_GAINS) + random.normal(0, random.uniform(0, 4), view.shape)
    return View(view.clip(0, 255).astype(np.uint8), scale, corner)
