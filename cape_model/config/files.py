"""Reads a configuration from YAML."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cape_model.config.names import override
from cape_model.config.root import Config
from cape_model.core.errors import CapeError
from cape_model.core.yaml_files import read_yaml


def load_config(path: str | Path | None = None) -> Config:
    """Read a YAML file. What it leaves out keeps its default, as does everything with no file."""
    if not path:
        return Config()
    try:
        return override(Config(), read_settings(Path(path)))
    except CapeError as error:
        raise CapeError(f"{path}: {error}") from error


def read_settings(path: Path) -> dict[str, Any]:
    """Return the values of a YAML file by their dotted names. An empty file has none."""
    if not isinstance(tree := read_yaml(path), dict | None):
        raise CapeError("expected 'name: value' lines, with a space after the colon")
    return dict(_dotted(tree or {}))


def _dotted(tree: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Flatten nested mappings to dotted names."""
    for key, value in tree.items():
        if key == "ros__parameters":
            raise CapeError("this is a ROS parameter file; give the settings at the top level")
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
