"""A gesture in 3D."""

import numpy as np

from cape_model.core.depth import DepthView
from cape_model.core.geometry import Array, Point, Ray, triple
from cape_model.core.keypoints import Gesture
from cape_model.gesture.aiming import Joints, fitted_aiming, unit

# These are set, not fitted, from the sizes of people and rooms.
_AROUND = 0.04  # Eye-to-fingertip lengths around a keypoint from which its depth is taken.
_FRONT_PERCENTILE = 15  # A body part must fill this much of the pixels around its keypoint.
# Metres. Any other length means that a depth was the background's.
_EYE_TO_HAND, _FOREARM, _MAX_HAND = (0.2, 1.2), (0.12, 0.45), 0.25
_HAND_BY_FOREARM = 0.6  # The length of a pointing hand, in forearms.
_USUAL_DISTANCE = 2.0  # Metres from the fingertip to the target.


def pointing_ray(gesture: Gesture, view: DepthView) -> Ray | None:
    """Return the line from the eye to where the arm aims, if the depth shows eye and hand."""
    if (joints := _joints(gesture, view)) is None:
        return None
    [target] = _aimed_at(joints, np.array([_USUAL_DISTANCE]))
    return Ray(triple(joints.eye), triple(unit(target - joints.eye)))


def aims_for(gesture: Gesture, view: DepthView, positions: Array) -> Array | None:
    """Return the ray's direction for each of (N, 3) targets: near the hand, the finger counts."""
    if (joints := _joints(gesture, view)) is None:
        return None
    distances = np.linalg.norm(positions - joints.fingertip, axis=-1)
    return unit(_aimed_at(joints, distances) - joints.eye)


def body_point(pixel: Point | None, gesture: Gesture, view: DepthView) -> Array:
    """Return where the part of the pointing person at a pixel is, or NaN."""
    radius = np.full(2, _AROUND * gesture.reach + 1)
    if pixel is None or not len(depths := view.depths_around(pixel, radius)):
        return np.full(3, np.nan)
    depth = float(np.percentile(depths, _FRONT_PERCENTILE))
    return view.intrinsics.unproject(pixel, depth, view.image_size)


def _aimed_at(joints: Joints, distances: Array) -> Array:
    if np.isnan(joints.elbow).any():  # The corrections hold only together.
        return joints.fingertip + distances[:, None] * unit(joints.fingertip - joints.eye)
    return joints.aimed_at(distances, fitted_aiming())


def _joints(gesture: Gesture, view: DepthView) -> Joints | None:
    """The elbow is NaN where the depth does not show a forearm."""
    keypoints = gesture.eye, gesture.elbow, gesture.wrist, gesture.fingertip
    eye, elbow, wrist, tip = (body_point(point, gesture, view) for point in keypoints)
    if not _FOREARM[0] <= np.linalg.norm(wrist - elbow) <= _FOREARM[1]:
        elbow = np.full(3, np.nan)
    # A finger is too thin for most depth cameras, which then report what is behind it.
    if not (abs(tip[2] - wrist[2]) < _MAX_HAND or np.isnan(wrist[2])):
        depth = wrist[2] + _HAND_BY_FOREARM * np.nan_to_num(wrist[2] - elbow[2])
        tip = view.intrinsics.unproject(gesture.fingertip, depth, view.image_size)
    if not _EYE_TO_HAND[0] <= np.linalg.norm(tip - eye) <= _EYE_TO_HAND[1]:
        return None
    return Joints(eye, elbow, wrist, tip)
