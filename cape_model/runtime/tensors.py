"""From pixels to what image networks take, and from their boxes back to pixels.

It does without torchvision, which takes longer to import than PyTorch does.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cape_model.core.geometry import Array, Size
from cape_model.core.images import Pixels


class Preparation(NamedTuple):
    """How a network's images were resized and normalised in its training."""

    mode: str
    mean: Sequence[float]
    deviation: Sequence[float]


IMAGENET = Preparation("bilinear", (0.485, 0.456, 0.406), (0.229, 0.224, 0.225))


def network_size(image_size: Size, short_side: int) -> Size:
    """Scale as DETR was trained: to a short side, unless the long side would pass 5/3 of that."""
    scale = min(short_side / min(image_size), short_side * 1333 / 800 / max(image_size))
    return max(round(image_size[0] * scale), 32), max(round(image_size[1] * scale), 32)


def image_tensor(
    image: Pixels, size: Size, device: torch.device | None = None, how: Preparation = IMAGENET
) -> Tensor:
    """Resize and normalise to (3, height, width), on the device."""
    pixels = torch.tensor(np.ascontiguousarray(image), device=device)[None].permute(0, 3, 1, 2)
    pixels = pixels if pixels.is_cpu else pixels.float()  # Only a CPU resizes bytes.
    resized = functional.interpolate(pixels, size[::-1], mode=how.mode, antialias=True)
    mean, deviation = torch.tensor([how.mean, how.deviation], device=device)[..., None, None]
    return resized[0].clamp(0, 255).contiguous().div(255).sub_(mean).div_(deviation)


def pixel_boxes(relative_cxcywh: Tensor, image_size: Size, extent: Size | None = None) -> Array:
    """Turn a network's boxes, which are shares of the image or of `extent`, into pixels."""
    centres, sides = np.split(relative_cxcywh.cpu().double().numpy(), 2, axis=-1)
    corners = np.concatenate([centres - sides / 2, centres + sides / 2], axis=-1)
    return np.clip(corners * ((extent or image_size) * 2), 0, image_size * 2)
