"""Recipes: the shipped ones by name, and users' YAML files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cape_model.config import override, read_settings
from cape_model.core.errors import CapeError
from cape_model.core.yaml_files import parse_yaml
from cape_model.training.dbnet.recipe import DBNetRecipe
from cape_model.training.pair.recipe import PairRecipe
from cape_model.training.paper.run import DualRecipe

Recipe = DualRecipe | DBNetRecipe | PairRecipe

_SHIPPED = Path(__file__).with_name("recipes")
_MODELS: dict[str, Recipe] = {"dbnet": DBNetRecipe(), "object_pair": PairRecipe()}


def load_recipe(name: str, changes: Sequence[str] = ()) -> Recipe:
    """Read a recipe, then apply `dotted.name=value` changes."""
    values = _values(name)
    for change in changes:
        key, equals, text = change.partition("=")
        if not equals:
            raise CapeError(f"--set {change}: expected NAME=VALUE")
        try:
            values[key.strip()] = parse_yaml(text)
        except CapeError as error:
            raise CapeError(f"--set {change}: the value is not valid YAML") from error
    try:
        return override(_MODELS.get(str(values.get("model")), DualRecipe()), values)
    except CapeError as error:
        raise CapeError(f"recipe {name}: {error}") from error


def _values(name: str, *, shipped_only: bool = False) -> dict[str, Any]:
    shipped = {path.stem: path for path in _SHIPPED.glob("*.yaml")}
    path = shipped.get(name) or Path(name).expanduser()
    if name not in shipped and (shipped_only or not path.is_file()):
        raise CapeError(f"no recipe '{name}'; the shipped ones are {', '.join(sorted(shipped))}")
    try:
        values = read_settings(path)
    except CapeError as error:
        raise CapeError(f"{path}: {error}") from error
    base = values.pop("base", None)
    return (_values(str(base), shipped_only=True) if base else {}) | values
