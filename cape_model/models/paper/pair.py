"""Both lines' networks as two steps from tensors to tensors, which a runtime can record whole."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from cape_model.models.paper.encoders import ResNet
from cape_model.models.paper.model import CapeNetwork, Seen, Tokens


class ImageEncoder(nn.Module):
    """One image's feature map."""

    def __init__(self, resnet: ResNet) -> None:
        super().__init__()
        self.resnet = resnet

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.resnet(pixels),)


class PairLook(nn.Module):
    """From each line's heatmap and feature map to its tokens and their positions."""

    def __init__(self, networks: Sequence[CapeNetwork]) -> None:
        super().__init__()
        self._networks, self.registered = networks, nn.ModuleList(networks)

    def forward(self, heatmaps: Tensor, *features: Tensor) -> tuple[Tensor, Tensor]:
        tokens = [
            network.look([feature_map[0]], [heatmap]).tokens
            for network, heatmap, feature_map in zip(
                self._networks, heatmaps, features, strict=True
            )
        ]
        return torch.cat([t.values for t in tokens]), torch.cat([t.positions for t in tokens])


class PairRank(nn.Module):
    """From those and one padded sentence to each line's boxes and confidences."""

    def __init__(self, networks: Sequence[CapeNetwork]) -> None:
        super().__init__()
        self._networks, self.registered = networks, nn.ModuleList(networks)

    def forward(
        self, heatmaps: Tensor, values: Tensor, positions: Tensor, ids: Tensor, is_token: Tensor
    ) -> tuple[Tensor, Tensor]:
        # A frozen text encoder is one object in both networks, and runs once.
        texts = {
            encoder: encoder(input_ids=ids, attention_mask=is_token).last_hidden_state
            for encoder in {network.text_encoder for network in self._networks}
        }
        padding = torch.zeros_like(values[:1, :, 0], dtype=torch.bool)
        boxes, confidences = [], []
        for line, network in enumerate(self._networks):
            tokens = Tokens(values[line, None], positions[line, None], padding)
            seen = Seen(tokens, [heatmaps[line]])
            predicted = network.rank_padded(seen, texts[network.text_encoder], is_token)
            boxes.append(predicted.boxes[-1])
            confidences.append(predicted.confidence)
        return torch.cat(boxes), torch.cat(confidences)
