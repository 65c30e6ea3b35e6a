"""Landmarks in a stream, where most of what the models would find has not changed."""

import math
from dataclasses import replace
from typing import NamedTuple

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels
from cape_model.gesture.body import Body, Hand
from cape_model.gesture.landmarks import Landmarker
from cape_model.gesture.mediapipe_models import Models

# These are set, not fitted.
_REFRESH = 0.45  # Seconds; under the time after which the tracker gives up an unseen arm.
# Seconds between looks at a hand that shows no finger, which double while it stays in one place.
# One that has just arrived is looked at again soon, since the hand model often misses a finger.
_ARRIVED, _IDLE = 0.15, 2.0
_STILL = 0.15  # The share of its crop's radius within which a hand has stayed in place.


class _Crop(NamedTuple):
    time: float
    centre: Array
    radius: float
    hands: list[Hand]
    lasts: float


class VideoLandmarker(Landmarker):
    """Looks for one more person or hand twice a second, and ever more seldom at a hand that rests.

    Those passes would be two thirds of the work on a person who does not point. They are timed by
    the frames' stamps, so that replay skips the same ones.
    """

    def __init__(self, models: Models | None = None) -> None:
        super().__init__(models)
        self._time = self._searched = self._seen = -math.inf
        self._people = 1
        self._was_there = False
        self._lone: list[Hand] = []
        self._crops: list[_Crop] = []

    def advance(self, time: float) -> None:
        """Take the time of the next frame."""
        self._time = time
        self._crops = [crop for crop in self._crops if 0 <= time - crop.time < 2 * crop.lasts]

    def bodies(self, image: Pixels, limit: int, *, expected: bool = False) -> list[Body]:
        is_search = not self._is_fresh(self._searched)
        expected = self._was_there or self._is_fresh(self._seen)
        limit = limit if is_search else min(limit, self._people)
        found = super().bodies(image, limit, expected=expected)
        if is_search:
            self._searched, self._people = self._time, max(len(found), 1)
        self._seen, self._was_there = self._time if found else self._seen, bool(found)
        return found

    def lone_hands(self, image: Pixels, arms: list[Body]) -> list[Hand]:
        is_followed = any(hand.has_finger_out for hand in self._lone)
        if is_followed or not self._was_there or self._searched == self._time:
            self._lone = super().lone_hands(image, arms)
        return self._lone

    def _hands(self, image: Pixels, centre: Array, radius: float) -> list[Hand]:
        here = [
            crop
            for crop in self._crops
            if math.dist((*crop.centre, crop.radius), (*centre, radius)) <= _STILL * radius
        ]
        for crop in here:
            if self._time - crop.time < crop.lasts:
                return [replace(h, pixels=h.pixels + centre - crop.centre) for h in crop.hands]
        found = super()._hands(image, centre, radius)
        if not any(hand.has_finger_out for hand in found):  # A finger that is out is followed.
            lasts = max([_ARRIVED, *(2 * crop.lasts for crop in here)])
            self._crops.append(_Crop(self._time, centre, radius, found, min(lasts, _IDLE)))
        return found

    def _is_fresh(self, time: float) -> bool:
        return 0 <= self._time - time < _REFRESH
