"""Images, gestures and sentences as the network's tensors. Training and serving share this."""

from collections.abc import Sequence

import numpy as np
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor
from torchvision.transforms.v2 import functional as transforms

from cape_model.geometry import Size
from cape_model.gesture.heatmaps import cone_heatmap, ray_heatmap
from cape_model.gesture.keypoints import LINES, Gesture, Line
from cape_model.images import Pixels
from cape_model.network.config import NetworkConfig


def image_tensor(image: Pixels, size: Size, device: torch.device | None = None) -> Tensor:
    """Resize and normalise to (3, height, width), on the device."""
    pixels = torch.tensor(np.ascontiguousarray(image), device=device).permute(2, 0, 1)
    scaled = transforms.resize(pixels, [size[1], size[0]]) / 255
    return transforms.normalize(scaled, IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD, inplace=True)


def heatmap_tensor(
    config: NetworkConfig, gesture: Gesture | None, line: Line, image_size: Size, size: Size
) -> Tensor:
    """Draw the (1, height, width) heatmap that a line's network sees, on the default device.

    With no gesture it is 0.
    """
    heat = torch.zeros(1, size[1], size[0])
    for drawn in {"own": [line], "merged": LINES, "none": []}[config.heatmap] if gesture else []:
        assert gesture
        if config.heatmap_shape == "ray":
            heat += ray_heatmap(gesture, drawn, image_size, size, config.sigma, torch)
        else:
            heat += cone_heatmap(gesture, drawn, image_size, size, config.cone_degrees, torch)
    return heat


def network_text(sentence: str) -> str:
    """Lower the case and even out the spaces, as in YouRefIt's sentences."""
    return " ".join(sentence.lower().split())


def pad_and_stack(tensors: Sequence[Tensor]) -> Tensor:
    """Stack tensors of different sizes, with zeros after the end of each axis."""
    shape = [max(extents) for extents in zip(*(tensor.shape for tensor in tensors), strict=True)]

    def padded(tensor: Tensor) -> Tensor:
        gaps = [full - extent for full, extent in zip(shape, tensor.shape, strict=True)]
        return torch.nn.functional.pad(tensor, [side for gap in gaps[::-1] for side in (0, gap)])

    return torch.stack([padded(tensor) for tensor in tensors])
