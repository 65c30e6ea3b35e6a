"""How much of each box has the colour that was named."""

import cv2
import numpy as np
from numpy.typing import NDArray

from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels, crop
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention

# All ranges here are set, not fitted. The pair was fitted on the shares that they give.
# From and to, in degrees of hue. Neighbours overlap, as people's names for them do.
_HUES = {
    "red": (335, 15), "orange": (12, 42), "yellow": (38, 70), "green": (65, 175),
    "blue": (175, 262), "purple": (255, 320), "pink": (300, 15), "brown": (5, 50),
}  # fmt: skip
COLOURS = (*_HUES, "black", "white", "grey")
_SAMPLES = 16  # Pixels along each side of a box.
_RIM = 0.15  # The share of a box, at each edge, that is left out as mostly background.


class Colour:
    """From 0 to 1. Of two colours, each is expected on half of the box."""

    name = "colour"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN if no colour is named."""
        if not (named := [colour for colour in mention.colours if colour in COLOURS]):
            return np.full(len(objects), np.nan)
        shares = colour_shares(scene.image, objects.xyxy, named)
        return np.minimum(shares * len(named), 1).mean(axis=1)


def colour_shares(image: Pixels, xyxy: Array, colours: list[str]) -> Array:
    """Return the (boxes, colours) shares of each box's middle."""
    if not len(xyxy):
        return np.empty((0, len(colours)))
    margins = (xyxy[:, 2:] - xyxy[:, :2]) * _RIM
    middles = [crop(image, Box(*box)) for box in xyxy + np.hstack([margins, -margins])]
    sampled = [cv2.resize(m, (_SAMPLES,) * 2, interpolation=cv2.INTER_NEAREST) for m in middles]
    pixels = np.reshape(sampled, (len(xyxy), -1, 3)).astype(np.float32) / 255
    hsv = np.moveaxis(cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV), -1, 0)
    return np.stack([_has_colour(colour, *hsv).mean(axis=1) for colour in colours], axis=1)


def _has_colour(colour: str, hue: Array, saturation: Array, value: Array) -> NDArray[np.bool_]:
    if colour == "black":
        return (value < 0.15) | ((value < 0.3) & (saturation < 0.5))
    if colour == "white":
        return (value > 0.6) & (saturation < 0.25)
    if colour == "grey":
        return (value > 0.25) & (value < 0.75) & (saturation < 0.18)
    start, end = _HUES[colour]
    in_range = ((hue - start) % 360 <= (end - start) % 360) & (value > 0.15)
    if colour == "pink":
        return in_range & (value > 0.55) & (saturation > 0.15) & (saturation < 0.7)
    if colour == "brown":
        return in_range & (value < 0.7) & (saturation > 0.25)
    is_warm = colour in ("red", "orange", "yellow")  # Lamplight gives these hues to anything pale.
    return in_range & (saturation > (0.45 if is_warm else 0.25))
