"""`cape train` for the shipped pair."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cape_model.core.errors import CapeError
from cape_model.core.files import write_together
from cape_model.core.outputs import UNFINISHED
from cape_model.models.pair.store import KIND, FittedPair, save_pair
from cape_model.runtime.base import Runtime
from cape_model.training import runs
from cape_model.training.pair.recipe import PairRecipe

Make = Callable[[PairRecipe, Path, Runtime], tuple[FittedPair, dict[str, Any]]]
"""Returns a pair, and what it was fitted on."""


def train_pair(make: Make, recipe: PairRecipe, data: Path, output: Path, runtime: Runtime) -> None:
    """Make or tune a pair, and save it as a run."""
    identity = runs.identify(recipe, data.name)
    start = recipe.tuning.start_from
    if start and Path(start).expanduser().resolve() == output.resolve():
        raise CapeError(f"{output}: is the run to start from; choose another --output")
    runs.check_folder(output, KIND, identity)
    pair, provenance = make(recipe, data, runtime)
    with tempfile.TemporaryDirectory() as scratch:  # New weights must not meet an old `cape.json`.
        save_pair(Path(scratch), pair, {**provenance, "training": identity})
        write_together({output / file.name: file.read_bytes() for file in Path(scratch).iterdir()})
    (output / UNFINISHED).unlink(missing_ok=True)
