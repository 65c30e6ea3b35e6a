"""Images, gestures and sentences as the network's tensors. Training and serving share this."""

from collections.abc import Sequence

import torch
from torch import Tensor

from cape_model.core.geometry import Size
from cape_model.core.keypoints import LINES, Gesture, Line
from cape_model.gesture.heatmaps import cone_heatmap, ray_heatmap
from cape_model.models.paper.config import NetworkConfig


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
