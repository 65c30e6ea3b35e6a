"""Stores a transformer's matrices in int8, in the form that OpenVINO keeps so.

OpenVINO then quantises each small group of inputs as it comes, so no ranges need measuring.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


class _RoundedLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        steps = layer.weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / 127
        self.levels = nn.Buffer(((layer.weight / steps).round() + 128).to(torch.uint8))
        self.zeros = nn.Buffer(torch.full_like(steps, 128, dtype=torch.uint8))
        self.steps, self.bias = nn.Buffer(steps), layer.bias

    def forward(self, x: Tensor) -> Tensor:
        weight = (self.levels.float() - self.zeros.float()) * self.steps
        return functional.linear(x, weight, self.bias)


@torch.no_grad()
def round_weights(network: nn.Module) -> None:
    """Change the linear layers, in place."""
    for name, layer in list(network.named_modules()):
        if type(layer) is nn.Linear:
            network.set_submodule(name, _RoundedLinear(layer))
