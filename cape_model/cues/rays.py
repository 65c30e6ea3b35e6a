"""How well each box lies on each pointing line.

The paper's ray is 25 pixels wide all along, which a network can learn to read loosely. Used as a
weight it would be too strict: people miss by an angle, so by more pixels the farther they point.
Here the weight falls with the angle, and slowly, so that the words can still overrule a bad aim.
The numbers were chosen on the training scenes of YouRefIt (Chen et al. 2021; keypoints by Li et
al. 2023), where the median miss is 3.5 degrees from the eye and 12.7 from the wrist.
"""

import itertools
import math

import numpy as np

from cape_model.core.geometry import Array, angle_between
from cape_model.core.keypoints import LINES, Gesture, Line

_SPREAD_DEGREES = {Line.H2F: 5.0, Line.W2F: 12.0}
_HALF_WEIGHT_DISTANCE = 3.0  # From the fingertip, in eye-to-fingertip lengths.
_KEYPOINT_NOISE = 0.08  # In the same unit.
_GRID = np.array(list(itertools.product((1 / 6, 1 / 2, 5 / 6), repeat=2)))


def ray_scores(gesture: Gesture, boxes_xyxy: Array) -> dict[Line, Array]:
    """Score each box from 0 to 1 for each line.

    A box gets the mean over nine points in it, so a table does not win for being hard to miss.
    """
    low, high = boxes_xyxy[:, None, :2], boxes_xyxy[:, None, 2:]
    points = low + _GRID * (high - low)
    tip = np.array(gesture.fingertip)
    reach = gesture.reach

    on_line = {}
    for line in LINES:
        origin = np.array(gesture.origin(line))
        # A hand that points at the camera is a few pixels long, and its direction mostly noise.
        blur = math.degrees(
            math.atan2(_KEYPOINT_NOISE * reach, float(np.linalg.norm(tip - origin)))
        )
        miss = angle_between(points - origin, tip - origin) / math.hypot(
            _SPREAD_DEGREES[line], blur
        )
        on_line[line] = (1 + miss**2 / 3) ** -2  # Student's t with three degrees of freedom.

    from_tip = (points - tip) / reach
    beyond_tip = 0.5 + 0.5 * np.tanh(10 * from_tip @ (tip - gesture.eye) / reach + 1)
    near = 1 / (1 + (from_tip**2).sum(axis=-1) / _HALF_WEIGHT_DISTANCE**2)
    return {line: (on_line[line] * beyond_tip * near).mean(axis=1) for line in LINES}
