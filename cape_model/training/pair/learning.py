"""Examples as tensors, and the loss of the two networks on them."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cape_model.core.keypoints import LINES
from cape_model.models.pair.inputs import line_inputs, stacked
from cape_model.models.pair.network import Pair
from cape_model.ranking.fusion import CASES
from cape_model.ranking.shortlist import LENGTH
from cape_model.training.pair.examples import Example

_PARTS = ("h2f", "w2f", "constant")
_CHUNK = 512


class Batch(NamedTuple):
    """Examples as tensors, with a row for each of `LENGTH` objects."""

    h2f: Tensor
    w2f: Tensor
    is_object: Tensor
    is_right: Tensor
    case: Tensor

    def at(self, rows: Tensor) -> "Batch":
        """Select examples."""
        return Batch(
            self.h2f[rows].float(), self.w2f[rows].float(), *(part[rows] for part in self[2:])
        )


def batch_of(examples: Iterable[Example]) -> Batch:
    """Keep of each example only its numbers."""
    chunks, rest = [], iter(examples)
    while chunk := list(islice(rest, _CHUNK)):
        columns = stacked([example.objects.columns for example in chunk], LENGTH)
        counts = np.array([len(example.objects) for example in chunk])
        parts = [
            *(line_inputs(columns, line).astype(np.float16) for line in LINES),
            np.arange(LENGTH) < counts[:, None],
            np.stack([np.pad(e.is_right, (0, LENGTH - len(e.objects))) for e in chunk]),
            np.array([CASES.index(example.case) for example in chunk]),
        ]
        chunks.append(list(map(torch.from_numpy, parts)))
    return Batch(*map(torch.cat, zip(*chunks, strict=True)))


def log_chances(odds: Tensor, is_object: Tensor) -> Tensor:
    """The softmax over the objects and, last, "none of them"."""
    return nn.functional.pad(odds.masked_fill(~is_object, -1e4), (0, 1)).log_softmax(dim=1)


def surprise(odds: Tensor, is_object: Tensor, is_right: Tensor) -> Tensor:
    """Minus the log of each example's chance of a right answer."""
    answers = torch.cat([is_right, ~is_right.any(dim=1, keepdim=True)], dim=1)
    return -log_chances(odds, is_object).masked_fill(~answers, -1e4).logsumexp(dim=1)


class Fused(nn.Module):
    """The pair, and the belief's weights for its log-odds."""

    def __init__(self, networks: Pair, belief: dict[str, float] | None = None) -> None:
        super().__init__()
        start = {"h2f": 0.5, "w2f": 0.5, "constant": 0.0}
        given = [
            [(belief or {}).get(f"{case}.{part}", start[part]) for part in _PARTS] for case in CASES
        ]
        self.networks, self.weights = networks, nn.Parameter(torch.tensor(given))

    def forward(self, batch: Batch) -> Sequence[Tensor]:
        """Return the log-odds by H2F, by W2F and by both."""
        odds = self.networks(batch.h2f, batch.w2f, batch.is_object)
        weights = self.weights[batch.case, None]
        return (*odds.unbind(-1), (odds * weights[..., :2]).sum(dim=-1) + weights[..., 2])

    def loss(self, batch: Batch) -> Tensor:
        """Each network must be right alone, and the two together."""
        h2f, w2f, both = (
            surprise(odds, batch.is_object, batch.is_right).mean() for odds in self(batch)
        )
        return (h2f + w2f) / 2 + both

    def belief(self) -> dict[str, float]:
        """Return the weights by their terms' names."""
        rows = zip(CASES, self.weights.tolist(), strict=True)
        return {
            f"{case}.{part}": round(w, 4)
            for case, row in rows
            for part, w in zip(_PARTS, row, strict=True)
        }
