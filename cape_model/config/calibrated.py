"""The file that `cape calibrate` writes: a user's settings, and a comment on what holds."""

import hashlib
import textwrap
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from cape_model.config.names import settings
from cape_model.config.root import Config
from cape_model.core.files import write_atomically
from cape_model.core.output_kinds import Kind

THRESHOLD = "answer.resolved_confidence"


def write_calibrated(path: Path, config: Config, named: Collection[str], claim: str) -> None:
    """Write the threshold, the settings that are `named`, and any other that is not the default."""
    defaults = {name: value for name, value, _ in settings(Config())}
    tree: dict[str, Any] = {}
    for name, value, _ in settings(config):
        if name == THRESHOLD or name in named or value != defaults[name]:
            section, _, key = name.rpartition(".")
            (tree.setdefault(section, {}) if section else tree)[key] = value
    comment = textwrap.fill(claim, 100, initial_indent="# ", subsequent_indent="# ")
    body = f"{comment}\n{yaml.safe_dump(tree, sort_keys=False, allow_unicode=True)}".encode()
    write_atomically(path, _heading(body) + body)


def _heading(body: bytes) -> bytes:
    return f"# Written by `cape calibrate` ({hashlib.sha256(body).hexdigest()[:8]}).\n".encode()


def _is_as_written(path: Path) -> bool:
    """People edit their configuration, and a rerun must not undo that."""
    with path.open("rb") as file:
        heading = file.readline(100)
        return heading.startswith(b"# ") and heading == _heading(file.read())


CALIBRATED = Kind("an unchanged output of `cape calibrate`", _is_as_written)
