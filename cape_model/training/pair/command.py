"""`cape train` for the shipped pair."""

from pathlib import Path

from cape_model.models.pair.store import KIND, save_pair
from cape_model.runtime.base import Runtime
from cape_model.training import runs
from cape_model.training.pair.recipe import PairRecipe
from cape_model.training.pair.run import make_pair
from cape_model.training.pair.tuning import tune_pair


def train_pair(recipe: PairRecipe, data: Path, output: Path, runtime: Runtime) -> None:
    """Make the pair from a folder of the public data, or tune it on a manifest."""
    identity = runs.identify(recipe, data.name)
    runs.check_folder(output, KIND, identity)
    output.mkdir(parents=True, exist_ok=True)
    pair, provenance = (make_pair if data.is_dir() else tune_pair)(recipe, data, runtime)
    save_pair(output, pair, {**provenance, "training": identity})
