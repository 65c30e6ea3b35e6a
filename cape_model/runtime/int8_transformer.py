"""Marks a transformer's linear layers for int8, in the form that OpenVINO has fast kernels for."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from cape_model.runtime.calibration import measure_inputs

# How far the inputs' channels are evened out, at the weights' cost (SmoothQuant; Xiao et al. 2023).
_EVENING, _EVENING_AFTER_GELU = 0.5, 0.25


class _QuantisedLinear(nn.Module):
    """Each token is quantised over its own range, as a few have values far above the others'."""

    def __init__(self, layer: nn.Linear, mean: Tensor, mean_square: Tensor, largest: int) -> None:
        super().__init__()
        # What follows a GELU is mostly near 0, which must stay exact.
        is_after_gelu = layer.in_features > layer.out_features
        centre = torch.zeros_like(mean) if is_after_gelu else mean
        spread = (mean_square - centre**2).clamp(min=1e-6).sqrt()
        strength = layer.weight.square().mean(dim=0).clamp(min=1e-8).sqrt()
        gain = (strength / spread) ** (_EVENING_AFTER_GELU if is_after_gelu else _EVENING)
        self.gain, self.shift = nn.Buffer(gain), nn.Buffer(-centre * gain)

        exact = layer.weight / gain
        steps = exact.abs().amax(dim=1).clamp(min=1e-9) / largest
        levels = (exact / steps[:, None]).round()
        self.levels = nn.Buffer(levels.to(torch.int8)[..., None, None])
        self.steps = nn.Buffer(steps[:, None, None, None])
        self.sums = nn.Buffer(levels.sum(dim=1) * steps)
        # With this bias, the rounded weights are still right for the mean input.
        self.bias = nn.Buffer(layer(mean) - levels @ ((mean - centre) * gain) * steps)

    def forward(self, tokens: Tensor) -> Tensor:
        x = tokens * self.gain + self.shift
        low = x.amin(dim=-1, keepdim=True)
        step = (x.amax(dim=-1, keepdim=True) - low + 1e-6) / 255
        zero = (-low / step).round()
        # As a convolution over a row of tokens: without VNNI, a matrix product takes twice as long.
        row = (x / step + zero)[None].permute(0, 3, 1, 2)
        levels = torch.fake_quantize_per_tensor_affine(row, 1.0, 0, 0, 255)
        product = functional.conv2d(levels, self.levels.float() * self.steps).permute(0, 2, 3, 1)[0]
        return (product - zero * self.sums) * step + self.bias


def _moments(tokens: Tensor) -> Tensor:
    return torch.cat([tokens, tokens**2]).mean(dim=1)


@torch.no_grad()
def quantise_transformer(network: nn.Module, inputs: Sequence[Tensor], *, has_vnni: bool) -> None:
    """Change the layers of a network's encoder, in place. `inputs` are batches of one."""
    names = {
        layer: name
        for name, layer in network.named_modules()
        if isinstance(layer, nn.Linear) and "encoder.layers." in name
    }
    largest = 127 if has_vnni else 63  # With larger weights, AVX2's sum of two can overflow.
    measured = measure_inputs(network, names, _moments, inputs=inputs)
    for layer, name in names.items():
        mean, mean_square = measured[layer].mean(dim=0)
        network.set_submodule(name, _QuantisedLinear(layer, mean, mean_square, largest))
