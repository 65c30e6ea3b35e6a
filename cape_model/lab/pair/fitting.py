"""Fits the belief and the ensemble's constants, on photos that the networks were not trained on."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tqdm import tqdm

from cape_model.config import UNSCORED, Strategy
from cape_model.config.constants import Constants
from cape_model.core.geometry import Array
from cape_model.core.objects import Objects
from cape_model.core.protocols import Scorer
from cape_model.ranking import fusion
from cape_model.ranking.ensemble import Confidences, choose
from cape_model.ranking.pair import contenders, line_lists, lists_for
from cape_model.ranking.scoring import scored, wording_for
from cape_model.ranking.shortlist import LENGTH
from cape_model.training.pair.examples import Example
from cape_model.training.pair.learning import Fused, batch_of, surprise

_SCORER_TERMS = [
    f"{prefix}.{part}"
    for prefix in ("name", "open_name", "unknown_name", "looks")
    for part in ("for", "against", "if_small", "scored", "unscored")
] + ["name.behind"]
_RIDGE = 4.0  # Keeps a scorer's weight that few examples bear on near 0.
_TRAINED_RIDGE = 100.0  # The networks' own weights were learnt from forty times as many examples.
_WEIGHTS = (0.0, 0.005, 0.01, 0.02, 0.04, 0.08)
_THRESHOLDS = (0.2, 0.4, 0.95)
_SMALL_AREAS = (1, 0.1, 0.0176, 0.0048)
_NOISE = 2.0  # Points of accuracy that the validation set cannot tell apart.


@dataclass(frozen=True, eq=False)
class Weighed:
    """An example that the networks, and perhaps the scorer, have seen."""

    example: Example
    lists: Confidences
    objects: Objects
    terms: dict[str, Array]

    def chances(self, belief: Mapping[str, float]) -> Array:
        """Return each object's chance."""
        return fusion.chances(fusion.weighed(self.terms, belief))

    def pick(self, strategy: Strategy, belief: Mapping[str, float], constants: Constants) -> int:
        """Return the row that an ensemble picks."""
        scores, relative = (
            self.objects.column("score"),
            self.objects.xyxy / (self.example.scene.size * 2),
        )
        if strategy not in UNSCORED and "score" not in self.objects.columns:
            strategy = "both_lines"
        rows = contenders(self.lists, is_pointed=bool(self.example.scene.gesture))
        lists = lists_for(strategy, self.lists, rows, self.chances(belief))
        entry = choose(
            strategy, lists, relative, lambda rows: scores[list(rows)].tolist(), constants
        )
        assert entry
        return entry.row


@torch.no_grad()
def weigh(model: Fused, examples: Sequence[Example], scorer: Scorer | None) -> list[Weighed]:
    """Run the networks, and the scorer on the contenders, as the ranker does."""
    examples = [one for one in examples if len(one.objects) and not one.is_no_point]
    h2f, w2f, both = (
        odds.double().numpy() for odds in model(batch_of(examples).at(torch.arange(len(examples))))
    )
    found = []
    for row, example in enumerate(tqdm(examples, "Scoring", mininterval=10, disable=not scorer)):
        objects, count = example.objects, len(example.objects)
        by_line = np.stack([h2f[row, :count], w2f[row, :count]], axis=1)
        lists = line_lists(by_line, both[row, :count])
        if scorer and wording_for(scorer, example.mention):
            rows = contenders(lists, is_pointed=bool(example.scene.gesture))
            objects = scored(scorer, example.scene.image, objects, rows, example.mention)
        terms = fusion.network_terms(by_line, example.case) | fusion.siglip_terms(objects)
        found.append(Weighed(example, lists, objects, terms))
    return found


def fit_belief(cases: Sequence[Weighed], start: dict[str, float]) -> dict[str, float]:
    """Return the weights under which the right answers are likeliest."""
    start = dict.fromkeys(_SCORER_TERMS, 0.0) | start
    terms = torch.zeros(len(cases), LENGTH, len(start))
    for row, case in enumerate(cases):
        for name, values in case.terms.items():
            terms[row, : len(values), list(start).index(name)] = torch.from_numpy(values)
    batch, prior = batch_of(case.example for case in cases), torch.tensor(list(start.values()))
    ridge = torch.tensor([_RIDGE if name in _SCORER_TERMS else _TRAINED_RIDGE for name in start])
    weights = prior.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = surprise(terms @ weights, batch.is_object, batch.is_right).sum()
        total = (total + (ridge * (weights - prior).square()).sum()) / len(cases)
        total.backward()
        return total

    optimizer.step(loss)
    return {name: round(weight, 4) for name, weight in zip(start, weights.tolist(), strict=True)}


def accuracy(
    cases: Sequence[Weighed], strategy: Strategy, belief: Mapping[str, float], constants: Constants
) -> float:
    """Return the percentage of right picks, among the requests that have a referent."""
    found = [case for case in cases if case.example.truth]
    picks = [case.example.is_right[case.pick(strategy, belief, constants)] for case in found]
    return 100 * float(np.mean(picks or [0]))


def fit_constants(cases: Sequence[Weighed], belief: Mapping[str, float]) -> Constants:
    """Search a grid, as the paper does. The threshold is chosen with `clip_top2`."""
    cases = [case for case in cases if "score" in case.objects.columns]
    threshold = max(
        _THRESHOLDS,
        key=lambda t: accuracy(cases, "clip_top2", belief, Constants(runner_up_threshold=t)),
    )
    grid = [
        Constants(weight=weight, runner_up_threshold=threshold, small_area=area)
        for area, weight in itertools.product(_SMALL_AREAS, _WEIGHTS)
    ]
    # Of those that do as well as the best, the one that leaves least to the scorer alone.
    scores = [accuracy(cases, "cape", belief, constants) for constants in grid]
    return next(c for c, score in zip(grid, scores, strict=True) if score >= max(scores) - _NOISE)
