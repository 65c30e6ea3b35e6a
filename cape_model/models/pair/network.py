"""One line's network, and the two together."""

import torch
from torch import Tensor, nn

from cape_model.core.keypoints import LINES, Line
from cape_model.models.pair.inputs import input_width

_HEADS = 2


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

    def forward(self, inputs: Tensor, is_object: Tensor) -> Tensor:
        """From (batch, objects, numbers) to each object's log-odds against none."""
        tokens = torch.cat([self.none.expand(len(inputs), 1, -1), self.embed(inputs)], dim=1)
        padding = nn.functional.pad(~is_object, (1, 0))
        for layer in self.layers:
            tokens = layer(tokens, src_key_padding_mask=padding)
        scores = self.score(tokens)[..., 0]
        return scores[:, 1:] - scores[:, :1]


class Pair(nn.Module):
    """M_H2F and M_W2F, which share no weight."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.shape = {"width": width, "layers": layers}
        self.h2f, self.w2f = (LineNetwork(line, width, layers) for line in LINES)

    def forward(self, h2f: Tensor, w2f: Tensor, is_object: Tensor) -> Tensor:
        """Return (batch, objects, 2) log-odds."""
        return torch.stack([self.h2f(h2f, is_object), self.w2f(w2f, is_object)], dim=-1)
