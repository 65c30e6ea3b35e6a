"""YouRefIt as it is distributed, with Touch-Line's keypoint files beside it."""

import csv
import pickle
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from cape_model.core.errors import CapeError, describe_invalid, first_line
from cape_model.core.text_files import read_json, read_text
from cape_model.datasets.audit import Problem
from cape_model.datasets.manifest import Reference

_HARMLESS = {
    ("_codecs", "encode"),
    ("collections", "OrderedDict"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy.core.multiarray", "_reconstruct"),
    ("numpy.core.multiarray", "scalar"),
}


class _DataUnpickler(pickle.Unpickler):
    """Builds plain values and NumPy arrays, and nothing that could run code."""

    def find_class(self, module: str, name: str) -> Any:
        module = module.replace("numpy._core", "numpy.core")
        if (module, name) not in _HARMLESS:
            raise pickle.UnpicklingError(f"it would call {module}.{name}")
        return super().find_class(module, name)


def read_yourefit(folder: Path, split: str) -> tuple[list[Reference], list[Problem]]:
    """Read the `train` or the `test` split. The public `val_id.txt` is a copy of the test list."""
    if not (ids := folder / f"{split}_id.txt").is_file():
        raise CapeError(f"{folder}: not a YouRefIt folder: it has no {ids.name}")
    keypoints = _keypoints(folder)
    references, problems = [], []
    for name in read_text(ids).split():
        try:
            with (folder / "pickle" / f"{name}.p").open("rb") as file:
                labels = _DataUnpickler(file, encoding="latin1").load()
            row = {
                "where": name,
                "image": folder / "images" / f"{name}.jpg",
                "sentence": labels["anno_sentence"],
                "target": labels.get("anno_target"),
                "box": np.asarray(labels["bbox"]).tolist(),
                "group": "_".join(name.split("_")[:3]),
            }
            references.append(Reference.model_validate(row | keypoints.get(name, {})))
        except ValidationError as error:
            problems.append(
                Problem("bad annotation (left out)", f"{name} ({describe_invalid(error)})")
            )
        except Exception as error:  # A damaged pickle can raise nearly anything.
            problems.append(
                Problem("unreadable pickle (left out)", f"{name} ({first_line(error)})")
            )
    return references, problems


def _keypoints(folder: Path) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    path = folder / "arms.json"
    try:
        for name, (elbow, wrist) in (read_json(path) if path.exists() else {}).items():
            found[name] = {"elbow": elbow, "wrist": wrist}
        for path in sorted(folder.glob("eye_to_fingertip/*.csv")):
            for row in csv.DictReader(read_text(path).splitlines()):
                points = {key: (row[f"{key}_x"], row[f"{key}_y"]) for key in ("eye", "fingertip")}
                found.setdefault(row["name"], {}).update(points)
    except (ValueError, KeyError, TypeError, AttributeError, csv.Error) as error:
        raise CapeError(f"{path}: not as Touch-Line publishes it: {first_line(error)}") from error
    return found
