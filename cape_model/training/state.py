"""What a run needs to go on after being killed, and the averaged weights that it publishes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor
from torch.optim import Optimizer

from cape_model.runtime import checkpoint


class TrainingState:
    """The step, the weights, their moving average and the optimisers, stored as one file."""

    def __init__(
        self, weights: dict[str, Tensor], optimizers: list[Optimizer], decay: float, folder: Path
    ) -> None:
        self.step = 0
        self._weights, self._optimizers = weights, optimizers
        self._decay, self._folder = decay, folder
        self._average = {name: tensor.clone() for name, tensor in weights.items()}

    def advance(self) -> None:
        """Count a step. The average starts short, or a short run would keep its first weights."""
        self.step += 1
        decay = min(self._decay, (1 + self.step) / (10 + self.step))
        for name, average in self._average.items():
            if average.is_floating_point():
                average.lerp_(self._weights[name], 1 - decay)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Put the averaged weights in the network for a while."""
        kept = {name: tensor.clone() for name, tensor in self._weights.items()}
        _copy(self._weights, self._average)
        try:
            yield
        finally:
            _copy(self._weights, kept)

    def save(self) -> None:
        """Write the weights for serving, then the state. A kill between them repeats some steps."""
        checkpoint.write_tensors(self._folder / checkpoint.WEIGHTS, self._average)
        tensors = {"step": torch.tensor(self.step)}
        tensors |= {f"weights/{name}": tensor for name, tensor in self._weights.items()}
        tensors |= {f"average/{name}": tensor for name, tensor in self._average.items()}
        for number, optimizer in enumerate(self._optimizers):
            for parameter, slots in optimizer.state_dict()["state"].items():
                tensors |= {f"{number}/{parameter}/{slot}": value for slot, value in slots.items()}
        checkpoint.write_tensors(self._folder / checkpoint.TRAINING_STATE, tensors)

    def resume(self) -> bool:
        """Read the state, if there is one."""
        path = self._folder / checkpoint.TRAINING_STATE
        if not path.exists():
            return False
        tensors = checkpoint.read_tensors(path)
        self.step = int(tensors["step"])
        _copy(self._weights, _under("weights", tensors))
        _copy(self._average, _under("average", tensors))
        for number, optimizer in enumerate(self._optimizers):
            slots: dict[int, dict[str, Tensor]] = {}
            for name, value in _under(str(number), tensors).items():
                parameter, slot = name.split("/")
                slots.setdefault(int(parameter), {})[slot] = value
            optimizer.load_state_dict({**optimizer.state_dict(), "state": slots})
        return True


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    start = f"{prefix}/"
    return {name.removeprefix(start): t for name, t in tensors.items() if name.startswith(start)}


def _copy(targets: dict[str, Tensor], sources: dict[str, Tensor]) -> None:
    for name, target in targets.items():
        target.copy_(sources[name])
