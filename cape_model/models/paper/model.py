"""The network (CAPE paper, section 3.1 and Figure 2)."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import MLP

from cape_model.models.paper.config import NetworkConfig
from cape_model.models.paper.encoders import STRIDE, TOKEN_SLOTS, Encoders, ResNet, feature_size
from cape_model.models.paper.gesture_heads import gesture_heads
from cape_model.models.paper.inputs import pad_and_stack
from cape_model.models.paper.prior import BoxPrior
from cape_model.models.paper.transformer import Transformer, sine_positions

_ALIGNMENT_WIDTH = 64


class Tokens(NamedTuple):
    """A batch of sequences for the transformer."""

    values: Tensor
    positions: Tensor
    padding: Tensor


class Seen(NamedTuple):
    """What the network makes of a batch before it has the words."""

    tokens: Tokens
    heatmaps: Sequence[Tensor]


class Predictions(NamedTuple):
    """The first three are for every decoder layer: (layers, batch, object queries, ...)."""

    boxes: Tensor
    """Centre x, centre y, width and height, as shares of the image."""
    token_logits: Tensor
    alignment: Tensor
    """The cosine of each query with each token of the sentence; -inf for padding."""
    centres: Tensor | None
    keypoints: Tensor
    """(batch, gesture queries, 4): the line's origin and the fingertip."""
    arm_logits: Tensor

    @property
    def confidence(self) -> Tensor:
        """1 - P(no object), for each (batch, query) of the last layer."""
        return 1 - self.token_logits[-1].float().softmax(-1)[..., -1]


def _join(parts: Sequence[Tokens]) -> Tokens:
    return Tokens(*(torch.cat(same, dim=1) for same in zip(*parts, strict=True)))


