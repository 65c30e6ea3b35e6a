"""Chooses how a network runs: OpenVINO on a CPU, CUDA graphs on a GPU, or as it is."""

import logging
import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import torch
from torch import Tensor, nn

from cape_model.config import SpeedConfig
from cape_model.core.errors import first_line
from cape_model.runtime import heap
from cape_model.runtime.cuda_graphs import Graphed
from cape_model.runtime.half_weights import store_in_half
from cape_model.runtime.int8_resnet import quantise_resnet
from cape_model.runtime.int8_transformer import quantise_transformer
from cape_model.runtime.int8_weights import round_weights
from cape_model.runtime.interruption import give_way, is_awaited

if TYPE_CHECKING:
    from cape_model.runtime.exported import Exported

_log = logging.getLogger(__name__)

First = TypeVar("First")
Second = TypeVar("Second")
Runner = Callable[..., Any]
"""Takes and returns what its network does, but need not be a module."""


@dataclass(frozen=True)
class Runtime:
    """A device, and the settings for speed on it."""

    device: torch.device
    speed: SpeedConfig = field(default_factory=SpeedConfig)
    _exported: list["Exported"] = field(default_factory=list)
    _helper: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))
    _preparing: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(2))

    @property
    def has_graphs(self) -> bool:
        """Whether it pays to pad inputs to a few fixed shapes."""
        return self.speed.runtime == "auto" and self.device.type == "cuda"

    @property
    def way(self) -> str:
        """Names how numbers are rounded here, for what is kept on disk."""
        if self._has_int8:
            return "vnni" if _has_vnni() else "int8"
        return f"{self.speed.runtime}-{self.device.type}"

    def compact(self, module: nn.Module) -> Any:
        """Put a network on the device. On a CPU, trade a little speed for half its memory."""
        if self._is_tuned_cpu:
            store_in_half(module)
        return module.to(self.device).eval()

    def network(self, module: nn.Module) -> Runner:
        """Prepare a network from tensors to a tuple of tensors."""
        module = module.to(self.device).eval()
        if self.has_graphs:
            return Graphed(module)
        for layer in module.modules():
            if isinstance(layer, nn.LayerNorm):  # Every layer of a transformer has one.
                layer.register_forward_pre_hook(lambda *_: give_way())
        return module

    def image_network(self, module: nn.Module, channels: int = 3, *, int8: bool = False) -> Runner:
        """Prepare a convolutional network from one image of any size to a tuple of tensors.

        `int8` is for a network whose accuracy has been measured with its ResNet in int8.
        """
        if self._is_tuned_cpu:
            with _or_slower(module, "in PyTorch"):
                from cape_model.runtime.exported import Exported

                self._exported.append(
                    Exported(
                        module.eval(),
                        [torch.zeros(1, channels, 96, 128)],
                        [(1, channels, -1, -1)],
                        quantise=quantise_resnet if int8 and self._has_int8 else None,
                        threads=self.speed.threads,
                        in_pytorch=lambda: self.network(module),
                    )
                )
                return self._exported[-1]
        return self.network(module)

    def transformer(self, module: nn.Module, inputs: Sequence[Tensor], *, int8: bool) -> Runner:
        """Prepare a transformer, whose int8 ranges are measured on `inputs`."""
        if not (int8 and self._has_int8):
            return self.network(self.compact(module))

        def prepare() -> Runner:
            with _or_slower(module, "in fp32"):
                quantise_transformer(module.eval(), inputs)
            return self.network(self.compact(module))

        return self._in_background(prepare)

    def short_transformer(
        self, module: nn.Module, *examples: Tensor, free_axis: int | None = None
    ) -> Runner | None:
        """Prepare a transformer of up to a few hundred tokens, if this CPU has a faster way for it.

        The inputs keep the shapes of the `examples`, but for the length of `free_axis`.
        """
        if self._has_int8 and _has_vnni():
            with _or_slower(module, "in PyTorch"):
                from cape_model.runtime.exported import Exported

                shapes = [
                    tuple(-1 if axis == free_axis else side for axis, side in enumerate(x.shape))
                    for x in examples
                ]
                exported = Exported(
                    module.eval(),
                    examples,
                    shapes,
                    quantise=round_weights,
                    threads=self.speed.threads,
                    in_pytorch=lambda: self.network(module),
                )
                return self._in_background(exported.compiled)
        return None

    def _in_background(self, prepare: Callable[[], Runner]) -> Runner:
        """Networks get ready side by side, and the first call of each waits for it."""
        ready = self._preparing.submit(prepare)
        ready.add_done_callback(lambda _: heap.trim())
        return lambda *inputs: ready.result()(*inputs)

    def both(
        self, first: Callable[[], First], second: Callable[[], Second]
    ) -> tuple[First, Second]:
        """Run two networks. On a CPU they run side by side if somebody waits for the answer.

        That slows the pose node, which is not worth it while the person is still pointing.
        """
        if not (self._is_tuned_cpu and is_awaited()):
            return first(), second()
        started = self._helper.submit(first)
        try:
            other = second()
        finally:
            wait([started])  # Else the next request could find the first network in use.
        return started.result(), other

    @property
    def _is_tuned_cpu(self) -> bool:
        return self.speed.runtime == "auto" and self.device.type == "cpu"

    @property
    def _has_int8(self) -> bool:
        """Arm has few int8 kernels, and we have measured none."""
        return self._is_tuned_cpu and self.speed.int8 and platform.machine() == "x86_64"

    @contextmanager
    def fixing_shapes(self) -> Iterator[None]:
        """Have the networks that run in this block specialise in their input's size."""
        for network in self._exported:
            network.is_fixing = True
        try:
            yield
        finally:
            for network in self._exported:
                network.is_fixing = False


@contextmanager
def _or_slower(module: nn.Module, how: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each library raises its own, for a layer or a CPU that it lacks.
        _log.warning("%s runs %s, and slower: %s", type(module).__name__, how, first_line(error))


@cache
def _has_vnni() -> bool:
    """Without these instructions, OpenVINO would widen int8 weights and compute in fp32."""
    return "_vnni" in Path("/proc/cpuinfo").read_text()
