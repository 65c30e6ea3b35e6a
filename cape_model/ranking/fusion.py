"""The belief: one softmax over the two networks' log-odds and the scorer's score.

Every chance that the shipped pair gives is written here.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import logit, softmax

from cape_model.core.geometry import Array, box_areas
from cape_model.core.objects import Objects

CASES = ("words", "gesture", "both")
"""What a request gives. The two networks overlap more in one than another, so each has weights."""

# These are set, not fitted. The weights that go with them are fitted, in the pair's `cape.json`.
_LIMIT = 10.0  # Log-odds. The fit has seen few scores beyond this.
_SMALL_CROP = 48**2  # Pixels. What the scorer says of fewer has a weight of its own.
_CLIP_LOGITS = 25.0  # A CLIP score is 0.04 of CLIP's own logit.


def case_of(*, is_pointed: bool, is_named: bool) -> str:
    """Return one of `CASES`."""
    return "words" if not is_pointed else "both" if is_named else "gesture"


def network_terms(odds: Array, case: str) -> dict[str, Array]:
    """From (..., 2) log-odds. By `either`, one line may carry an object that the other misses."""
    h2f, w2f = np.moveaxis(odds, -1, 0)
    terms = {
        "h2f": h2f,
        "w2f": w2f,
        "either": np.logaddexp(h2f, w2f),
        "constant": np.ones_like(h2f),
    }
    return {f"{case}.{name}": values for name, values in terms.items()}


def siglip_terms(objects: Objects) -> dict[str, Array]:
    """A name says more the fewer detectors have a word for it, so it has weights for each case."""
    terms: dict[str, Array] = {}
    columns = {"name" if objects.is_named else "unknown_name": "name_score", "looks": "looks_score"}
    if objects.is_named and "noun" not in objects.columns:
        columns["open_name"] = "name_score"
    for prefix, column in columns.items():
        if column in objects.columns:
            is_scored = ~np.isnan(objects.columns[column])
            score = np.nan_to_num(objects.columns[column]).clip(-_LIMIT, _LIMIT)
            parts = {"for": score.clip(min=0), "against": score.clip(max=0)}
            parts["if_small"] = score * (box_areas(objects.xyxy) < _SMALL_CROP)
            if prefix == "name":
                parts["behind"] = is_scored * (score - score[is_scored].max())
            parts |= {"scored": 1.0 * is_scored, "unscored": 1.0 * ~is_scored}
            terms |= {f"{prefix}.{part}": values for part, values in parts.items()}
    return terms


def unfitted_evidence(scores: Array, kind: str) -> Array:
    """Return log-odds from a scorer that the belief was not fitted with, to count with weight 1.

    Only DBNet's score is a chance. Any other can say which box fits best, and no more.
    """
    if kind == "dbnet":
        odds = logit(scores).clip(-_LIMIT, _LIMIT)
    else:
        odds = (scores - np.nanmax(scores)) * (_CLIP_LOGITS if kind == "clip" else 1)
    return np.nan_to_num(odds, nan=min(np.nanmin(odds), 0))


def weighed(terms: Mapping[str, Array], weights: Mapping[str, float]) -> Array:
    """Add terms up to log-odds. An older checkpoint has no weight for some."""
    return np.sum([weights.get(name, 0) * values for name, values in terms.items()], axis=0)


def even_odds(count: int) -> Array:
    """Return log-odds for objects that are all as likely, and together as likely as none."""
    return np.full(count, -np.log(count))


def chances(log_odds: Array) -> Array:
    """Return each object's chance. What they lack to 1 is the chance of none, whose logit is 0."""
    return softmax(np.append(log_odds, 0))[:-1]
