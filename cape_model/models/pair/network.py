"""One line's network, and the two together."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from cape_model.core.keypoints import LINES, Line
from cape_model.models.pair.inputs import input_width

_HEADS = 2


class Judged(NamedTuple):
    """What both networks say, with the line on the last axis. All are log-odds."""

    objects: Tensor
    """Shape (batch, objects, 2): of each object against none."""
    outside: Tensor
    """Shape (batch, 2): that the thing is out of the picture, given that it is no object."""
    aim: Tensor
    """Shape (batch, 2): the log of `Belief.aim`."""


class LineNetwork(nn.Module):
    """Objects attend to one another, and to a token that stands for "none of them"."""

    def __init__(self, line: Line, width: int, layers: int) -> None:
        super().__init__()
        self.embed = nn.Sequential(  # The stored weights are those of the first and the fourth.
            nn.Linear(input_width(line), 2 * width),
            nn.GELU(),
            nn.Identity(),
            nn.Linear(2 * width, width),
        )
        self.none = nn.Parameter(torch.zeros(1, 1, width))
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, _HEADS, 2 * width, dropout=0, batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.score = nn.Linear(width, 1, bias=False)
        self.of_the_scene = nn.Linear(width, 2)

    def forward(self, inputs: Tensor, is_object: Tensor) -> tuple[Tensor, ...]:
        """From (batch, objects, numbers) to this line's part of `Judged`."""
        tokens = torch.cat([self.none.expand(len(inputs), 1, -1), self.embed(inputs)], dim=1)
        padding = nn.functional.pad(~is_object, (1, 0))
        for layer in self.layers:
            tokens = layer(tokens, src_key_padding_mask=padding)
        scores = self.score(tokens)[..., 0]
        return scores[:, 1:] - scores[:, :1], *self.of_the_scene(tokens[:, 0]).unbind(-1)


class Pair(nn.Module):
    """M_H2F and M_W2F, which share no weight."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.shape = {"width": width, "layers": layers}
        self.h2f, self.w2f = (LineNetwork(line, width, layers) for line in LINES)

    def forward(self, h2f: Tensor, w2f: Tensor, is_object: Tensor, is_faceless: Tensor) -> Judged:
        """Where there is no face, M_W2F answers for both lines."""
        by_h2f, by_w2f = self.h2f(h2f, is_object), self.w2f(w2f, is_object)
        both = (torch.stack(parts, dim=-1) for parts in zip(by_h2f, by_w2f, strict=True))
        return Judged(*(_by_the_hand_alone(part, is_faceless) for part in both))


def _by_the_hand_alone(by_line: Tensor, is_faceless: Tensor) -> Tensor:
    return torch.where(is_faceless.view(-1, *[1] * (by_line.ndim - 1)), by_line[..., 1:], by_line)
