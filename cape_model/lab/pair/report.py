"""How a trained pair does on photos that played no part in training or fitting."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np

from cape_model.config import AnswerConfig, Strategy
from cape_model.core.keypoints import LINES
from cape_model.lab.calibration import calibration_error
from cape_model.lab.pair.fitting import Weighed, accuracy
from cape_model.models.pair.store import Fit
from cape_model.ranking import fusion
from cape_model.ranking.outlines import gathered


def measure(cases: Sequence[Weighed], fit: Fit) -> dict[str, Any]:
    """Return the paper's Table 5, the calibration, and the outcome of each kind of request."""
    constants, threshold = fit.ensemble["siglip"], AnswerConfig().resolved_confidence
    both = [c for c in cases if c.example.truth and c.example.case == "both"]
    table = {
        line.name.lower(): 100
        * np.mean([c.example.is_right[np.nanargmax(c.lists[line])] for c in both])
        for line in LINES
    }
    table |= {strategy: accuracy(both, strategy, constants) for strategy in get_args(Strategy)}

    kinds, outcomes = defaultdict(list), []
    for case in cases:
        pick = case.pick("cape", constants)
        chances = fusion.chances(fusion.weighed(case.terms, fit.belief))
        outcomes.append((gathered(case.objects, chances, pick)[pick], case.example.is_right[pick]))
        kinds[case.example.kind].append(outcomes[-1])

    def summary(own: list[Any]) -> dict[str, float]:
        chances, is_right = np.array(own).T
        is_sure = chances >= threshold
        counts = {"right": is_right, "resolved": is_sure, "resolved_and_right": is_sure * is_right}
        return {"requests": len(own), **{name: int(flags.sum()) for name, flags in counts.items()}}

    return {
        "strategies": {
            "requests": len(both),
            **{name: round(float(v), 1) for name, v in table.items()},
        },
        "calibration_error": round(calibration_error(*np.array(outcomes).T), 4),
        "kinds": {
            "all": summary(outcomes),
            **{k: summary(own) for k, own in sorted(kinds.items())},
        },
    }
