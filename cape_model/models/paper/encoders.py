"""The pretrained encoders of the image and the text."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from timm.layers import freeze_batch_norm_2d
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from cape_model.models.backbones import create_backbone
from cape_model.models.paper.config import NetworkConfig
from cape_model.runtime.hub import model_source
from cape_model.runtime.loading import loading

STRIDE = 32
TOKEN_SLOTS = 256
"""Of the soft-token head. The last means "no object"."""


def feature_size(size: tuple[int, int]) -> tuple[int, int]:
    """Return how many cells a ResNet makes of so many pixels."""
    return math.ceil(size[0] / STRIDE), math.ceil(size[1] / STRIDE)


class ResNet(nn.Module):
    """A timm ResNet's last feature map. BatchNorm is frozen: batches of four are too small."""

    def __init__(self, name: str, channels: int, *, pretrained: bool) -> None:
        super().__init__()
        body = create_backbone(name, pretrained=pretrained, channels=channels)
        self.width: int = body.num_features
        self.body = freeze_batch_norm_2d(body)

    def forward(self, pixels: Tensor) -> Tensor:
        return self.body.forward_features(pixels)


@dataclass(frozen=True)
class Encoders:
    """The two large encoders, which both lines' networks share where they are frozen."""

    image: ResNet
    text: Any
    tokenizer: Tokenizer

    @staticmethod
    def download(config: NetworkConfig) -> "Encoders":
        """Take the text encoder from the hub. The image encoder comes with the starting weights."""
        with loading("text", config.text_encoder):
            source = model_source(config.text_encoder)
            text = AutoModel.from_pretrained(source, add_pooling_layer=False)
            tokenizer = AutoTokenizer.from_pretrained(source).backend_tokenizer
        return Encoders(_image_encoder(config), text, _limited(tokenizer, text))

    @staticmethod
    def blank(
        config: NetworkConfig, text_config: dict[str, Any], tokenizer: Tokenizer
    ) -> "Encoders":
        """Build the shapes that a checkpoint will fill, with no download."""
        text = AutoModel.from_config(AutoConfig.for_model(**text_config), add_pooling_layer=False)
        return Encoders(_image_encoder(config), text, _limited(tokenizer, text))

    @torch.no_grad()
    def text_features(self, sentence: str) -> Tensor:
        """Return the (tokens, width) features of one sentence."""
        ids = torch.tensor([self.tokenizer.encode(sentence).ids], device=self.text.device)
        return self.text(input_ids=ids).last_hidden_state[0]


def _image_encoder(config: NetworkConfig) -> ResNet:
    return ResNet(config.image_encoder, 3 + config.injects("input"), pretrained=False)


def _limited(tokenizer: Tokenizer, text: Any) -> Tokenizer:
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(TOKEN_SLOTS - 1, text.config.max_position_embeddings - 2))
    return tokenizer
