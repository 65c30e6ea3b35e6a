"""The arms in the photos, with their labels."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from cape_model.core.geometry import Array, Box, angle_between
from cape_model.core.images import Pixels, shrink, size_of
from cape_model.core.keypoints import SIDES
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene
from cape_model.gesture.arms import visible_arms
from cape_model.gesture.body import ELBOW, EYE, HIP, KNUCKLE, WRIST, Body, Hand
from cape_model.gesture.landmarks import Landmarker
from cape_model.lab.gesture.people import Shot, Source

# Whether a view is mirrored, by how many degrees it is turned, and its scale.
_View = tuple[bool, float, float]
_PLAIN: list[_View] = [(False, 0, 1), (True, 0, 1)]
_WARPED: list[_View] = [(False, 7, 0.8), (True, -7, 0.55), (False, -5, 0.45), (True, 5, 0.7)]
_VIEWS: dict[Source, list[_View]] = {
    "pointing": _PLAIN + _WARPED,
    "videos": [_PLAIN[0], _WARPED[1]],
    "gestures": _PLAIN,
    "coco": _PLAIN,
}

# These are set, and with COCO's boxes they label who holds a thing out.
_AT_THE_HAND, _LARGEST_HELD = 0.06, 0.9  # Arm lengths.
_LIFTED, _CLEAR_OF_THE_BODY = 60.0, 0.28  # Degrees from hanging down, and metres.


@dataclass(frozen=True)
class RealArm:
    """An arm in a picture: the one in the even rows of its body."""

    source: Source
    room: str
    picture: tuple[str, int]
    """The shot's name, and the number of its view."""
    points: bool
    holds: bool
    is_at_rest: bool
    body: Body
    hand: Hand | None

    @property
    def shows(self) -> bool:
        """It holds a thing, and holds it out."""
        return self.holds and is_held_out(self.body)


def drawn_shots() -> list[Shot]:
    """The built-in scene, which the demo relies on."""
    pointing = [partial(draw_scene, bottle) for bottle in range(len(BOTTLES))]
    resting = Shot("videos", "drawn", "at rest", partial(draw_scene, 0, 0))
    return [resting, *(Shot("videos", "drawn", "pointing", draw, "left") for draw in pointing)]


def real_arms(shots: Iterable[Shot], landmarker: Landmarker) -> Iterator[RealArm]:
    """Outside COCO only the most prominent person has a label."""
    for shot in shots:
        original = shot.pixels()
        for number, view in enumerate(_VIEWS[shot.source]):
            image, move = _viewed(original, view)
            bodies = landmarker.bodies(image, 3 if shot.source == "coco" else 1)
            pointing = None
            if isinstance(shot.arm, str):
                pointing = SIDES[SIDES.index(shot.arm) ^ view[0]]
            elif shot.arm and bodies:
                gaps = [math.dist(w, move @ (*shot.arm, 1)) for w in bodies[0].pixels[WRIST:][:2]]
                pointing = SIDES[int(np.argmin(gaps))]
            for side, body in visible_arms(bodies):
                yield RealArm(
                    source=shot.source,
                    room=shot.room,
                    picture=(shot.name, number),
                    points=side == pointing,
                    holds=bool(held_things(body, [_moved(box, move) for box in shot.things])),
                    is_at_rest=shot.is_at_rest,
                    body=body,
                    hand=landmarker.hand(image, body),
                )


def held_things(body: Body, things: Iterable[Box]) -> list[Box]:
    """Return those at the knuckles of the arm in the even rows, and of a size to be held."""
    knuckle, length = body.pixels[KNUCKLE], body.arm_length
    return [
        box
        for box in things
        if math.dist(knuckle, knuckle.clip(box[:2], box[2:])) <= _AT_THE_HAND * length
        and math.dist(box[:2], box[2:]) <= _LARGEST_HELD * length
    ]


def is_held_out(body: Body) -> bool:
    """Say whether the even forearm is lifted, with the hand clear of the face and the lap."""
    wrist = body.metres[WRIST]
    nearest = np.linalg.norm(body.metres[[EYE, EYE + 1, HIP, HIP + 1]] - wrist, axis=1).min()
    lifted = angle_between(wrist - body.metres[ELBOW], (0, 1, 0))
    return bool(lifted >= _LIFTED and nearest >= _CLEAR_OF_THE_BODY)


def _moved(box: Box, move: Array) -> Box:
    corners = np.c_[np.reshape(box, (2, 2)), [1, 1]] @ move.T
    return Box(*corners.min(axis=0), *corners.max(axis=0))


def _viewed(image: Pixels, view: _View) -> tuple[Pixels, Array]:
    """Return the view, and the (2, 3) matrix that takes a pixel there."""
    mirror, degrees, scale = view
    move = np.array([[-1, 0, image.shape[1]], [0, 1, 0], [0, 0, 1]]) if mirror else np.eye(3)
    image = image[:, ::-1] if mirror else image
    if not degrees:
        return image, move[:2]
    small = shrink(image, round(scale * min(max(image.shape), 1280)))
    width, height = size_of(small)
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    turned = cv2.warpAffine(small, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return turned, turn @ np.diag([width / image.shape[1]] * 2 + [1]) @ move
