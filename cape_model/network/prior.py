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
        for tensor in (*self.preference.parameters(), self.mix[3].weight):
            nn.init.zeros_(tensor)

    def forward(
        self, queries: Tensor, boxes: Tensor, heatmaps: Sequence[Tensor], text: Sequence[Tensor]
    ) -> Tensor:
        """`queries` and `boxes` are (layers, batch, queries, ...), and so is the result."""
        tokens = self.standardise(torch.cat(list(text))).split([len(t) for t in text])
        sentences = torch.stack([t.sum(dim=0) / (0.02 * t.numel()) ** 0.5 for t in tokens])
        logits = self.classes(queries)
        wanted = logits[..., :-1] + self.preference(sentences)[:, None]
        odds = (wanted.logsumexp(dim=-1) - logits[..., -1]) / 3  # DETR's are too sure to overrule.

        boxes = boxes.detach().float()
        heat = torch.stack([_heat_in(boxes[:, i], h) for i, h in enumerate(heatmaps)], dim=1)
        pooled = torch.stack([heat.mean(dim=-1), heat.amax(dim=-1), heat[..., _CENTRE]], dim=-1)
        clues = [
            odds[..., None],
            (pooled + 0.01).log() + 2,
            pooled[..., :1] * 4,
            boxes[..., 2:].log() + 2,
        ]
        return odds[..., None] + self.mix(torch.cat(clues, dim=-1))


def _heat_in(boxes: Tensor, heatmap: Tensor) -> Tensor:
    """Sample a (1, height, width) heatmap on a grid in each of (layers, queries, 4) boxes."""
    points = boxes[..., None, :2] + _GRID.to(boxes) * boxes[..., None, 2:]
    sampled = functional.grid_sample(
        heatmap[None], 2 * points.flatten(0, 1)[None] - 1, align_corners=False
    )
    return sampled.view(*boxes.shape[:2], -1)
