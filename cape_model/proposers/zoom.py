"""A second look where the person points, for images that the detector has to shrink."""

import numpy as np

from cape_model.core.geometry import Box, Size, pairwise_iou
from cape_model.core.images import Pixels, crop, size_of
from cape_model.core.keypoints import Gesture
from cape_model.models.detr import Detr, Proposals
from cape_model.runtime.tensors import network_size

# These are set, not fitted.
_MAX_SCALE = 0.8  # Shrunk less than this, the image has no detail that the first look missed.
_MAX_REACH = 0.2  # Of the short side. A nearer person's referents are large enough already.
_AHEAD = 0.35  # Of the window's size: how far its centre lies beyond the fingertip.
_BORDER = 0.01  # Of the window's width: a box this near to a side is cut by it.
_SAME_THING = 0.3  # The IoU from which a box of the closer look replaces one of the first.


def zoom_window(gesture: Gesture, image_size: Size, short_side: int) -> Box | None:
    """Return the quarter of the image that lies ahead of the fingertip, if a look at it pays."""
    is_shrunk = network_size(image_size, short_side)[0] <= _MAX_SCALE * image_size[0]
    if not is_shrunk or gesture.reach > _MAX_REACH * min(image_size):
        return None
    extent = np.array(image_size) // 2
    ahead = gesture.sight / gesture.reach
    wanted = gesture.fingertip + (_AHEAD * ahead - 0.5) * extent
    corner = np.clip(wanted, 0, image_size - extent).round()
    return Box(*corner.tolist(), *(corner + extent).tolist())


def look_closer(detr: Detr, image: Pixels, window: Box, first: Proposals) -> Proposals:
    """Add the boxes found in a window. They replace the first look's boxes of the same objects."""
    closer = detr.propose(crop(image, window))
    boxes = closer.boxes_xyxy + window[:2] * 2
    # A box that touches a side of the window, other than the image's own, is a part of something.
    is_inner_side = np.not_equal(window, (0, 0, *size_of(image)))
    touches = np.abs(boxes - window) < _BORDER * (window.x_max - window.x_min)
    is_cut = (touches & is_inner_side).any(axis=1)
    boxes, probabilities = boxes[~is_cut], closer.probabilities[~is_cut]
    is_better = probabilities.sum(axis=1) >= first.probabilities.sum(axis=1)[:, None]
    replaced = ((pairwise_iou(first.boxes_xyxy, boxes) > _SAME_THING) & is_better).any(axis=1)
    return Proposals(
        np.vstack([first.boxes_xyxy[~replaced], boxes]),
        np.vstack([first.probabilities[~replaced], probabilities]),
    )
