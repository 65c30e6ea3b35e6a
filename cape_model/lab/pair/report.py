"""How a trained pair does on photos that played no part in training or fitting."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
import torch

from cape_model.config import AnswerConfig, Strategy
from cape_model.core.geometry import Array
from cape_model.core.keypoints import LINES
from cape_model.lab.calibration import calibration_error
from cape_model.lab.pair.fitting import Weighed, accuracy
from cape_model.models.pair.store import Fit
from cape_model.ranking.outlines import gathered
from cape_model.training.pair.examples import Example
from cape_model.training.pair.learning import Fused, batch_of, log_chances, log_support


def measure(cases: Sequence[Weighed], fit: Fit) -> dict[str, Any]:
    """Return the paper's Table 5, the calibration, and the outcome of each kind of request."""
    constants, threshold = fit.ensemble["siglip"], AnswerConfig().resolved_confidence
    both = [c for c in cases if c.example.truth and c.example.case == "both"]

    kinds, outcomes = defaultdict(list), []
    for case in cases:
        pick, chances = case.pick("cape", fit.belief, constants), case.chances(fit.belief)
        outcomes.append((gathered(case.objects, chances, pick)[pick], case.example.is_right[pick]))
        kinds[case.example.kind].append(outcomes[-1])

    def summary(own: list[Any]) -> dict[str, float]:
        chances, is_right = np.array(own).T
        is_sure = chances >= threshold
        counts = {"right": is_right, "resolved": is_sure, "resolved_and_right": is_sure * is_right}
        return {"requests": len(own), **{name: int(flags.sum()) for name, flags in counts.items()}}

    return {
        "strategies": _table(both, fit),
        "where_the_lines_disagree": _table([c for c in both if len(set(_firsts(c))) > 1], fit),
        "calibration_error": round(calibration_error(*np.array(outcomes).T), 4),
        "kinds": {
            "all": summary(outcomes),
            **{k: summary(own) for k, own in sorted(kinds.items())},
        },
    }


def measure_the_scenes(model: Fused, examples: Sequence[Example]) -> dict[str, float]:
    """Return how well it tells what is outside, and points from other arms: 0.5 is by chance."""
    batch = batch_of(example for example in examples if example.scene.gesture)
    batch = batch.at(torch.arange(len(batch.case)))
    with torch.no_grad():
        judged, odds = model.judge(batch), model(batch)[-1]
    none = log_chances(odds, batch.is_object)[:, -1].exp()
    outside, is_a_point = none * judged.outside.mean(dim=-1).sigmoid(), ~batch.is_no_point
    support = log_support(judged, odds, batch.is_object)
    return {
        "outside_auc": _auc(outside[is_a_point].numpy(), batch.is_outside[is_a_point].numpy()),
        "support_auc": _auc(support.numpy(), is_a_point.numpy()),
    }


def _auc(scores: Array, is_true: Array) -> float:
    is_ordered = scores[is_true][:, None] > scores[~is_true]
    return round(float(is_ordered.mean()), 3) if is_ordered.size else 0.5


def _firsts(case: Weighed) -> list[int]:
    return [int(np.nanargmax(case.lists[line])) for line in LINES]


def _table(cases: Sequence[Weighed], fit: Fit) -> dict[str, float]:
    """The paper's Table 5, in per cent."""
    alone = [case.example.is_right[_firsts(case)] for case in cases] or [np.zeros(2)]
    table = dict(zip(("h2f", "w2f"), 100 * np.mean(alone, axis=0), strict=True))
    for strategy in get_args(Strategy):
        table[strategy] = accuracy(cases, strategy, fit.belief, fit.ensemble["siglip"])
    return {"requests": len(cases), **{name: round(float(v), 1) for name, v in table.items()}}
