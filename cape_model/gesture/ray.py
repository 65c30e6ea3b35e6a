"""A gesture in 3D."""

import numpy as np

from cape_model.core.depth import DepthView
from cape_model.core.geometry import Point, Ray, triple
from cape_model.core.keypoints import Gesture

_FRONT_PERCENTILE = 15  # A body part must fill this much of the pixels around its keypoint.
_EYE_TO_HAND = (0.2, 1.2)  # Metres. Any other distance means that a depth was the background's.


def pointing_ray(gesture: Gesture, view: DepthView) -> Ray | None:
    """Return the line from the eye through the fingertip, if the depth shows both."""
    radius = np.full(2, 0.04 * gesture.reach + 1)

    def nearest(point: Point) -> float:
        depths = view.depths_around(point, radius)
        return float(np.percentile(depths, _FRONT_PERCENTILE)) if len(depths) else np.nan

    eye = view.intrinsics.unproject(gesture.eye, nearest(gesture.eye), view.image_size)
    tip_depth, wrist_depth = nearest(gesture.fingertip), nearest(gesture.wrist)
    # A finger is too thin for most depth cameras, which then report what is behind it.
    if not (abs(tip_depth - wrist_depth) < 0.25 or np.isnan(wrist_depth)):
        tip_depth = wrist_depth
    sight = view.intrinsics.unproject(gesture.fingertip, tip_depth, view.image_size) - eye
    length = float(np.linalg.norm(sight))
    if not _EYE_TO_HAND[0] <= length <= _EYE_TO_HAND[1]:
        return None
    return Ray(triple(eye), triple(sight / length))
