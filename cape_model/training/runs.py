"""Keeps a run from going on in, or writing over, the folder of another."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from cape_model.config import settings
from cape_model.core.errors import CapeError
from cape_model.core.files import write_atomically
from cape_model.core.outputs import UNFINISHED
from cape_model.datasets.audit import Problem
from cape_model.runtime import checkpoint

_WRITTEN_BY_A_RUN = (
    "model.safetensors",
    "frozen.safetensors",
    "training_state.safetensors",
    "tokenizer.json",
    "thresholds.json",
    "data_problems.txt",
    "[hw]2f/*",
)
_FREE_TO_CHANGE = (
    "max_steps",
    "epochs",
    "workers",
    "precision",
    "checkpoint_every",
    "validate_every",
)


def identify(recipe: BaseModel, data: Any) -> dict[str, Any]:
    """Describe a run by its recipe and a digest of its data."""
    digest = hashlib.sha256(json.dumps(data, default=str).encode()).hexdigest()
    return {"data": digest, **{name: value for name, value, _ in settings(recipe)}}


def check_folder(run: Path, kind: str, identity: dict[str, Any]) -> bool:
    """Return whether the run is new. Raises if the folder holds another run, or another's model."""
    if not (run / checkpoint.DESCRIPTION).exists():
        _claim(run)
        return True
    stored = checkpoint.read_description(run, kind).get("training", {})
    for name, value in identity.items():
        is_free = name.removeprefix("schedule.") in _FREE_TO_CHANGE
        if stored.get(name, value) != value and not is_free:
            change = "other data" if name == "data" else f"{name} {stored[name]}, not {value}"
            raise CapeError(f"{run}: holds a run with {change}; choose another --output")
    return False


def _claim(run: Path) -> None:
    """Mark a new run's folder, so that what a failed start leaves in it is known to be ours."""
    if run.exists() and not run.is_dir():
        raise CapeError(f"{run}: is a file; choose another --output")
    if not (run / UNFINISHED).exists():
        for pattern in _WRITTEN_BY_A_RUN:
            if taken := next(run.glob(pattern), None):
                raise CapeError(f"{taken}: is not of a run of ours; choose another --output")
    write_atomically(run / UNFINISHED, b"")


def write_problems(run: Path, problems: Sequence[Problem]) -> None:
    """Name each row of the data that has a problem, if any has."""
    if problems:
        lines = "".join(f"{problem}\n" for problem in problems)
        write_atomically(run / "data_problems.txt", lines.encode(errors="replace"))


def check_resumable(folder: Path) -> None:
    """Refuse weights that came without their training state, rather than train over them."""
    published = (folder / checkpoint.WEIGHTS).exists() and not any(folder.glob("*tfevents*"))
    if published and not (folder / checkpoint.TRAINING_STATE).exists():
        raise CapeError(f"{folder}: holds weights but no training state; choose another --output")
