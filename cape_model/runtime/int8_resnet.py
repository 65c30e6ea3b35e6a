"""Marks a ResNet's convolutions for int8, in the form that OpenVINO turns into integer kernels."""

import numpy as np
import torch
from torch import Tensor, nn

from cape_model.runtime.calibration import measure_inputs, pictures

# In DETR, these cause as much error as all the others together, for a fifth of the work.
_KEPT_IN_FLOAT = ("conv1", "layer1.")
_SIDE, _PICTURES = 384, 4
# Drawn shapes excite the first layers more than photos do, and the last ones half as much.
_LAST_HEADROOM = 2.0


class _QuantisedConvolution(nn.Module):
    """Its input comes from a ReLU, and so needs no sign."""

    def __init__(self, convolution: nn.Conv2d, largest_input: float) -> None:
        super().__init__()
        self.convolution, self.input_step = convolution, max(largest_input, 1e-6) / 255
        self.steps = convolution.weight.abs().amax(dim=(1, 2, 3)).clamp(min=1e-9) / 127
        self.zeros = torch.zeros_like(self.steps, dtype=torch.int32)

    def forward(self, x: Tensor) -> Tensor:
        layer = self.convolution
        x = torch.fake_quantize_per_tensor_affine(x, self.input_step, 0, 0, 255)
        weight = torch.fake_quantize_per_channel_affine(
            layer.weight, self.steps, self.zeros, 0, -127, 127
        )
        return layer._conv_forward(x, weight, layer.bias)


@torch.no_grad()
def quantise_resnet(network: nn.Module) -> None:
    """Change the timm ResNet in a network, if it has one, in place."""
    resnet = next((part for part in network.modules() if hasattr(part, "layer4")), None)
    if resnet is None:
        return
    names = {
        module: name
        for name, module in resnet.named_modules()
        if isinstance(module, nn.Conv2d) and not name.startswith(_KEPT_IN_FLOAT)
    }
    peaks = measure_inputs(resnet, names, torch.max, inputs=pictures(_PICTURES, _SIDE))
    for depth, (module, name) in zip(np.linspace(0, 1, len(names)), names.items(), strict=True):
        headroom = float(_LAST_HEADROOM ** (depth**3))
        largest = headroom * float(peaks[module].max())
        resnet.set_submodule(name, _QuantisedConvolution(module, largest))
