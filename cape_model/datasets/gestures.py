"""Gestures apart from their photos, to be moved onto other objects."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Box, Size
from cape_model.core.keypoints import Gesture
from cape_model.datasets.manifest import Labelled, read_rows
from cape_model.datasets.yourefit import read_yourefit

FITTED = Path(__file__).with_name("gesture_shapes.json")
_MIN_REACH = 0.1  # Of the image's short side.


class GestureRow(Labelled):
    """A row that needs no image."""

    split: str = "train"
    scene: str = ""


def read_gestures(path: Path, split: str) -> Sequence[Labelled]:
    """Read one split's rows that have a box and all keypoints, from a file or a YouRefIt folder."""
    rows: Sequence[Labelled]
    if path.is_dir():
        rows = read_yourefit(path, split)[0]
    else:
        listed = read_rows(path, GestureRow)
        has_splits = any("split" in row.model_fields_set for row in listed)
        rows = [row for row in listed if row.split == split or not has_splits]
    if not (whole := [row for row in rows if row.box and row.elbow and row.gesture]):
        raise CapeError(f"{path}: no {split} row has a box, eye, elbow, wrist and fingertip")
    return whole


def shape_of(gesture: Gesture, box: Box) -> Array:
    """Describe a gesture and its referent in eight numbers that ignore place, size and side."""
    assert gesture.elbow
    eye = complex(*gesture.eye)
    points = np.array(
        [complex(*p) - eye for p in (gesture.fingertip, gesture.elbow, gesture.wrist, box.centre)]
    )
    tip, elbow, wrist, referent = points if points[0].real >= 0 else -points.conjugate()
    elbow, wrist, referent = elbow / tip, wrist / tip, referent / tip
    size = math.sqrt(box.area) / abs(tip)
    arm = [elbow.real, elbow.imag, wrist.real, wrist.imag]
    return np.array([np.angle(tip), *arm, np.angle(referent), np.log(abs(referent)), np.log(size)])


def place(shape: Array, box: Box, image_size: Size, *, mirror: bool) -> Gesture | None:
    """Scale and move a shape so that `box` is its referent. None if it leaves the image."""
    reach = math.sqrt(box.area) / math.exp(shape[7])
    relative = np.array([0, complex(*shape[1:3]), complex(*shape[3:5]), 1])
    points = (relative - np.exp(complex(shape[6], shape[5]))) * reach * np.exp(1j * shape[0])
    points = (-points.conjugate() if mirror else points) + complex(*box.centre)
    xy = np.stack([points.real, points.imag], axis=1).round(1)
    if reach < _MIN_REACH * min(image_size) or (xy < 0).any() or (xy > image_size).any():
        return None
    eye, elbow, wrist, fingertip = map(tuple, xy.tolist())
    return Gesture(eye=eye, elbow=elbow, wrist=wrist, fingertip=fingertip)


def jittered(gesture: Gesture, amount: float, random: np.random.Generator) -> Gesture:
    """Add a pose model's noise to the keypoints. `amount` is in eye-to-fingertip lengths."""
    spread = amount * gesture.reach
    return gesture.mapped(lambda x, y: (random.normal(x, spread), random.normal(y, spread)))


def real_shapes(path: Path, split: str) -> Array:
    """Return the shapes of the gestures in a file."""
    rows = read_gestures(path, split)
    return np.array([shape_of(r.gesture, r.true_box) for r in rows if r.gesture and r.true_box])


def fitted_shapes(random: np.random.Generator) -> Array:
    """Draw shapes from the shipped mixture, which was fitted to YouRefIt's training gestures."""
    return np.concatenate(
        [
            part["mean"] + random.normal(size=(part["count"], 8)) @ np.transpose(part["cholesky"])
            for part in json.loads(FITTED.read_text())["mixture"]
        ]
    )
