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
from cape_model.core.errors import CapeError, first_line
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.cuda_graphs import Graphed
from cape_model.runtime.half_weights import store_in_half
from cape_model.runtime.int8_resnet import quantise_resnet
from cape_model.runtime.int8_transformer import quantise_transformer
from cape_model.runtime.int8_weights import round_weights
from cape_model.runtime.interruption import give_way, is_awaited

if TYPE_CHECKING:
    from cape_model.runtime.exported import Exported, Shape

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
    _waiting: list[Callable[[], object]] = field(default_factory=list)
    _helper: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))

    @property
    def has_graphs(self) -> bool:
        """Whether it pays to pad inputs to a few fixed shapes."""
        return self.speed.runtime == "auto" and self.device.type == "cuda"

    @property
    def needs_warm_up(self) -> bool:
        """PyTorch reads weights and records graphs as it first runs. A plan is ready as it is."""
        return not self._has_int8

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

    def image_network(
        self, blueprint: Blueprint, channels: int = 3, *, int8: bool = False
    ) -> Runner:
        """Prepare a convolutional network from one image of any size to a tuple of tensors.

        `int8` is for a network whose accuracy has been measured with its ResNet in int8.
        """
        quantise = quantise_resnet if int8 and self._has_int8 else None
        examples, shapes = [torch.zeros(1, channels, 96, 128)], [(1, channels, -1, -1)]
        if self._is_tuned_cpu and (exported := self._export(blueprint, examples, shapes, quantise)):
            self._exported.append(exported)
            return exported
        return self.network(blueprint.make())

    def transformer(
        self,
        blueprint: Blueprint,
        shape: "Shape",
        samples: Callable[[], Sequence[Tensor]],
        *,
        int8: bool,
        is_short: bool = False,
        can_wait: bool = False,
    ) -> Runner:
        """Prepare a transformer for inputs of one shape. Its int8 ranges are those of `samples`.

        One that most requests do without `can_wait`: a warm-up loads it, or its first call.
        """

        def quantise(module: nn.Module) -> None:
            if is_short and _has_vnni():  # For a hundred tokens, as fast and with half the error.
                round_weights(module)
            else:
                quantise_transformer(module, samples(), has_vnni=_has_vnni())

        if int8 and self._has_int8:
            examples = [torch.zeros(shape)]
            if made := self._export(blueprint, examples, [shape], quantise, fused=not is_short):
                return self._loaded(made, examples, can_wait=can_wait)
        return self.network(self.compact(blueprint.make()))

    def short_transformer(
        self,
        blueprint: Blueprint,
        *examples: Tensor,
        free_axes: Sequence[int],
        int8: bool = True,
        can_wait: bool = False,
    ) -> Runner | None:
        """Prepare a transformer of few tokens, if this CPU has a faster way for it.

        The inputs keep the shapes of the `examples`, but for the lengths of `free_axes`.
        """
        shapes = [
            tuple(-1 if axis in free_axes else side for axis, side in enumerate(x.shape))
            for x in examples
        ]
        quantise = round_weights if int8 else None
        if self._has_int8 and (made := self._export(blueprint, examples, shapes, quantise)):
            return self._loaded(made, examples, can_wait=can_wait)
        return None

    def _loaded(self, network: "Exported", examples: Sequence[Tensor], *, can_wait: bool) -> Runner:
        if not can_wait:
            return network.compiled()
        self._waiting.append(lambda: network(*examples))
        return network

    def _export(
        self,
        blueprint: Blueprint,
        examples: Sequence[Tensor],
        shapes: Sequence["Shape"],
        quantise: Callable[[nn.Module], None] | None,
        *,
        fused: bool = False,
    ) -> "Exported | None":
        try:
            from cape_model.runtime.exported import Exported

            return Exported(
                blueprint,
                examples,
                shapes,
                quantise=quantise,
                way=self.way,
                threads=self.speed.threads,
                in_pytorch=lambda: self.network(blueprint.make()),
                fused=fused,
            )
        except CapeError:  # The weights do not load, and would not for PyTorch.
            raise
        except Exception as error:  # Each library has its own, for a layer or a CPU that it lacks.
            _log.warning("%s runs in PyTorch, and slower: %s", blueprint.name, first_line(error))
            return None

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
        """Have the networks that run in this block specialise in their input's size.

        Those that could wait are loaded after it.
        """
        for network in self._exported:
            network.is_fixing = True
        try:
            yield
        finally:
            for network in self._exported:
                network.is_fixing = False
        with torch.inference_mode():  # One may have fallen back to PyTorch.
            while self._waiting:
                self._waiting.pop()()


@cache
def _has_vnni() -> bool:
    """These instructions add up products of bytes with no overflow."""
    return "_vnni" in Path("/proc/cpuinfo").read_text()
