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
_EYE_TO_HAND, FOREARM, _MAX_HAND = (0.2, 1.2), (0.12, 0.45), 0.25
_HAND_BY_FOREARM = 0.6  # The length of a pointing hand, in forearms.
_ALONG_THE_HAND = np.linspace(0, 0.9, 10)  # Where its depth is read, from the wrist to the tip.
_ON_THE_HAND = 6  # So many of those must show the hand: the palm, and some of the finger.
_HAND = (0.06, 0.3)  # Metres from the wrist to a knuckle of a child, or the fingertip of anyone.
_USUAL_DISTANCE = 2.0  # Metres from the fingertip to the target.


def pointing_ray(gesture: Gesture, view: DepthView) -> Ray | None:
    """Return the line from the eye to where the arm aims, if the depth shows eye and hand.

    With no face, it starts at the wrist.
    """
    if (joints := joints_of(gesture, view)) is None:
        return None
    [target] = _aimed_at(joints, np.array([_USUAL_DISTANCE]))
    return Ray(triple(_origin(joints)), triple(unit(target - _origin(joints))))


def aims_for(gesture: Gesture, view: DepthView, positions: Array) -> Array | None:
    """Return the ray's direction for each of (N, 3) targets: near the hand, the finger counts."""
    if (joints := joints_of(gesture, view)) is None:
        return None
    distances = np.linalg.norm(positions - joints.fingertip, axis=-1)
    return unit(_aimed_at(joints, distances) - _origin(joints))


def body_point(pixel: Point | None, gesture: Gesture, view: DepthView) -> Array:
    """Return where the part of the pointing person at a pixel is, or NaN."""
    radius = np.full(2, _AROUND * gesture.reach + 1)
    if pixel is None or np.isnan(depth := _front(pixel, radius, view)):
        return np.full(3, np.nan)
    return view.intrinsics.unproject(pixel, depth, view.image_size)


def _origin(joints: Joints) -> Array:
    return joints.wrist if np.isnan(joints.eye).any() else joints.eye


def _aimed_at(joints: Joints, distances: Array) -> Array:
    if np.isnan(joints.elbow).any():  # The corrections hold only together.
        return joints.fingertip + distances[:, None] * unit(joints.fingertip - _origin(joints))
    return joints.aimed_at(distances, fitted_aiming())


def joints_of(gesture: Gesture, view: DepthView) -> Joints | None:
    """Return the arm in 3D, if it aims somewhere and the depth shows it.

    The elbow is NaN where the depth does not show a forearm, and the eye where there is no face.
    """
    if gesture.is_showing:
        return None
    if not gesture.has_face:
        return _joints_of_a_hand(gesture, view)
    keypoints = gesture.eye, gesture.elbow, gesture.wrist, gesture.fingertip
    eye, elbow, wrist, tip = (body_point(point, gesture, view) for point in keypoints)
    if not FOREARM[0] <= np.linalg.norm(wrist - elbow) <= FOREARM[1]:
        elbow = np.full(3, np.nan)
    # A finger is too thin for most depth cameras, which then report what is behind it.
    if not (abs(tip[2] - wrist[2]) < _MAX_HAND or np.isnan(wrist[2])):
        depth = wrist[2] + _HAND_BY_FOREARM * np.nan_to_num(wrist[2] - elbow[2])
        tip = view.intrinsics.unproject(gesture.fingertip, depth, view.image_size)
    if not _EYE_TO_HAND[0] <= np.linalg.norm(tip - eye) <= _EYE_TO_HAND[1]:
        return None
    return Joints(eye, elbow, wrist, tip)


def _joints_of_a_hand(gesture: Gesture, view: DepthView) -> Joints | None:
    """A hand is short, so its slope is fitted through all of it that the depth shows."""
    ends = np.array([gesture.wrist, gesture.fingertip])
    pixels = ends[0] + _ALONG_THE_HAND[:, None] * (ends[1] - ends[0])
    radius = np.full(2, np.linalg.norm(pixels[1] - pixels[0]) / 2 + 1)
    depths = np.array([_front(pixel, radius, view) for pixel in pixels])
    is_hand = np.abs(depths - depths[0]) < _MAX_HAND
    if is_hand.sum() < _ON_THE_HAND:
        return None
    # Along a straight line, it is the inverse of the depth that changes evenly in the image.
    # The medians keep out a table that shows just behind the finger.
    places, inverses = _ALONG_THE_HAND[is_hand], 1 / depths[is_hand]
    first, second = np.triu_indices(len(places), 1)
    slope = np.median((inverses[second] - inverses[first]) / (places[second] - places[first]))
    at_wrist = np.median(inverses - slope * places)
    wrist, tip = (
        view.intrinsics.unproject(pixel, 1 / max(inverse, 1e-6), view.image_size)
        for pixel, inverse in zip(ends, (at_wrist, at_wrist + slope), strict=True)
    )
    unseen = np.full(3, np.nan)
    is_hand_sized = _HAND[0] <= np.linalg.norm(tip - wrist) <= _HAND[1]
    return Joints(unseen, unseen, wrist, tip) if is_hand_sized else None


def _front(pixel: Point | Array, radius: Array, view: DepthView) -> float:
    depths = view.depths_around(pixel, radius)
    return float(np.percentile(depths, _FRONT_PERCENTILE)) if len(depths) else np.nan
