"""Real photos of pointers, cut down to what a camera close to the person would show."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels, read_image, shrink, size_of
from cape_model.core.keypoints import Gesture
from cape_model.datasets.manifest import Reference

Cut = Literal["hand", "hand_and_thing", "upper_body"]
CUTS: tuple[Cut, ...] = ("hand", "hand_and_thing", "upper_body")

_MARGIN = 0.4  # Eye-to-fingertip lengths around what must show: about a forearm.
_CHIN = 0.3  # The same lengths below the eye, from where no face shows.
_LONGEST = 1280  # Pixels, as of a robot's camera.


@dataclass(frozen=True)
class CloseUp:
    """A part of a photo, with the labels moved along."""

    cut: Cut
    whole: Reference
    image: Pixels
    gesture: Gesture
    box: Box | None
    """None if the referent's middle is cut off."""


def close_ups(references: Sequence[Reference]) -> Iterator[CloseUp]:
    """Cut each photo that has labelled keypoints in each way."""
    for reference in references:
        if reference.gesture and reference.true_box:
            photo = read_image(reference.image)
            for cut in CUTS:
                yield _close_up(cut, reference, photo, reference.gesture, reference.true_box)


def _close_up(cut: Cut, whole: Reference, photo: Pixels, gesture: Gesture, box: Box) -> CloseUp:
    corners = _window(cut, gesture, box).clip(0, size_of(photo))
    (left, top), (right, bottom) = corners.round().astype(int).tolist()
    image = shrink(np.ascontiguousarray(photo[top:bottom, left:right]), _LONGEST)
    scale = image.shape[1] / (right - left)
    moved = gesture.mapped(lambda x, y: ((x - left) * scale, (y - top) * scale))
    edges = (np.reshape(box, (2, 2)).clip(*corners) - (left, top)) * scale
    shows_it = left < box.centre[0] < right and top < box.centre[1] < bottom
    return CloseUp(cut, whole, image, moved, Box(*edges.ravel().tolist()) if shows_it else None)


def _window(cut: Cut, gesture: Gesture, box: Box) -> Array:
    """Return the upper left and the lower right corner."""
    beside = {"hand": [], "hand_and_thing": [box[:2], box[2:]], "upper_body": [gesture.eye]}[cut]
    shown = np.array([gesture.wrist, gesture.fingertip, *beside])
    margin = max(_MARGIN * gesture.reach, math.dist(gesture.wrist, gesture.fingertip))
    corners = np.array([shown.min(axis=0) - margin, shown.max(axis=0) + margin])
    if cut != "upper_body":
        chin = gesture.eye[1] + _CHIN * gesture.reach
        corners[0, 1] = max(corners[0, 1], min(chin, shown[:, 1].min() - margin / 3))
    return corners
