"""Which of a proposer's objects are weighed at all."""

import numpy as np

from cape_model.core.geometry import angle_between, box_centres, one_box_an_object
from cape_model.core.keypoints import LINES, Gesture
from cape_model.core.objects import Objects

LENGTH = 32
FOR_AN_OWN_NAME = 64
"""With no noun and no point to go by, a fifth of things are not among the surest `LENGTH`."""
_CONE = 20.0  # Degrees to either side of a line.


def shortlist(objects: Objects, gesture: Gesture | None, length: int = LENGTH) -> Objects:
    """Take in turn the surest objects along the point, and the surest anywhere."""
    objects = objects[np.argsort(-objects.sureness, kind="stable")]
    objects = objects[one_box_an_object(objects.xyxy)]
    turn = np.arange(len(objects), dtype=float)
    if gesture:
        centres, is_along = box_centres(objects.xyxy), turn < 0
        for origin in map(gesture.origin, LINES):
            aim = np.subtract(gesture.fingertip, origin)
            is_along |= angle_between(centres - origin, aim) < _CONE
        turn[is_along] = np.arange(is_along.sum())
    return objects[np.sort(np.argsort(turn, kind="stable")[:length])]
