"""Examples as tensors, and the loss of the two networks on them."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cape_model.core.belief import LEAST_FIT
from cape_model.core.keypoints import LINES, Line
from cape_model.models.pair.inputs import line_inputs, stacked
from cape_model.models.pair.network import Judged, Pair
from cape_model.ranking.fusion import CASES
from cape_model.ranking.shortlist import LENGTH
from cape_model.training.pair.examples import Example

_PARTS = ("h2f", "w2f", "either", "constant")
_CHUNK = 512
_AIM = 0.2  # How much telling points from other arms counts beside finding the referent. Set.
# Each network learns most from the people who aim along its line, so that the two differ. Set.
_SHARES = {Line.H2F: (1.5, 0.5), Line.W2F: (0.2, 1.8), Line.BOTH: (1.0, 1.0)}


class Batch(NamedTuple):
    """Examples as tensors, with a row for each of `LENGTH` objects."""

    h2f: Tensor
    w2f: Tensor
    is_object: Tensor
    is_right: Tensor
    case: Tensor
    is_faceless: Tensor
    is_outside: Tensor
    is_no_point: Tensor
    shares: Tensor
    """Shape (examples, 2): how much each network alone is to learn from it."""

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
            columns["faceless"][:, 0] > 0,
            np.array([example.is_outside for example in chunk]),
            np.array([example.is_no_point for example in chunk]),
            np.array([_SHARES[example.nearer_line] for example in chunk], np.float32),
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
        start = {"h2f": 0.5, "w2f": 0.5, "either": 0.0, "constant": 0.0}
        given = [
            [(belief or {}).get(f"{case}.{part}", start[part]) for part in _PARTS] for case in CASES
        ]
        self.networks, self.weights = networks, nn.Parameter(torch.tensor(given))

    def forward(self, batch: Batch) -> Sequence[Tensor]:
        """Return the log-odds by H2F, by W2F and by both."""
        return self._beliefs(self.judge(batch), batch)

    def judge(self, batch: Batch) -> Judged:
        """Run the networks."""
        return self.networks(batch.h2f, batch.w2f, batch.is_object, batch.is_faceless)

    def loss(self, batch: Batch, *, of_the_scene: bool = False) -> Tensor:
        """Each network must be right alone, and the two together.

        `of_the_scene` needs examples that are out of the picture, and arms that do not point.
        """
        judged = self.judge(batch)
        beliefs = self._beliefs(judged, batch)
        *alone, both = (surprise(odds, batch.is_object, batch.is_right) for odds in beliefs)
        by_line = (torch.stack(alone, dim=-1) * batch.shares).mean(dim=-1)
        loss = ((by_line + both) * ~batch.is_no_point).mean()
        return loss + _scene_loss(judged, beliefs[-1].detach(), batch) if of_the_scene else loss

    def _beliefs(self, judged: Judged, batch: Batch) -> Sequence[Tensor]:
        h2f, w2f = judged.objects.unbind(-1)
        terms = torch.stack([h2f, w2f, h2f.logaddexp(w2f), torch.ones_like(h2f)], dim=-1)
        return h2f, w2f, (terms * self.weights[batch.case, None]).sum(dim=-1)

    def belief(self) -> dict[str, float]:
        """Return the weights by their terms' names."""
        rows = zip(CASES, self.weights.tolist(), strict=True)
        return {
            f"{case}.{part}": round(w, 4)
            for case, row in rows
            for part, w in zip(_PARTS, row, strict=True)
        }


def log_support(judged: Judged, odds: Tensor, is_object: Tensor) -> Tensor:
    """The log of `Belief.support`."""
    none = log_chances(odds, is_object)[:, -1].exp()
    unexplained = none * (1 - judged.outside.mean(dim=-1).sigmoid().detach())
    return judged.aim.mean(dim=-1) + (1 - unexplained).clamp(min=LEAST_FIT).log()


def _scene_loss(judged: Judged, odds: Tensor, batch: Batch) -> Tensor:
    """Points and other arms count the same in all, so that the support is a likelihood ratio."""
    has_an_arm = batch.case != CASES.index("words")
    is_a_point = has_an_arm & ~batch.is_no_point
    entropy = partial(nn.functional.binary_cross_entropy_with_logits, reduction="none")
    outside = entropy(judged.outside.mean(dim=-1), batch.is_outside.float())
    loss = (outside * (is_a_point & ~batch.is_right.any(dim=1))).mean()
    aim = entropy(log_support(judged, odds, batch.is_object), is_a_point.float())
    for side in (is_a_point, batch.is_no_point):
        loss = loss + _AIM * (aim * side).sum() / side.sum().clamp(min=1)
    return loss
