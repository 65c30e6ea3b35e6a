"""The ways in which an arm may be about a thing, and what the camera then sees."""

from dataclasses import replace
from functools import partial

import numpy as np

from cape_model.core.geometry import Box, Size, angle_between, pairwise_iou
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.lab.pair import framing, rooms
from cape_model.lab.pair.framing import Framed
from cape_model.training.pair.aims import Aims

WAYS = {
    "at it": 0.40, "near the border": 0.11, "from another view": 0.10, "by a bare hand": 0.06,
    "touching": 0.03, "showing": 0.04, "out of the picture": 0.05, "falsely": 0.08,
    "not at all": 0.13,
}  # fmt: skip
"""With their shares, which are set. The first four follow real people's aim."""

_WINDOWS = {
    "near the border": framing.ending_early,
    "from another view": framing.further_on,
    "by a bare hand": framing.around_the_hand,
}
_CAREFUL = 0.8  # The share of people who see that a point would mislead, and step aside.
_NO_FACE = 0.25  # Of the hands that touch, show or do not point.
_REACH_BY_A_HELD_THING = 3.0  # In its side lengths.


class Pointers:
    """Puts a person into a photo in which nobody points."""

    def __init__(self, aims: Aims, random: np.random.Generator) -> None:
        self.aims, self._random = aims, random

    def about(
        self, scene: Scene, objects: Objects, box: Box, way: str, *, is_wordless: bool
    ) -> Framed | None:
        """Return a scene with a gesture, or None if none fits."""
        random, size = self._random, scene.size
        aimed = self._elsewhere(box, size, way) if way in ("falsely", "out of the picture") else box
        draw = partial(self.aims.at, aimed, size, 40, from_afar=way == "from another view")
        gesture = draw()
        is_misleading = gesture and is_wordless and _misleads(gesture, aimed, objects)
        if is_misleading and aimed is box and random.random() < _CAREFUL:
            gesture = draw()
        if not gesture:
            return None
        if way == "showing" or (way == "falsely" and random.random() < 0.1):
            gesture = self._showing(gesture, aimed)
        elif way == "touching":
            gesture = self._touching(gesture, aimed)
        if way != "from another view":
            objects = rooms.with_the_pointer(objects, gesture, random)
        may_lack_a_face = way in ("touching", "showing", "falsely", "out of the picture")
        if way == "by a bare hand" or (may_lack_a_face and random.random() < _NO_FACE):
            gesture = self._bare_hand(gesture, aimed if way == "by a bare hand" else None)
        scene = replace(scene, gesture=gesture, shows_the_arm=way != "from another view")
        if window := _WINDOWS.get(way):
            corners = window(gesture, box, np.array(size), random)
            return framing.through(corners, scene, objects, box, random)
        return Framed(scene, objects, box if aimed is box else None)

    def _elsewhere(self, box: Box, size: Size, way: str) -> Box:
        random, centre = self._random, self._random.uniform(0, 1, 2)
        if way == "out of the picture" or random.random() < 0.15:
            centre[random.integers(2)] = 0.5 + random.choice([-1, 1]) * random.uniform(0.55, 1.1)
        return Box(*np.add(box, np.tile(centre * size - box.centre, 2)))

    def _showing(self, gesture: Gesture, box: Box) -> Gesture:
        """The grip lies on the thing's lower part, half a hand from the wrist."""
        random, extent = self._random, np.subtract(box[2:], box[:2])
        reach = np.sqrt(box.area) * random.lognormal(np.log(_REACH_BY_A_HELD_THING), 0.5)
        grip = box.centre + extent * random.normal((0, 0.15), 0.25)
        held = _with_its_tip_at(gesture, grip, reach / gesture.reach)
        wrist = tuple((np.add(held.wrist, grip) / 2).tolist())
        return replace(held, wrist=wrist, is_showing=True)

    def _touching(self, gesture: Gesture, box: Box) -> Gesture:
        """The fingertip lies on the thing, on the side that the hand comes from."""
        hand, extent = np.subtract(gesture.fingertip, gesture.wrist), np.subtract(box[2:], box[:2])
        to_the_edge = hand * (extent / 2 / (np.abs(hand) + 1e-9)).min()
        tip = box.centre - to_the_edge * self._random.uniform(0.2, 1.2)
        return _with_its_tip_at(gesture, tip, 1)

    def _bare_hand(self, gesture: Gesture, aimed: Box | None) -> Gesture:
        """Who is that near aims with the finger, and the hand model sees a large hand well."""
        random, wrist, tip = self._random, complex(*gesture.wrist), complex(*gesture.fingertip)
        if aimed:
            miss = np.angle((complex(*aimed.centre) - tip) / (tip - wrist + 1e-9))
            wrist = tip - (tip - wrist) * np.exp(1j * miss * random.uniform(0, 0.8))
        return Gesture.of_hand(
            (wrist.real, wrist.imag),
            gesture.fingertip,
            elbow=gesture.elbow if random.random() < 0.25 else None,
            is_showing=gesture.is_showing,
        )


def _with_its_tip_at(gesture: Gesture, tip: np.ndarray, scale: float) -> Gesture:
    x0, y0 = gesture.fingertip
    return gesture.mapped(lambda x, y: (tip[0] + (x - x0) * scale, tip[1] + (y - y0) * scale))


def _misleads(gesture: Gesture, box: Box, objects: Objects) -> bool:
    """Say whether a nearer, plainly seen thing lies at least as well on the line of sight."""
    others = objects.xyxy[objects.is_plainly_seen & (pairwise_iou(box, objects.xyxy)[0] < 0.3)]
    offsets = np.vstack([box.centre, (others[:, :2] + others[:, 2:]) / 2]) - gesture.eye
    misses, along = angle_between(offsets, gesture.sight), offsets @ gesture.sight / gesture.reach
    return bool(((misses < misses[0] + 3) & (gesture.reach < along) & (along < along[0])).any())
