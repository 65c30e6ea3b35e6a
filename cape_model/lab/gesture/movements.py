"""Pointing movements from motion capture, each in its final pose."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array
from cape_model.core.text_files import read_text

_JOINTS = ("head", "shoulder", "elbow", "wrist", "fingertip", "target")


@dataclass(frozen=True)
class Movements:
    """Each joint has shape (N, 3), in metres to the person's right, down and forward."""

    participant: Array
    head: Array
    shoulder: Array
    elbow: Array
    wrist: Array
    fingertip: Array
    target: Array


def read_movements(path: Path) -> Movements:
    """Read a table whose y axis is up."""
    names = ["participant", *(f"{joint}_{axis}" for joint in _JOINTS for axis in "xyz")]
    reader = csv.DictReader(read_text(path).splitlines())
    if missing := [name for name in names if name not in (reader.fieldnames or ())]:
        raise CapeError(f"{path}: no column '{missing[0]}' in its comma-separated first line")
    try:
        table = np.array([[float(row[name]) for name in names] for row in reader])
    except (TypeError, ValueError) as error:
        raise CapeError(
            f"{path}, line {reader.line_num}: expected a number in each column"
        ) from error
    if not (len(table) and np.isfinite(table).all()):
        raise CapeError(f"{path}: expected rows of finite numbers")
    joints = table[:, 1:].reshape(len(table), -1, 3) * (1, -1, 1)
    return Movements(table[:, 0], *joints.transpose(1, 0, 2))
