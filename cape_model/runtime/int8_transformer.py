"""Runs a transformer's linear layers in int8, through PyTorch's oneDNN kernels.

It is for OWL-ViT, which in OpenVINO is a third faster but has twice the error and takes more
memory, and for CPUs without VNNI. The shipped pair was fitted on its outputs. The operators are
private, so on a PyTorch that lacks them the network runs in fp32, with a warning.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from cape_model.runtime.calibration import measure_inputs
from cape_model.runtime.kept import kept
from cape_model.runtime.loading import weights_digest

_LEVELS = 63  # With larger weights, AVX2's sum of two products can overflow.
# How far the inputs' channels are evened out, at the weights' cost (SmoothQuant; Xiao et al. 2023).
_EVENING, _EVENING_AFTER_GELU = 0.5, 0.25
_PLAIN_FLOAT_OUTPUT: tuple[object, ...] = (None, 1.0, 0, torch.float32, "none", [], "")


class _QuantisedLinear(nn.Module):
    """Each token is quantised over its own range, as a few have values far above the others'."""

    def __init__(self, layer: nn.Linear, mean: Tensor, mean_square: Tensor) -> None:
        super().__init__()
        # What follows a GELU is mostly near 0, which must stay exact.
        is_after_gelu = layer.in_features > layer.out_features
        centre = torch.zeros_like(mean) if is_after_gelu else mean
        spread = (mean_square - centre**2).clamp(min=1e-6).sqrt()
        strength = layer.weight.square().mean(dim=0).clamp(min=1e-8).sqrt()
        self.gain = (strength / spread) ** (_EVENING_AFTER_GELU if is_after_gelu else _EVENING)

        exact = layer.weight / self.gain
        self.steps = exact.abs().amax(dim=1).clamp(min=1e-9) / _LEVELS
        levels = (exact / self.steps[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.zeros = torch.zeros_like(self.steps, dtype=torch.long)
        self.sums = levels.sum(dim=1) * self.steps
        # With this bias, the rounded weights are still right for the mean input.
        self.bias = layer(mean) - levels @ ((mean - centre) * self.gain) * self.steps
        self.shift = -centre * self.gain

    def forward(self, tokens: Tensor) -> Tensor:
        x = torch.addcmul(self.shift, tokens, self.gain)
        low = x.amin(dim=-1, keepdim=True)
        step = (x.amax(dim=-1, keepdim=True) - low + 1e-6) / 255
        zero = (-low / step).round()
        levels = torch.addcdiv(zero + 0.5, x, step, out=x).clamp_(0, 255).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.packed, self.steps, self.zeros, *_PLAIN_FLOAT_OUTPUT
        )
        product.addcmul_(zero, self.sums, value=-1)
        return torch.addcmul(self.bias, product, step, out=product)


def _moments(tokens: Tensor) -> Tensor:
    return torch.cat([tokens, tokens**2]).mean(dim=1)


@torch.no_grad()
def quantise_transformer(network: nn.Module, inputs: Sequence[Tensor]) -> None:
    """Change the layers of a network's encoder, in place. `inputs` are batches of one."""
    names = {
        layer: name
        for name, layer in network.named_modules()
        if isinstance(layer, nn.Linear) and "encoder.layers." in name
    }

    def measure() -> dict[str, Tensor]:
        measured = measure_inputs(network, names, _moments, inputs=inputs)
        return {name: measured[layer].mean(dim=0) for layer, name in names.items()}

    setting = str([(x.shape, round(float(x.std()), 3)) for x in inputs])
    moments = kept("ranges", weights_digest(network, setting, sampled=True), measure)
    quantised = {name: _QuantisedLinear(layer, *moments[name]) for layer, name in names.items()}
    for name, layer in quantised.items():
        layer(layer.shift[None, None])  # If this PyTorch lacks the kernel, nothing has changed yet.
        network.set_submodule(name, layer)
