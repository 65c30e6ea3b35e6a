"""The training loop, on Accelerate. `torchrun` spreads it over GPUs and machines.

Which samples make up a step, and their random numbers, depend only on the seed and the step. So a
run that was killed goes on exactly as it would have.
"""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import send_to_device
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt
from tensorboardX import SummaryWriter
from torch import Tensor, nn
from torch.amp import GradScaler
from torch.optim import Optimizer
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from cape_model.config import Section
from cape_model.core.errors import CapeError
from cape_model.core.files import remove_partial_files
from cape_model.runtime.loading import choose_device
from cape_model.training.state import TrainingState

_log = logging.getLogger(__name__)


class Schedule(Section):
    """How long and in what portions to train."""

    epochs: PositiveFloat = 30
    max_steps: PositiveInt | None = None
    """Stops early without changing the schedule, so that a later run can go on."""
    batch_size: PositiveInt = 4
    """For each process."""
    accumulation: PositiveInt = 1
    precision: Literal["auto", "no", "bf16", "fp16"] = "auto"
    gradient_norm: PositiveFloat | None = 0.1
    ema_decay: float = Field(default=0.9998, ge=0, lt=1)
    seed: NonNegativeInt = 0
    checkpoint_every: PositiveInt = 500
    validate_every: PositiveInt = 500
    workers: NonNegativeInt = 0


class Task(nn.Module):
    """A model with its data and its losses."""

    network: nn.Module
    sample_count: int

    def sample(self, index: int, random: np.random.Generator) -> Any:
        """Prepare one sample, as tensors in dictionaries, lists or named tuples."""
        raise NotImplementedError

    def forward(self, samples: Sequence[Any]) -> dict[str, Tensor]:
        """Return the losses by name, each with its weight applied."""
        raise NotImplementedError

    def optimizers(self) -> list[Optimizer]:
        """Make the optimisers. Each parameter group has a `name`."""
        raise NotImplementedError

    def rate_factor(self, group: str, progress: float) -> float:
        """Scale a group's learning rate, as `progress` goes from 0 to 1."""
        raise NotImplementedError

    def begin_step(self, progress: float) -> None:
        """Change what a phase of the run changes, besides the learning rates."""

    def validate(self) -> dict[str, float]:
        """Score the held-out data."""
        raise NotImplementedError

    def stored_tensors(self) -> dict[str, Tensor]:
        """Return the network's tensors that this run's checkpoints hold."""
        return self.network.state_dict()


class _Draws(Dataset[Any]):
    """The endless sequence of samples: epoch after epoch, each in an order of its own."""

    def __init__(self, task: Task, seed: int) -> None:
        self._task, self._seed = task, seed

    def __getitem__(self, draw: int) -> Any:
        epoch, place = divmod(draw, self._task.sample_count)
        order = np.random.default_rng([self._seed, 0, epoch]).permutation(self._task.sample_count)
        return self._task.sample(int(order[place]), np.random.default_rng([self._seed, 1, draw]))


def make_accelerator(schedule: Schedule, device: str) -> Accelerator:
    """Choose the device and the precision, and join the other processes if there are any."""
    chosen = choose_device(device)
    precision: str = schedule.precision
    if precision == "auto":
        has_bf16 = chosen.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        precision = "no" if chosen.type == "cpu" else "bf16" if has_bf16 else "fp16"
    if chosen.index is not None:
        torch.cuda.set_device(chosen)
    # A batch with no keypoints leaves the gesture heads unused.
    handlers = [DistributedDataParallelKwargs(find_unused_parameters=True)]
    return Accelerator(
        cpu=chosen.type == "cpu", mixed_precision=precision, kwargs_handlers=handlers
    )


