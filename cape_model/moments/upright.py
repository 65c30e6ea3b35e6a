"""Which way up the camera's images are."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from cape_model.config import Settings
from cape_model.core.geometry import angle_between
from cape_model.core.turns import SIDES
from cape_model.gesture.body import HIP, SHOULDER
from cape_model.gesture.landmarks import Landmarker
from cape_model.moments.poses import CameraPoses
from cape_model.recording.camera import Frame

_SIDE_DIRECTIONS = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])  # In the order of `SIDES`.

# These are set, not fitted.
# The share of "up" by which a side must beat the present one. A camera that looks straight down,
# or is rolled by half a quarter, then keeps its side.
_CLEAR_LEAD = 0.25
_LOOKS_AT_THE_CEILING = 0.8  # The share of "up" along the view. So says a frame with x forward.
_UPRIGHT_DEGREES = 45.0  # Half a quarter turn: a trunk that leans more is nearer another side.
# The seconds between two checks of TF against the people, and the lead of votes that settles it.
_VOTE_SECONDS, _ENOUGH_VOTES = 0.5, 3


class Uprighter:
    """Goes by the setting, or else by TF, unless the people in the picture say that TF is wrong."""

    def __init__(self, settings: Settings, poses: CameraPoses) -> None:
        self._settings, self._poses, self._by_tf = settings, poses, 0
        self._votes, self._voted_at = Counter[int](), -math.inf

    def turned(self, frame: Frame, time: float, landmarker: Landmarker) -> Frame:
        """Return the frame with the turn that makes it upright."""
        if (side := self._settings().space.image_up) != "auto":
            return replace(frame, quarters=SIDES.index(side))
        if (up := self._poses.up_in(frame, latest=True)) and up[2] < _LOOKS_AT_THE_CEILING:
            heights = _SIDE_DIRECTIONS @ up[:2]
            if heights.max() > heights[self._by_tf] + _CLEAR_LEAD:
                self._by_tf = int(heights.argmax())
        if not (quarters := self._by_tf):
            return frame
        turned = replace(frame, quarters=quarters)
        if self._votes[quarters] < _ENOUGH_VOTES and abs(time - self._voted_at) >= _VOTE_SECONDS:
            lead = _upright_person(turned, landmarker) - _upright_person(frame, landmarker)
            self._votes[quarters] = max(self._votes[quarters] + int(np.sign(lead)), -_ENOUGH_VOTES)
            self._voted_at = time
        return turned if self._votes[quarters] >= 0 else frame


def _upright_person(frame: Frame, landmarker: Landmarker) -> float:
    """Return how clearly somebody is seen upright, from 0 to 1."""
    for body in landmarker.bodies(frame.pixels(), 1):
        trunk = body.middle(SHOULDER) - body.middle(HIP)
        if angle_between(trunk, (0, -1)) <= _UPRIGHT_DEGREES:
            return float(body.visibility.mean())
    return 0.0
