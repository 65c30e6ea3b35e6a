"""What sets an object apart from its like: its colour, its place among them, and its neighbours.

Each gives a factor from `_DOUBT` to 1, so that a colour misjudged in poor light, or a neighbour
that was not detected, weakens a box and never rules it out.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from cape_model.core.geometry import Array, Box, box_areas, pairwise_iou
from cape_model.core.images import Pixels, crop

_DOUBT = 0.08
_ENOUGH_COLOUR = 0.4  # The share of a box's middle from which it fully has a colour.
# From and to, in degrees of hue. Neighbours overlap, as people's names for them do.
_HUES = {
    "red": (335, 15), "orange": (12, 42), "yellow": (38, 70), "green": (65, 175),
    "blue": (175, 262), "purple": (255, 320), "pink": (300, 15), "brown": (5, 50),
}  # fmt: skip


def colour_factors(image: Pixels, boxes_xyxy: Array, colours: tuple[str, ...]) -> Array:
    """Weigh boxes by how much of their middle has the named colours."""
    shares = []
    for box in boxes_xyxy:
        margin = (box[2:] - box[:2]) * 0.15
        middle = crop(image, Box(*(box[:2] + margin), *(box[2:] - margin)))
        sampled = cv2.resize(middle, (16, 16), interpolation=cv2.INTER_NEAREST)
        hsv = cv2.cvtColor(sampled.astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
        shares.append([_has_colour(colour, *hsv.T).mean() * len(colours) for colour in colours])
    fits = np.minimum(np.reshape(shares, (len(boxes_xyxy), len(colours))) / _ENOUGH_COLOUR, 1)
    return _factors(fits.mean(axis=1))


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


def extreme_factors(boxes_xyxy: Array, presence: Array, extreme: str) -> Array:
    """Weigh boxes by the chance that no other box that fits is further left, or bigger, or so on.

    `presence` is how surely each box is an object of the kind that is meant.
    """
    x = (boxes_xyxy[:, 0] + boxes_xyxy[:, 2]) / 2
    middle = float(np.average(x, weights=presence**2 + 1e-9)) if len(x) else 0.0
    area = box_areas(boxes_xyxy)
    merits: dict[str, Array] = {"left": -x, "right": x, "middle": -np.abs(x - middle)}
    merit = (merits | {"big": area, "small": -area})[extreme]
    margin = 0.2 * area if extreme in ("big", "small") else np.zeros_like(x)
    beaten_by = (merit > (merit + margin)[:, None]) & (pairwise_iou(boxes_xyxy, boxes_xyxy) < 0.3)
    return _factors(1 - (beaten_by * presence).max(axis=1, initial=0))


def relation_factors(boxes_xyxy: Array, anchor_presence: Array, relation: str) -> Array:
    """Weigh boxes by how well they stand in a relation to some box that is the anchor."""
    box, anchor = boxes_xyxy.T[:, :, None], boxes_xyxy.T[:, None, :]
    x, y = (box[:2] + box[2:]) / 2
    anchor_x, anchor_y = (anchor[:2] + anchor[2:]) / 2
    gaps = np.maximum(np.maximum(box[:2] - anchor[2:], anchor[:2] - box[2:]), 0)
    scale = np.sqrt(np.maximum(box_areas(boxes_xyxy)[:, None], box_areas(boxes_xyxy))) + 1e-9
    near = np.exp(-np.hypot(*gaps) / scale)
    in_column = (anchor[0] <= x) & (x <= anchor[2])
    holds = {
        "next to": near,
        "left of": (x < anchor_x) * ~in_column * np.sqrt(near),
        "right of": (x > anchor_x) * ~in_column * np.sqrt(near),
        "on": in_column * (box[3] <= anchor[3]) * near**6,
        "under": in_column
        * (y > anchor_y)
        * (box[3] >= anchor[3] - 0.2 * (anchor[3] - anchor[1]))
        * near,
    }[relation]
    is_another = pairwise_iou(boxes_xyxy, boxes_xyxy) < 0.7
    return _factors((holds * is_another * anchor_presence).max(axis=1, initial=0))


def _factors(fits: Array) -> Array:
    return _DOUBT + (1 - _DOUBT) * fits
