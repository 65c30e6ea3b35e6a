"""The pair as a checkpoint: its weights, and in `cape.json` the few numbers fitted over them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel, ConfigDict, ValidationError
from torch import Tensor
from torch.nn.functional import pad

from cape_model.config.constants import Constants
from cape_model.core.errors import CapeError, describe_invalid, first_line
from cape_model.models.pair.network import Pair
from cape_model.runtime import checkpoint

KIND = "object_pair"
SHIPPED = Path(__file__).with_name("shipped")

_OUTSIDE_AT_FIRST = -1.0  # Log-odds. Set: such a pair cannot say why no object is meant.


class Fit(BaseModel):
    """What is fitted on validation data once the networks are trained."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    belief: dict[str, float]
    """The weight of each term of `ranking.fusion`."""
    ensemble: dict[str, Constants] = {}
    """By the kind of scorer."""


@dataclass(frozen=True)
class FittedPair:
    """A checkpoint, loaded."""

    networks: Pair
    fit: Fit


def save_pair(folder: Path, pair: FittedPair, provenance: dict[str, Any]) -> None:
    """Write a checkpoint. `provenance` says what it was fitted on, and by which command."""
    checkpoint.write_tensors(folder / checkpoint.WEIGHTS, pair.networks.state_dict())
    content = {**provenance, "network": pair.networks.shape, "fit": pair.fit.model_dump()}
    checkpoint.write_description(folder, KIND, content)


def load_pair(folder: Path = SHIPPED) -> FittedPair:
    """Read a checkpoint, onto the CPU: the networks are too small to gain from a GPU."""
    description = checkpoint.read_description(folder, KIND)
    try:
        networks = Pair(**description["network"])
        stored = checkpoint.read_tensors(folder / checkpoint.WEIGHTS)
        networks.load_state_dict(_migrated(stored, networks))
        return FittedPair(networks.eval(), Fit.model_validate(description["fit"]))
    except ValidationError as error:
        raise CapeError(f"{folder}: damaged: {describe_invalid(error)}") from error
    except (KeyError, TypeError, RuntimeError) as error:
        raise CapeError(f"{folder}: damaged: {first_line(error)}") from error


def _migrated(stored: dict[str, Tensor], networks: Pair) -> dict[str, Tensor]:
    """A pair of the first release ignores the cues that came later, and gives the same odds."""
    if "h2f.of_the_scene.weight" in stored:
        return stored
    wanted = networks.state_dict()
    for name in ("h2f", "w2f"):
        first = stored[f"{name}.embed.0.weight"]
        lacking = wanted[f"{name}.embed.0.weight"].shape[-1] - first.shape[-1]
        stored[f"{name}.embed.0.weight"] = pad(first, (0, lacking))
        stored[f"{name}.of_the_scene.weight"] = 0 * wanted[f"{name}.of_the_scene.weight"]
        stored[f"{name}.of_the_scene.bias"] = torch.tensor([_OUTSIDE_AT_FIRST, 0.0])
    return stored


@cache
def shipped_fit() -> Fit:
    """Return the shipped pair's numbers alone."""
    return Fit.model_validate(checkpoint.read_description(SHIPPED, KIND)["fit"])
