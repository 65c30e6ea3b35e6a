"""People and common things as rulers for the depth's scale, and a person as a plumb line."""

from contextlib import suppress

import numpy as np

from cape_model.core.depth import DepthView
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.gesture.aiming import unit
from cape_model.gesture.ray import body_point
from cape_model.space.locating import locate

# Metres from the eye. In 1,215 captured points of nine adults the elbow is at most 0.58 from the
# head, and the fingertip 0.89. A child of two reaches about half as far.
_MOST_TO_ELBOW, _LEAST_REACH, _MOST_REACH = 0.68, 0.26, 1.05

# These are set, not fitted, with the scenes and the bag of `cape bench depth` in view.
_SHORT_REACH, _LONG_REACH = 0.33, 0.86  # Beyond these a person is rare, and the things decide.
_RARE = 1.9  # The factor by which a thing's range of sizes then narrows.
_CHEST = 0.7  # Below the eye, in distances from the eye to the elbow.
_SURE = 0.9  # The detector's score from which a box is taken for what it is called.
# Metres along a box's longer side: about a third of a usual one, and over twice as much.
# Of furniture, little may show.
_SIZES = {
    "apple": (0.03, 0.25), "banana": (0.06, 0.5), "book": (0.06, 0.8), "bottle": (0.05, 0.6),
    "bowl": (0.06, 0.55), "cell phone": (0.04, 0.35), "chair": (0.0, 2.2), "couch": (0.0, 5.0),
    "cup": (0.035, 0.3), "keyboard": (0.12, 0.9), "laptop": (0.12, 0.8), "mouse": (0.03, 0.25),
    "orange": (0.03, 0.25), "remote": (0.05, 0.4), "wine glass": (0.06, 0.5),
}  # fmt: skip
_CAUSES = "the depth's unit (millimetres, or space.depth_unit) or the calibration's scale is wrong"


class WrongScale(CapeError):
    """The depth and the calibration give something a size that it cannot have."""


def check_person(gesture: Gesture, view: DepthView) -> float | None:
    """Return the person's reach in metres, if the depth shows it, or raise `WrongScale`."""
    if not gesture.has_face:
        return None
    pixels = [gesture.eye, gesture.elbow or gesture.wrist, gesture.wrist, gesture.fingertip]
    joints = np.array([body_point(pixel, gesture, view) for pixel in pixels])
    if np.isfinite(joints[:, 2]).sum() < 2:
        return None
    # A joint's depth may be that of what lies behind it. So the arm is no shorter than it looks
    # at the nearer joints' depth, and no longer than it measures.
    depth = np.nanpercentile(joints[:, 2], 50, method="lower")
    flat = view.intrinsics.unproject(pixels, depth, view.image_size)
    _, to_elbow, _, to_fingertip = np.linalg.norm(flat - flat[0], axis=1)
    if gesture.elbow and to_elbow > _MOST_TO_ELBOW:
        raise WrongScale(f"the person measures {to_elbow:.2f} m from eye to elbow: {_CAUSES}")
    joints = np.where(np.isnan(joints), flat, joints)
    longest = np.linalg.norm(joints - joints[0], axis=1).max()
    if to_fingertip > _MOST_REACH or (longest < _LEAST_REACH and not gesture.is_showing):
        raise WrongScale(f"the person measures {longest:.2f} m from eye to hand: {_CAUSES}")
    return float(max(to_fingertip, min(longest, _LONG_REACH)))


def is_a_usual_person(gesture: Gesture | None, view: DepthView) -> bool:
    """Say whether the person bears the scale out, so that no thing is needed as a ruler."""
    with suppress(WrongScale):
        reach = check_person(gesture, view) if gesture else None
        return _SHORT_REACH <= (reach or 0) <= _LONG_REACH
    return False


def check_things(objects: Objects, view: DepthView, reach: float | None = None) -> None:
    """Raise `WrongScale` if most of the things of a known size are far too large, or too small.

    A person of usual `reach` outweighs them, as they may be toys or pictures.
    """
    if reach and _SHORT_REACH <= reach <= _LONG_REACH:
        return
    is_known = np.array([label in _SIZES for label in objects.labels], dtype=bool)
    things = locate(objects[is_known & (objects.column("objectness") >= _SURE)], view)
    assert things.sizes is not None
    lengths = things.sizes[:, :2].max(axis=1)
    least, most = np.reshape([_SIZES[label] for label in things.labels], (-1, 2)).T
    if reach:
        least, most = (least * _RARE, np.inf) if reach < _SHORT_REACH else (0, most / _RARE)
    is_whole = ((things.xyxy[:, :2] > 2) & (things.xyxy[:, 2:] + 2 < view.image_size)).all(axis=1)
    for is_off in (is_whole & (lengths < least), lengths > most):
        if is_off.sum() > np.isfinite(lengths).sum() / 2:
            row = is_off.argmax()
            raise WrongScale(f"the {things.labels[row]} measures {lengths[row]:.2f} m: {_CAUSES}")


def plumb_line(gesture: Gesture, view: DepthView) -> Array | None:
    """Return the direction from the chest to the eye of someone who is upright in the picture."""
    if not gesture.has_face:
        return None
    drop = _CHEST * np.linalg.norm(np.subtract(gesture.elbow or gesture.wrist, gesture.eye))
    chest = gesture.eye[0], gesture.eye[1] + float(drop)
    line = body_point(gesture.eye, gesture, view) - body_point(chest, gesture, view)
    return unit(line) if np.isfinite(line).all() else None
