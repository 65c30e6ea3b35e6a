"""A head start on each box's score, for runs too short to learn one. It is not in the paper.

The paper's network learns through twelve layers which query lies on the ray and fits the words.
That takes many epochs. This reads the three clues directly: DETR's own class scores, the classes
that the sentence asks for, and the heat inside the box.
"""

import itertools
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import MLP

_GRID = torch.tensor(list(itertools.product((-0.4, -0.2, 0.0, 0.2, 0.4), repeat=2)))
_CENTRE = len(_GRID) // 2
_CLUES = 7


class BoxPrior(nn.Module):
    """Gives log-odds that are added to the soft-token head's."""

    def __init__(self, width: int, text_width: int, classes: int) -> None:
        super().__init__()
        self.classes = nn.Linear(width, classes)
        # RoBERTa's features are mostly one constant vector, which would swamp the word.
        self.standardise = nn.BatchNorm1d(text_width, affine=False)
        self.preference = nn.Linear(text_width, classes - 1)
        self.mix = MLP(_CLUES, [64, 1])
        self.grid = nn.Buffer(_GRID.clone(), persistent=False)
        for tensor in (*self.preference.parameters(), self.mix[3].weight):
            nn.init.zeros_(tensor)

    def forward(
        self,
        queries: Tensor,
        boxes: Tensor,
        heatmaps: Sequence[Tensor],
        text: Tensor,
        is_token: Tensor,
    ) -> Tensor:
        """`queries` and `boxes` are (layers, batch, queries, ...), and so is the result."""
        if self.training:  # Padding must stay out of the statistics.
            real = self.standardise(text[is_token])
            tokens = real.new_zeros(text.shape).index_put((is_token,), real)
        else:
            tokens = self.standardise(text.mT).mT * is_token[..., None]
        counts = is_token.sum(dim=1, keepdim=True) * text.shape[-1]
        sentences = tokens.sum(dim=1) / (0.02 * counts) ** 0.5
        logits = self.classes(queries)
        wanted = logits[..., :-1] + self.preference(sentences)[:, None]
        odds = (wanted.logsumexp(dim=-1) - logits[..., -1]) / 3  # DETR's are too sure to overrule.

        boxes = boxes.detach().float()
        points = boxes[..., None, :2] + self.grid * boxes[..., None, 2:]
        heat = torch.stack([_heat_at(points[:, i], h) for i, h in enumerate(heatmaps)], dim=1)
        pooled = torch.stack([heat.mean(dim=-1), heat.amax(dim=-1), heat[..., _CENTRE]], dim=-1)
        clues = [
            odds[..., None],
            (pooled + 0.01).log() + 2,
            pooled[..., :1] * 4,
            boxes[..., 2:].log() + 2,
        ]
        return odds[..., None] + self.mix(torch.cat(clues, dim=-1))


def _heat_at(points: Tensor, heatmap: Tensor) -> Tensor:
    """Sample a (1, height, width) heatmap at (layers, queries, points, 2) relative places."""
    sampled = functional.grid_sample(
        heatmap[None], 2 * points.flatten(0, 1)[None] - 1, align_corners=False
    )
    return sampled.view(points.shape[:-1])
