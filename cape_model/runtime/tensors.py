"""From pixels to what image networks take, and from their boxes back to pixels."""

import numpy as np
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor
from torchvision.ops import box_convert
from torchvision.transforms.v2 import functional as transforms

from cape_model.core.geometry import Array, Size
from cape_model.core.images import Pixels


def network_size(image_size: Size, short_side: int) -> Size:
    """Scale as DETR was trained: to a short side, unless the long side would pass 5/3 of that."""
    scale = min(short_side / min(image_size), short_side * 1333 / 800 / max(image_size))
    return max(round(image_size[0] * scale), 32), max(round(image_size[1] * scale), 32)


def image_tensor(image: Pixels, size: Size, device: torch.device | None = None) -> Tensor:
    """Resize and normalise to (3, height, width), on the device."""
    pixels = torch.tensor(np.ascontiguousarray(image), device=device).permute(2, 0, 1)
    scaled = transforms.resize(pixels, [size[1], size[0]]) / 255
    return transforms.normalize(scaled, IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD, inplace=True)


def pixel_boxes(relative_cxcywh: Tensor, image_size: Size, extent: Size | None = None) -> Array:
    """Turn a network's boxes, which are shares of the image or of `extent`, into pixels."""
    corners = box_convert(relative_cxcywh.cpu().double(), "cxcywh", "xyxy").numpy()
    return np.clip(corners * ((extent or image_size) * 2), 0, image_size * 2)
