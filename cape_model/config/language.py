"""The settings of how sentences are understood."""

from typing import Annotated, Any

from pydantic import BeforeValidator


def _joined(names: Any) -> Any:
    return ", ".join(map(str, names)) if isinstance(names, list | tuple) else names


Names = Annotated[str, BeforeValidator(_joined)]
"""Separated by commas, as a launch argument gives them. A YAML list means the same."""
