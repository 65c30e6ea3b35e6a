"""Where an arm aims. `cape fit ray` makes the numbers."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cape_model.core.geometry import Array

FITTED = Path(__file__).with_name("aiming.json")


class Aiming(NamedTuple):
    """What is added to the unit vector from the eye to the fingertip."""

    forearm: float
    """So the more an arm is bent, the further its aim leaves the line of sight."""
    drop: float
    """Downward: it makes up for the forearm, which rises above the line of sight."""
    finger: float = 0.0
    """For a target at the fingertip. It fades over one eye-to-fingertip length."""


class Joints(NamedTuple):
    """An arm's joints, each of shape (..., 2) or (..., 3), with y down."""

    eye: Array
    elbow: Array
    wrist: Array
    fingertip: Array

    def aimed_at(self, distance: Array, aiming: Aiming) -> Array:
        """Return the place that is meant, if it lies this far from the fingertip."""
        sight, forearm = self.fingertip - self.eye, self.wrist - self.elbow
        near = np.exp(-distance / np.maximum(np.linalg.norm(sight, axis=-1), 1e-9))
        direction = unit(sight) + aiming.forearm * unit(forearm)
        direction = direction + aiming.finger * near[..., None] * unit(self.fingertip - self.wrist)
        direction[..., 1] += aiming.drop
        return self.fingertip + distance[..., None] * unit(direction)


@cache
def fitted_aiming() -> Aiming:
    """Return the numbers that come with the package."""
    return Aiming(**json.loads(FITTED.read_text())["aiming"])


def unit(vectors: Array) -> Array:
    """Scale along the last axis to length one; a zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
