"""`cape train` for the shipped pair."""

import tempfile
from pathlib import Path

from cape_model.core.errors import CapeError
from cape_model.core.files import write_together
from cape_model.core.outputs import UNFINISHED
from cape_model.models.pair.store import KIND, save_pair
from cape_model.runtime.base import Runtime
from cape_model.training import runs
from cape_model.training.pair.recipe import PairRecipe
from cape_model.training.pair.run import make_pair
from cape_model.training.pair.tuning import tune_pair


def train_pair(recipe: PairRecipe, data: Path, output: Path, runtime: Runtime) -> None:
    """Make the pair from a folder of the public data, or tune it on a manifest."""
    identity = runs.identify(recipe, data.name)
    start = recipe.tuning.start_from
    if start and Path(start).expanduser().resolve() == output.resolve():
        raise CapeError(f"{output}: is the run to start from; choose another --output")
    runs.check_folder(output, KIND, identity)
    pair, provenance = (make_pair if data.is_dir() else tune_pair)(recipe, data, runtime)
    with tempfile.TemporaryDirectory() as scratch:  # New weights must not meet an old `cape.json`.
        save_pair(Path(scratch), pair, {**provenance, "training": identity})
        write_together({output / file.name: file.read_bytes() for file in Path(scratch).iterdir()})
    (output / UNFINISHED).unlink(missing_ok=True)
