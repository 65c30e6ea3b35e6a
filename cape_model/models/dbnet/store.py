"""The files of a DBNet run.

cape.json  model.safetensors  frozen.safetensors   the network
thresholds.json                                    from which probability a box counts
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from cape_model.models.dbnet.config import DBNetConfig, ProposalConfig
from cape_model.models.dbnet.model import DBNet
from cape_model.models.dbnet.thresholds import Thresholds
from cape_model.runtime import checkpoint
from cape_model.runtime.loading import loading

KIND = "dbnet"
THRESHOLDS = "thresholds.json"
_FROZEN = "frozen.safetensors"


@dataclass(frozen=True)
class Run:
    """A trained DBNet, and what it was trained with."""

    folder: Path
    network: DBNet
    proposals: ProposalConfig
    names: frozenset[str] | None
    """The phrases, if they were a list of names. None if they were free descriptions."""
    photos: frozenset[str]
    """The fingerprints of the photos of training and validation."""

    @property
    def device(self) -> torch.device:
        return self.network.generator.weight.device

    def thresholds(self) -> Thresholds:
        """Read the run's own. One that had no validation photos has none."""
        path = self.folder / THRESHOLDS
        return Thresholds.read(path) if path.exists() else Thresholds()


def save_shared(
    run: Path, frozen: dict[str, torch.Tensor], network: DBNet, content: dict[str, Any]
) -> None:
    """Write all that training does not change. The description comes last, and marks it whole."""
    checkpoint.write_tensors(run / _FROZEN, frozen)
    checkpoint.write_description(run, KIND, {"network": network.config.model_dump(), **content})


def load_run(name: str, device: torch.device) -> Run:
    """Load a run's folder or hub id."""
    folder = checkpoint.locate(name)
    description = checkpoint.read_description(folder, KIND)
    tensors = checkpoint.read_tensors(folder / _FROZEN)
    tensors |= checkpoint.read_tensors(folder / checkpoint.WEIGHTS)
    with loading("DBNet", name):
        network = DBNet(DBNetConfig.model_validate(description["network"]), pretrained=False)
        network.load_state_dict(tensors)
        names = description["names"]
        return Run(
            folder,
            network.to(device).eval(),
            ProposalConfig.model_validate(description["proposals"]),
            None if names is None else frozenset(names),
            frozenset(description["photos"]),
        )
