"""The same-scene benchmark's baseline: a small network on keypoints alone, fitted on YouRefIt.

It sees only angles, and distances in units of the eye-to-fingertip length, and it is averaged with
its mirror image. So it holds at any image size and for either arm. `cape fit pointing` refits it.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from cape_model.core.geometry import Array
from cape_model.core.keypoints import Gesture

FITTED = Path(__file__).with_name("aim.json")


def aim_features(gesture: Gesture, boxes_xyxy: Array) -> Array:
    """Return (2, boxes, features): the scene as it is, and mirrored."""
    mirrored = gesture.mapped(lambda x, y: (-x, y))
    mirrored_boxes = boxes_xyxy[:, [2, 1, 0, 3]] * [-1, 1, -1, 1]
    return np.stack([_features(gesture, boxes_xyxy), _features(mirrored, mirrored_boxes)])


def _features(gesture: Gesture, boxes_xyxy: Array) -> Array:
    def place(x: Array | float, y: Array | float) -> Any:
        """As a complex number, from the fingertip, in eye-to-fingertip lengths."""
        return ((x - gesture.fingertip[0]) + 1j * (y - gesture.fingertip[1])) / gesture.reach

    eye, wrist = place(*gesture.eye), place(*gesture.wrist)
    elbow = place(*(gesture.elbow or gesture.wrist))
    low, high = place(*boxes_xyxy[:, :2].T), place(*boxes_xyxy[:, 2:].T)
    centre, half = (low + high) / 2, (high - low) / 2
    has_elbow = float(gesture.elbow is not None)

    columns: list[Array | float] = [has_elbow]
    lines = ((eye, 0, 1.0), (wrist, 0, 1.0), (elbow, 0, has_elbow), (elbow, wrist, has_elbow))
    for origin, through, known in lines:
        length = abs(through - origin)
        direction = (through - origin) / (length + 1e-3)
        offset = (centre - origin) * np.conj(direction)
        angle = np.arctan2(offset.imag, offset.real + 1e-6)
        half_width = half.real * abs(np.imag(direction)) + half.imag * abs(np.real(direction))
        miss = np.maximum(np.abs(offset.imag) - half_width, 0) / (np.abs(offset) + 0.05)
        values = [
            np.sin(angle) * 2,
            np.log(np.abs(angle) + 0.03) + 1,
            np.log(miss + 0.02) + 2,
            length,
        ]
        columns += [known * value for value in values]

    def gap(point: complex) -> Array:
        away = centre - point
        outside = np.maximum(np.abs([away.real, away.imag]) - [half.real, half.imag], 0)
        return np.log(np.hypot(*outside) + 0.05)

    columns += [np.real(eye), np.imag(eye), 3 * np.imag(wrist * np.conj(eye))]
    columns += [
        np.tanh(-2 * np.real(centre * np.conj(eye))),
        gap(0),
        np.log(np.abs(centre) + 0.05),
    ]
    columns += [np.log(np.abs(half) + 0.02) + 1.5, np.log((half.real + 0.01) / (half.imag + 0.01))]
    # Which way is down matters too: things stand on tables and floors.
    columns += [np.tanh(scale * axis) for scale in (1, 4) for axis in (centre.real, centre.imag)]
    columns += [
        2 * has_elbow * elbow.real,
        2 * has_elbow * elbow.imag,
        4 * wrist.real,
        4 * wrist.imag,
    ]
    # Nobody points at what their own body hides, and a near object is aimed at from the fingertip.
    columns += [gap(point) + 1 for point in (eye, wrist, elbow, eye + 0.7j)]
    for origin in (eye, wrist, elbow):
        turn = -2 * centre * np.conj(origin) / (np.abs(centre) + 1e-3) / (abs(origin) + 1e-3)
        columns += [turn.real, turn.imag]
    from_eye = centre - eye
    columns += map(np.tanh, (2 * low.imag, 2 * high.imag, 2 * from_eye.real, from_eye.imag))
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


@cache
def _shipped() -> list[Array]:
    return [np.array(layer) for layer in json.loads(FITTED.read_text())["layers"]]


def aim_log_odds(gesture: Gesture, boxes_xyxy: Array, layers: list[Array] | None = None) -> Array:
    """Return each box's log-odds of being the referent, against its being none of the boxes.

    A layer has a row for each unit: its weights, then its bias.
    """
    *hidden, last = layers or _shipped()
    x = aim_features(gesture, boxes_xyxy)
    for layer in hidden:
        x = x @ layer[:, :-1].T + layer[:, -1]
        x *= expit(x)
    return (x @ last[0, :-1] + last[0, -1]).mean(axis=0)
