"""Chooses how a network runs: OpenVINO on a CPU, CUDA graphs on a GPU, or as it is."""

import logging
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import torch
from torch import nn

from cape_model.config import SpeedConfig
from cape_model.errors import first_line
from cape_model.runtime.cuda_graphs import Graphed
from cape_model.runtime.half_weights import store_in_half
from cape_model.runtime.interruption import give_way

if TYPE_CHECKING:
    from cape_model.runtime.exported import Exported

_log = logging.getLogger(__name__)

Runner = Callable[..., Any]
"""Takes and returns what its network does, but need not be a module."""


@dataclass(frozen=True)
class Runtime:
    """A device, and the settings for speed on it."""

    device: torch.device
    speed: SpeedConfig = field(default_factory=SpeedConfig)
    _exported: list["Exported"] = field(default_factory=list)

    @property
    def has_graphs(self) -> bool:
        """Whether it pays to pad inputs to a few fixed shapes."""
        return self.speed.runtime == "auto" and self.device.type == "cuda"

    def compact(self, module: nn.Module) -> Any:
        """Put a network on the device. On a CPU, trade a little speed for half its memory."""
        if self.speed.runtime == "auto" and self.device.type == "cpu":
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

    def image_network(self, module: nn.Module, channels: int = 3, quantisable: str = "") -> Runner:
        """Prepare a convolutional network from one image of any size to a tuple of tensors.

        `quantisable` names the ResNet in it, if its accuracy in int8 has been measured.
        """
        if self.speed.runtime == "eager" or self.device.type != "cpu":
            return self.network(module)
        # On Arm, OpenVINO has few int8 kernels, and we have measured none.
        int8 = quantisable if self.speed.int8 and platform.machine() == "x86_64" else ""
        try:
            from cape_model.runtime.exported import Exported

            self._exported.append(Exported(module.eval(), channels, int8, self.speed.threads))
            return self._exported[-1]
        except Exception as error:  # OpenVINO raises its own, for a layer or a CPU that it lacks.
            cause = first_line(error)
            _log.warning("%s runs in PyTorch, and slower: %s", type(module).__name__, cause)
            return self.network(module)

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
