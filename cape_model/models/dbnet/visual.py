"""The visual pathway: a backbone runs once an image, and its last layers once a region."""

from collections import OrderedDict

import timm
import torch
from timm.layers import freeze_batch_norm_2d
from torch import Tensor, nn
from torchvision.ops import roi_align, roi_pool

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels, size_of
from cape_model.models.backbones import create_backbone
from cape_model.models.dbnet.config import DBNetConfig
from cape_model.runtime.tensors import image_tensor, network_size

_REGIONS_AT_ONCE = 128


def visual_inputs(config: DBNetConfig, image: Pixels, boxes_xyxy: Array) -> tuple[Tensor, Tensor]:
    """Return the resized image, and the boxes as shares of it."""
    pixels = image_tensor(image, network_size(size_of(image), config.image_size))
    return pixels, torch.tensor(boxes_xyxy.reshape(-1, 4) / (size_of(image) * 2)).float()


class VisualPathway(nn.Module):
    """As in Fast R-CNN, a ResNet's last stage and a VGG's linear layers come after the pooling."""

    def __init__(self, config: DBNetConfig, *, pretrained: bool) -> None:
        super().__init__()
        self._config = config
        body = freeze_batch_norm_2d(create_backbone(config.backbone, pretrained=pretrained))
        self.width: int = getattr(body, "head_hidden_size", body.num_features)
        self.body = body
        self.last_stage: nn.Module = nn.Identity()
        if isinstance(body, timm.models.ResNet):
            self.last_stage, body.layer4 = body.layer4, nn.Identity()
        elif isinstance(body, timm.models.VGG):  # The RoI pooling takes its last pooling's place.
            body.features = nn.Sequential(OrderedDict(list(body.features.named_children())[:-1]))

    def is_after_pooling(self, parameter: str) -> bool:
        """Say which of the paper's two learning rates a parameter of this name has."""
        return parameter.startswith(("last_stage.", "body.pre_logits.", "body.head."))

    def forward(self, pixels: Tensor, relative_xyxy: Tensor) -> Tensor:
        """Return (regions, width) features for one image."""
        batch = pixels[None].contiguous(memory_format=torch.channels_last)
        feature_map = self.body.forward_features(batch).float()
        rows, columns = feature_map.shape[2:]
        cells = relative_xyxy * relative_xyxy.new_tensor([columns, rows] * 2)
        features = [self._regions(feature_map, some) for some in cells.split(_REGIONS_AT_ONCE)]
        return torch.cat(features)

    def _regions(self, feature_map: Tensor, cells: Tensor) -> Tensor:
        size = self._config.pool_size
        if self._config.pooling == "max":  # This one counts from the centre of the first cell.
            pooled = roi_pool(feature_map, [cells - 0.5], size)
        else:
            pooled = roi_align(feature_map, [cells], size, sampling_ratio=2, aligned=True)
        late = self.last_stage(pooled.contiguous(memory_format=torch.channels_last))
        features = self.body.forward_head(late, pre_logits=True)
        if self._config.normalise_regions:
            return nn.functional.layer_norm(features, features.shape[1:])
        return features