def train(task: Task, schedule: Schedule, accelerator: Accelerator, folder: Path) -> None:
    """Train into `folder`, going on from the checkpoint that it holds, if any."""
    per_step = schedule.batch_size * schedule.accumulation * accelerator.num_processes
    planned = math.ceil(schedule.epochs * task.sample_count / per_step)
    last = min(planned, schedule.max_steps or planned)

    optimizers = task.to(accelerator.device).optimizers()
    model = accelerator.prepare(task)
    # Only now: `prepare` may move the weights, and the state must hold the ones that are trained.
    state = TrainingState(task.stored_tensors(), optimizers, schedule.ema_decay, folder)
    if state.resume():
        _log.info("%s: going on from step %d of %d", folder, state.step, last)
    rates = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    batches = iter(_loader(task, schedule, accelerator, range(state.step, last)))

    is_main = accelerator.is_main_process
    if is_main:
        remove_partial_files(folder)
    curves = SummaryWriter(str(folder), purge_step=state.step + 1, write_to_disk=is_main)
    bar = tqdm(desc=folder.name, total=last, initial=state.step, disable=not is_main, mininterval=1)
    with curves, bar:
        while state.step < last:
            task.begin_step(state.step / planned)
            for group, rate in rates:
                group["lr"] = rate * task.rate_factor(group["name"], state.step / planned)
            entropy = [schedule.seed, 2, state.step, accelerator.process_index]
            torch.manual_seed(np.random.SeedSequence(entropy).generate_state(1)[0])
            losses = _step(model, optimizers, batches, schedule, accelerator)
            state.advance()
            bar.set_postfix(loss=f"{sum(losses.values()):.3f}", refresh=False)
            bar.update()
            if is_main:
                figures = {f"loss/{name}": value for name, value in losses.items()}
                if state.step % schedule.checkpoint_every == 0 or state.step == last:
                    state.save()
                if state.step % schedule.validate_every == 0 or state.step == last:
                    figures |= _validate(task, state)
                for name, value in figures.items():
                    curves.add_scalar(name, value, state.step)
    accelerator.wait_for_everyone()
    accelerator.free_memory()


def _loader(
    task: Task, schedule: Schedule, accelerator: Accelerator, steps: range
) -> DataLoader[Any]:
    def draws() -> Iterator[list[int]]:
        for batch in range(steps.start * schedule.accumulation, steps.stop * schedule.accumulation):
            own_batch = batch * accelerator.num_processes + accelerator.process_index
            first = own_batch * schedule.batch_size
            yield list(range(first, first + schedule.batch_size))

    dataset = _Draws(task, schedule.seed)
    return DataLoader(dataset, batch_sampler=draws(), collate_fn=list, num_workers=schedule.workers)


def _step(
    model: nn.Module,
    optimizers: list[Optimizer],
    batches: Iterator[list[Any]],
    schedule: Schedule,
    accelerator: Accelerator,
) -> dict[str, float]:
    model.train()
    totals: dict[str, float] = {}
    for remaining in reversed(range(schedule.accumulation)):
        with accelerator.no_sync(model) if remaining else nullcontext():
            losses = model(send_to_device(next(batches), accelerator.device))
            accelerator.backward(sum(losses.values()) / schedule.accumulation)
        for name, loss in losses.items():
            totals[name] = totals.get(name, 0) + loss.item() / schedule.accumulation
    if not math.isfinite(sum(totals.values())):
        raise CapeError(f"the loss is no longer finite ({totals}); the last checkpoint is intact")
    _update(model, optimizers, schedule.gradient_norm, accelerator.scaler)
    return totals


def _update(
    model: nn.Module, optimizers: list[Optimizer], norm: float | None, scaler: GradScaler | None
) -> None:
    """Step the optimisers, which in fp16 share one loss scale.

    Accelerate's own step changes the scale between two optimisers, and fails on one whose
    parameters a phase of the run leaves without gradients.
    """
    scaler = scaler or GradScaler("cpu", enabled=False)
    due = [
        optimizer
        for optimizer in optimizers
        if any(p.grad is not None for group in optimizer.param_groups for p in group["params"])
    ]
    for optimizer in due:
        scaler.unscale_(optimizer)
    if norm:
        total = nn.utils.clip_grad_norm_(model.parameters(), norm)
        if scaler.is_enabled() and not total.isfinite():
            due = []  # One optimiser's overflow has now spoilt the other's gradients too.
    for optimizer in due:
        scaler.step(optimizer)
    scaler.update()
    model.zero_grad()


def _validate(task: Task, state: TrainingState) -> dict[str, float]:
    task.eval()
    with state.averaged(), torch.no_grad():
        figures = task.validate()
    if figures:
        listed = ", ".join(f"{name} {value:.1f}" for name, value in figures.items())
        _log.info("Step %d, validation: %s", state.step, listed)
    return {f"validation/{name}": value for name, value in figures.items()}
