"""Reads a configuration from YAML."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from cape_model.config.names import override
from cape_model.config.root import Config
from cape_model.core.errors import CapeError, first_line


def load_config(path: str | Path | None = None) -> Config:
    """Read a YAML file. What it leaves out keeps its default, as does everything with no file."""
    if not path:
        return Config()
    try:
        return override(Config(), dict(dotted(read_yaml_mapping(Path(path)))))
    except CapeError as error:
        raise CapeError(f"{path}: {error}") from error


class _StrictLoader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = []
        for key, _ in node.value:
            if key.value in seen:
                raise CapeError(f"line {key.start_mark.line + 1}: '{key.value}' is given twice")
            seen.append(key.value)
        return super().construct_mapping(node, deep)


def read_yaml_mapping(path: Path) -> dict[Any, Any]:
    """Read a YAML file of `name: value` lines. An empty file is an empty mapping."""
    try:
        tree = yaml.load(path.expanduser().read_bytes(), _StrictLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise CapeError(f"line {line}: not valid YAML: {error.problem}") from error
    except (OSError, yaml.YAMLError) as error:
        raise CapeError(first_line(error)) from error
    if not isinstance(tree, dict | None):
        raise CapeError("expected 'name: value' lines")
    return tree or {}


def dotted(tree: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Flatten nested mappings to dotted names."""
    for key, value in tree.items():
        if key == "ros__parameters":
            raise CapeError("this is a ROS parameter file; give the settings at the top level")
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
