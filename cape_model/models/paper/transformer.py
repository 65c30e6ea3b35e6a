"""DETR's transformer: post-norm, with positions added to queries and keys in every layer."""

import math

import torch
from torch import Tensor, nn

from cape_model.models.paper.config import NetworkConfig


def sine_positions(valid: Tensor, width: int) -> Tensor:
    """Return (batch, cells, width) positions for a (batch, rows, columns) mask of real cells.

    They run from 0 to 2 pi over the real cells, so that grids of different sizes line up.
    """
    periods = 10000 ** (torch.arange(width // 4, device=valid.device) / (width // 4))
    halves = []
    for axis in (1, 2):
        steps = valid.cumsum(axis, dtype=torch.float32)
        angles = 2 * math.pi * steps / (steps.amax(axis, keepdim=True) + 1e-6)
        phases = angles[..., None] / periods
        halves.append(torch.stack([phases.sin(), phases.cos()], dim=-1).flatten(-2))
    return torch.cat(halves, dim=-1).flatten(1, 2)


class _Attention(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.heads = nn.MultiheadAttention(
            config.width, config.heads, config.dropout, batch_first=True
        )
        self.dropout = nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(config.width)

    def forward(
        self, x: Tensor, positions: Tensor, keys: Tensor, values: Tensor, padding: Tensor | None
    ) -> Tensor:
        attended, _ = self.heads(x + positions, keys, values, padding, need_weights=False)
        return self.norm(x + self.dropout(attended))


class _FeedForward(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.expand = nn.Linear(config.width, config.feedforward_width)
        self.reduce = nn.Linear(config.feedforward_width, config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(config.width)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(x + self.dropout(self.reduce(self.dropout(self.expand(x).relu()))))


class _EncoderLayer(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.own = _Attention(config)
        self.feedforward = _FeedForward(config)

    def forward(self, tokens: Tensor, positions: Tensor, padding: Tensor) -> Tensor:
        return self.feedforward(self.own(tokens, positions, tokens + positions, tokens, padding))


class _DecoderLayer(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.own = _Attention(config)
        self.cross = _Attention(config)
        self.feedforward = _FeedForward(config)

    def forward(
        self, x: Tensor, queries: Tensor, keys: Tensor, memory: Tensor, padding: Tensor
    ) -> Tensor:
        x = self.own(x, queries, x + queries, x, None)
        return self.feedforward(self.cross(x, queries, keys, memory, padding))


class Transformer(nn.Module):
    """Encodes the tokens of all modalities together, and decodes the queries against them."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.encoder = nn.ModuleList(_EncoderLayer(config) for _ in range(config.encoder_layers))
        self.decoder = nn.ModuleList(_DecoderLayer(config) for _ in range(config.decoder_layers))
        self.norm = nn.LayerNorm(config.width)

    def forward(
        self, tokens: Tensor, positions: Tensor, padding: Tensor, queries: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the encoded tokens, and the (layers, batch, queries, width) decoder states."""
        for layer in self.encoder:
            tokens = layer(tokens, positions, padding)
        queries = queries.expand(len(tokens), -1, -1)
        x, keys, states = torch.zeros_like(queries), tokens + positions, []
        for layer in self.decoder:
            x = layer(x, queries, keys, tokens, padding)
            states.append(x)
        return tokens, self.norm(torch.stack(states))
