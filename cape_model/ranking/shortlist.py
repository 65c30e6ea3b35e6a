"""Which of a proposer's objects are weighed at all."""

import numpy as np

from cape_model.core.geometry import angle_between, box_centres, one_box_an_object
from cape_model.core.keypoints import LINES, Gesture
from cape_model.core.objects import Objects

LENGTH = 32
"""Set, not fitted. The pair was fitted on lists of up to this length."""
FOR_AN_OWN_NAME = 64
"""With no noun and no point to go by, a fifth of things are not among the surest `LENGTH`."""
_CONE = 20.0  # Degrees to either side of a line that count as along it. Set, not fitted.
# OWL-ViT scores a rare noun far below any common thing, so each of these has its own turns.
_BY_THE_WORDS = {"open_noun", "open_looks"}
_BESIDE_A_POINT = 2  # They get every second turn if someone points. Set, not fitted.


def shortlist(objects: Objects, gesture: Gesture | None, length: int = LENGTH) -> Objects:
    """Take in turn the surest objects along the point, anywhere, and for each of the words."""
    objects = objects[np.argsort(-objects.sureness, kind="stable")]
    objects = objects[one_box_an_object(objects.xyxy)]
    turn = np.arange(len(objects))
    if gesture:
        is_along = _is_along(objects, gesture)
        turn[is_along] = np.arange(is_along.sum())
    for name in objects.columns.keys() & _BY_THE_WORDS:
        places = np.argsort(np.argsort(-objects.columns[name], kind="stable"))
        turn = np.minimum(turn, places * (_BESIDE_A_POINT if gesture else 1))
    return objects[np.sort(np.argsort(turn, kind="stable")[:length])]


def _is_along(objects: Objects, gesture: Gesture) -> np.ndarray:
    centres = box_centres(objects.xyxy)
    angles = [
        angle_between(centres - origin, np.subtract(gesture.fingertip, origin))
        for origin in map(gesture.origin, LINES)
    ]
    return np.less(angles, _CONE).any(axis=0)