class CapeNetwork(nn.Module):
    """`look` encodes what needs no words, and `rank` runs the transformer and the heads."""

    def __init__(self, config: NetworkConfig, encoders: Encoders, *, pretrained: bool) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.image_encoder = encoders.image.requires_grad_(not config.freeze_image_encoder)
        self.text_encoder = encoders.text.requires_grad_(not config.freeze_text_encoder)
        text_width = encoders.text.config.hidden_size
        self.image_projection = nn.Conv2d(encoders.image.width, width, 1)
        self.text_projection = nn.Sequential(
            nn.Linear(text_width, width), nn.LayerNorm(width), nn.Dropout(config.dropout)
        )
        if config.injects("embedding"):
            self.heatmap_encoder = ResNet(config.heatmap_encoder, 1, pretrained=pretrained)
            self.heatmap_projection = nn.Conv2d(self.heatmap_encoder.width, width, 1)
        if config.injects("feature"):
            self.heatmap_embedding = nn.Parameter(0.1 * torch.randn(width, 1, 1))

        self.transformer = Transformer(config)
        self.object_queries = nn.Parameter(torch.randn(config.object_queries, width))
        self.gesture_queries = nn.Parameter(torch.randn(config.gesture_queries, width))

        self.box_head = MLP(width, [width, width, 4])
        self.token_head = nn.Linear(width, TOKEN_SLOTS)
        self.query_alignment = nn.Linear(width, _ALIGNMENT_WIDTH)
        self.token_alignment = nn.Linear(width, _ALIGNMENT_WIDTH)
        self.centre_head = MLP(width, [width, width, 2]) if config.centre_head else None
        self.keypoint_head, self.arm_head = gesture_heads(
            width, as_touch_line=config.touch_line_heads
        )
        if config.prior_classes:
            self.prior = BoxPrior(width, text_width, config.prior_classes)
            with torch.no_grad():  # At first the prior alone decides, and the target is early on.
                self.token_head.weight.zero_()
                self.token_head.bias.copy_(-0.5 * torch.arange(TOKEN_SLOTS).clamp(max=24))
                self.token_head.bias[-1] = 2.0

    def frozen_prefixes(self) -> tuple[str, ...]:
        """Name the modules that training leaves alone, and that are stored once for both lines."""
        frozen = {"image_encoder.": self.config.freeze_image_encoder}
        frozen["text_encoder."] = self.config.freeze_text_encoder
        return tuple(prefix for prefix, is_frozen in frozen.items() if is_frozen)

    def image_features(self, images: Sequence[Tensor], heatmaps: Sequence[Tensor]) -> list[Tensor]:
        """Run the image encoder. Each image gets the cells that cover it, without padding."""
        if self.config.injects("input"):
            images = [torch.cat(pair) for pair in zip(images, heatmaps, strict=True)]
        features = self.image_encoder(pad_and_stack(images))
        sizes = [feature_size((image.shape[1], image.shape[2])) for image in images]
        return [f[:, :rows, :columns] for f, (rows, columns) in zip(features, sizes, strict=True)]

    def text_features(self, token_ids: Sequence[Tensor]) -> list[Tensor]:
        """Run the text encoder."""
        real = pad_and_stack([torch.ones_like(ids) for ids in token_ids])
        padded = pad_and_stack(token_ids).masked_fill(
            real == 0, self.text_encoder.config.pad_token_id
        )
        states = self.text_encoder(input_ids=padded, attention_mask=real).last_hidden_state
        return [state[: len(ids)] for state, ids in zip(states, token_ids, strict=True)]

    def look(self, features: Sequence[Tensor], heatmaps: Sequence[Tensor]) -> Seen:
        """Make the tokens of the images and their heatmaps."""
        grid = self.image_projection(pad_and_stack(features))
        valid = pad_and_stack([torch.ones_like(f[0], dtype=torch.bool) for f in features])
        if self.config.injects("feature"):
            cells = [functional.avg_pool2d(heat, STRIDE, ceil_mode=True) for heat in heatmaps]
            grid = grid + pad_and_stack(cells) * self.heatmap_embedding
        parts = [self._grid_tokens(grid, valid)]
        if self.config.injects("embedding"):
            side = self.config.heatmap_size
            squares = [
                functional.interpolate(heat[None], side, mode="bilinear", antialias=True)
                for heat in heatmaps
            ]
            grid = self.heatmap_projection(self.heatmap_encoder(torch.cat(squares)))
            parts.append(self._grid_tokens(grid, torch.ones_like(grid[:, 0], dtype=torch.bool)))
        return Seen(_join(parts), heatmaps)

    def rank(self, seen: Seen, text_features: Sequence[Tensor]) -> Predictions:
        """Bring in the sentences, and predict."""
        is_token = [torch.ones_like(f[:, 0], dtype=torch.bool) for f in text_features]
        return self.rank_padded(seen, pad_and_stack(text_features), pad_and_stack(is_token))

    def rank_padded(self, seen: Seen, text: Tensor, is_token: Tensor) -> Predictions:
        """The same for (batch, tokens, width) features, with a mask of the real tokens."""
        words = self.text_projection(text)
        tokens = _join([seen.tokens, Tokens(words, torch.zeros_like(words), ~is_token)])
        queries = torch.cat([self.object_queries, self.gesture_queries])
        memory, states = self.transformer(*tokens, queries)
        objects, gestures = states.split(
            [len(self.object_queries), len(self.gesture_queries)], dim=2
        )

        token_logits = self.token_head(objects)
        boxes = self.box_head(objects).sigmoid()
        if self.config.prior_classes:
            odds = self.prior(objects, boxes, seen.heatmaps, text, is_token)
            token_logits = token_logits - functional.pad(odds, (TOKEN_SLOTS - 1, 0))
        by_query = functional.normalize(self.query_alignment(objects), dim=-1)
        by_token = functional.normalize(self.token_alignment(memory[:, -text.shape[1] :]), dim=-1)
        return Predictions(
            boxes=boxes,
            token_logits=token_logits,
            alignment=(by_query @ by_token.mT).masked_fill(~is_token[:, None], -torch.inf),
            centres=None if self.centre_head is None else self.centre_head(objects[-1]).sigmoid(),
            keypoints=self.keypoint_head(gestures[-1]).sigmoid(),
            arm_logits=self.arm_head(gestures[-1]),
        )

    def _grid_tokens(self, grid: Tensor, valid: Tensor) -> Tokens:
        positions = sine_positions(valid, self.config.width)
        return Tokens(grid.flatten(2).mT, positions, ~valid.flatten(1))
