"""A second look where the person points, for images that the detector has to shrink."""

import numpy as np

from cape_model.core.geometry import Box, Size, pairwise_iou
from cape_model.core.images import Pixels, crop, size_of
from cape_model.core.keypoints import Gesture
from cape_model.models.detr import Detr, Proposals
from cape_model.runtime.tensors import network_size

_MAX_SCALE = 0.8  # Shrunk less than this, the image has no detail that the first look missed.
_MAX_REACH = 0.2  # Of the short side. A nearer person's referents are large enough already.
_BORDER = 0.01


def zoom_window(gesture: Gesture, image_size: Size, short_side: int) -> Box | None:
    """Return the quarter of the image that lies ahead of the fingertip, if a look at it pays."""
    is_shrunk = network_size(image_size, short_side)[0] <= _MAX_SCALE * image_size[0]
    if not is_shrunk or gesture.reach > _MAX_REACH * min(image_size):
        return None
    extent = np.array(image_size) // 2
    ahead = gesture.sight / gesture.reach
    corner = np.clip(
        gesture.fingertip + (0.35 * ahead - 0.5) * extent, 0, image_size - extent
    ).round()
    return Box(*corner.tolist(), *(corner + extent).tolist())


def look_closer(detr: Detr, image: Pixels, window: Box, first: Proposals) -> Proposals:
    """Add the boxes found in a window. They replace the first look's boxes of the same objects."""
    closer = detr.propose(crop(image, window))
    boxes = closer.boxes_xyxy + window[:2] * 2
    # A box that touches a side of the window, other than the image's own, is a part of something.
    is_inner_side = np.not_equal(window, (0, 0, *size_of(image)))
    is_cut = (
        (np.abs(boxes - window) < _BORDER * (window.x_max - window.x_min)) & is_inner_side
    ).any(axis=1)
    boxes, probabilities = boxes[~is_cut], closer.probabilities[~is_cut]
    is_better = probabilities.sum(axis=1) >= first.probabilities.sum(axis=1)[:, None]
    replaced = ((pairwise_iou(first.boxes_xyxy, boxes) > 0.3) & is_better).any(axis=1)
    return Proposals(
        np.vstack([first.boxes_xyxy[~replaced], boxes]),
        np.vstack([first.probabilities[~replaced], probabilities]),
    )
