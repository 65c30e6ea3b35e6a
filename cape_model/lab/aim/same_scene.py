"""The same-scene benchmark: given only the keypoints, pick a referent among its scene's others."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, pairwise_iou
from cape_model.core.keypoints import LINES, Gesture, Line
from cape_model.datasets.gestures import GestureRow
from cape_model.datasets.manifest import read_rows
from cape_model.gesture.heatmaps import ray_heat
from cape_model.lab.aim.model import aim_log_odds

_SAME_OBJECT_IOU = 0.25
_GRID = (np.arange(12) + 0.5) / 12


class Choice(NamedTuple):
    """A gesture and its candidates, of which the first is the true one."""

    gesture: Gesture
    boxes_xyxy: Array
    scene: str


def read_choices(path: Path, split: str) -> list[Choice]:
    """Make a choice of each row of a split that has keypoints."""
    rows = [row for row in read_rows(path, GestureRow) if row.box and row.split == split]
    scenes: dict[str, list[Any]] = defaultdict(list)
    for row in rows:
        scenes[row.scene].append(row.box)
    choices = []
    for row in rows:
        if row.gesture and row.scene:
            boxes: list[Any] = [row.box]
            for box in scenes[row.scene]:
                if pairwise_iou([box], boxes).max() < _SAME_OBJECT_IOU:
                    boxes.append(box)
            choices.append(Choice(row.gesture, np.array(boxes, dtype=float), row.scene))
    if not choices:
        raise CapeError(f"{path}: no row of split '{split}' has a scene, a box and keypoints")
    return choices


def accuracy(choices: Sequence[Choice], score: Callable[[Gesture, Array], Array]) -> float:
    """Return the percentage in which the true box scores strictly highest."""
    scores = (score(choice.gesture, choice.boxes_xyxy) for choice in choices)
    return 100 * float(np.mean([(found[0] > found[1:]).all() for found in scores]))


def mean_heat(gesture: Gesture, boxes_xyxy: Array, lines: Sequence[Line]) -> Array:
    """Return the mean heat of the paper's rays in each box."""
    left, top, right, bottom = boxes_xyxy.T[..., None, None]
    x, y = left + (right - left) * _GRID, top + (bottom - top) * _GRID[:, None]
    heats = [ray_heat(gesture.origin(line), gesture.fingertip, x, y) for line in lines]
    return np.sum(heats, axis=0).mean(axis=(1, 2))


def benchmark(choices: Sequence[Choice]) -> dict[str, float]:
    """Score the paper's rays, and the learned model."""
    rays = {"head": LINES[:1], "wrist": LINES[1:], "both": LINES}
    scores = {
        name: accuracy(choices, partial(mean_heat, lines=lines)) for name, lines in rays.items()
    }
    return {**scores, "learned": accuracy(choices, aim_log_odds)}
