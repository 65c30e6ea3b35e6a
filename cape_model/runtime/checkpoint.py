"""A checkpoint: a folder with a versioned `cape.json` and safetensors files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
from huggingface_hub import snapshot_download
from torch import Tensor

from cape_model.core.errors import CapeError, first_line
from cape_model.core.files import write_atomically
from cape_model.core.outputs import UNFINISHED
from cape_model.core.text_files import read_json
from cape_model.runtime.hub import model_source

FORMAT_VERSION = 1
DESCRIPTION = "cape.json"
WEIGHTS = "model.safetensors"
TRAINING_STATE = "training_state.safetensors"
"""Needed only to resume; a published checkpoint can leave it out."""


class OtherKindError(CapeError):
    """A checkpoint is whole, but is of another kind of model."""


def locate(name: str) -> Path:
    """Return the folder of a checkpoint, which is downloaded if `name` is a hub id."""
    try:
        if (folder := Path(model_source(name))).is_dir():
            return folder
        skipped = [f"*{TRAINING_STATE}", "*tfevents*"]
        return Path(snapshot_download(name, ignore_patterns=skipped))
    except Exception as error:  # The hub has many errors, and several for a name that is no id.
        cause = f"no such folder, and not on the hub ({first_line(error)})"
        raise CapeError(f"checkpoint {name}: {cause}") from error


def write_description(folder: Path, kind: str, content: Mapping[str, Any]) -> None:
    """Write `cape.json`."""
    description = {"format_version": FORMAT_VERSION, "kind": kind, **content}
    write_atomically(folder / DESCRIPTION, json.dumps(description, indent=2).encode())
    (folder / UNFINISHED).unlink(missing_ok=True)


def read_description(folder: Path, kind: str) -> dict[str, Any]:
    """Read `cape.json`, and refuse a checkpoint of another kind or a newer format."""
    path = folder / DESCRIPTION
    if not path.exists():
        raise CapeError(f"{folder}: not a training run's folder: no {DESCRIPTION}")
    try:
        description = read_json(path)
        version, found = int(description["format_version"]), description["kind"]
    except CapeError as error:
        raise CapeError(f"{path}: damaged{str(error).removeprefix(str(path))}") from error
    except (ValueError, KeyError, TypeError, OverflowError) as error:
        raise CapeError(f"{path}: damaged: {first_line(error)}") from error
    if version > FORMAT_VERSION:
        raise CapeError(f"{path}: format {version} needs a newer release of cape_ros")
    if found != kind:
        raise OtherKindError(f"{folder}: holds a '{found}' model, where a '{kind}' model is needed")
    return description


def write_tensors(path: Path, tensors: Mapping[str, Tensor]) -> None:
    """Write a safetensors file, whole or not at all."""
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, safetensors.torch.save(on_cpu))


def read_tensors(path: Path) -> dict[str, Tensor]:
    """Read a safetensors file."""
    try:
        return safetensors.torch.load_file(path)
    except (OSError, safetensors.SafetensorError) as error:
        raise CapeError(f"{path}: missing or damaged: {first_line(error)}") from error
