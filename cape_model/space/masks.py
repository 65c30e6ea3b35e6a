"""The pixels of the object in a box."""

from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from cape_model.config import Config, Downloads
from cape_model.core.geometry import Array, Box, Point
from cape_model.core.images import Pixels, size_of

Mask = NDArray[np.bool_]
"""Shape (height, width), as the image."""

# These two were chosen on every second scene of the `tabletop` set.
_SIDE = 512  # Pixels along a side of the model's input.
_CONTEXT = 0.5  # The share of a box's longer side that the model sees around it.

_OVERHANG = 0.1  # The share of a box's size by which its object may stick out. Set, not fitted.


class MaskModel(Protocol):
    """What `Sam` does."""

    def logits(self, image: Pixels, box: Box) -> Array:
        """Return for each pixel the log-odds that it belongs to the thing in the box."""


class Segmenter:
    """Shows the model a crop, where a small input has as many pixels on the object as a large."""

    def __init__(self, model: MaskModel) -> None:
        self._model = model

    def mask(self, image: Pixels, box: Box) -> Mask:
        """Return the object's pixels. There may be none."""
        size = size_of(image)
        box, mask = box.clipped(size), np.zeros(size[::-1], dtype=bool)
        if not box.area:
            return mask
        extent = np.subtract(box[2:], box[:2])
        rows, columns = _window(box, np.full(2, _CONTEXT * extent.max()))
        inner = Box(*np.subtract(box, (columns.start, rows.start) * 2))
        logits = np.full(size[::-1], -1.0, np.float32)
        logits[rows, columns] = self._model.logits(image[rows, columns], inner)
        near = _window(box, _OVERHANG * extent)
        mask[near] = logits[near] > 0
        return mask


def _window(box: Box, margin: Array) -> tuple[slice, slice]:
    left, top = np.maximum(np.floor(box[:2] - margin), 0).astype(int).tolist()
    right, bottom = np.ceil(box[2:] + margin).astype(int).tolist()
    return slice(top, bottom), slice(left, right)


def load_segmenter(config: Config, downloads: Downloads = "if_missing") -> Segmenter:
    """Load the configured SAM, or raise `CapeError`."""
    from cape_model.models.sam import Sam
    from cape_model.runtime.hub import cache_first
    from cape_model.runtime.loading import choose_device

    device = choose_device(config.device)
    return Segmenter(cache_first(lambda: Sam(config.space.mask_model, _SIDE, device), downloads))


def outline_of(mask: Mask) -> tuple[Point, ...]:
    """Return a polygon within a pixel of the edge of a mask's largest part."""
    pixels = mask.astype(np.uint8)
    contours, _ = cv2.findContours(pixels, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return ()
    corners = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 1.0, True)[:, 0] + 0.5
    return tuple(map(tuple, corners.tolist()))
