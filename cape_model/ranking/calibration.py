"""Weighs the clues about each box, and turns the winner's into the chance that it is right."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from cape_model.core.geometry import SAME_OBJECT_IOU, Array, one_box_an_object, pairwise_iou
from cape_model.core.keypoints import LINES, Line
from cape_model.core.objects import Objects

FITTED = Path(__file__).with_name("calibration.json")
CLUES = ("constant", "share", "fit", "aim", "lead", "support")

# DETR is too sure that an unusual cup is no cup. Its square root lets the gesture speak for it.
_FIT_POWER = {"detr": 0.5, "open": 1.0, "both": 1.0}
# The learned model alone expects what YouRefIt shows, near and sizeable referents, and passes over
# a small cup across the room. The plain rays have no such habit, and the two do best together.
_LEARNED_POWER = 0.25
_NOISE = {"detr": 2e-3, "open": 2e-3, "both": 6e-3}  # Any box has up to this much of any class.
_RAY_FLOOR = 2e-4  # What a box far from both lines keeps, for when the arm was no point at all.
_AGREEING_IOU = 0.7
_SCALES = ("detr", "open", "both")


def fit_of(objects: Objects) -> Array:
    """Return how well each box fits the noun, or else how surely it holds any object."""
    return objects.column("noun" if "noun" in objects.columns else "objectness")


def pointing_weights(objects: Objects, *, pointed: bool) -> dict[Line, Array]:
    """Weigh each box by each line, and by both. What is likely the pointing hand itself gets 0."""
    if not pointed:
        return dict.fromkeys((*LINES, Line.BOTH), np.ones(len(objects)))
    shared = np.exp(_LEARNED_POWER * objects.column("aim")) * (1 - objects.column("on_hand"))
    rays = {line: objects.column(f"{line.name.lower()}_ray") for line in LINES}
    own = {line: shared * (rays[line] + _RAY_FLOOR) ** (1 - _LEARNED_POWER) for line in LINES}
    return own | {Line.BOTH: np.sqrt(own[Line.H2F] * own[Line.W2F])}


def object_shares(boxes_xyxy: Array, weights: Array) -> dict[int, float]:
    """Index the best box of each object, heaviest first, with its share of their weight."""
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    kept = order[one_box_an_object(boxes_xyxy[order])].tolist()
    return dict(zip(kept, (weights[kept] / weights[kept].sum()).tolist(), strict=True))


def clues(objects: Objects, weights: Array, aim: Array, winner: int, share: float) -> Array:
    """Describe the winner, in the order of `CLUES`.

    Its lead is a share in which faint rivals count for little. Its support is how many boxes agree
    on its edges.
    """
    overlaps, fit = pairwise_iou(objects.xyxy[winner], objects.xyxy)[0], fit_of(objects)
    squares = (weights / weights[winner]) ** 2
    lead = squares[overlaps >= SAME_OBJECT_IOU].sum() / squares.sum()
    support = fit[overlaps >= _AGREEING_IOU].sum() / fit[winner]
    return np.array([1, *np.log([share, fit[winner], aim[winner], lead, support])])


@cache
def _calibration(kind: str) -> Array:
    fitted = json.loads(FITTED.read_text())["weights"][kind]
    return np.array([fitted[clue] for clue in CLUES])


def confidences(objects: Objects, aim: Array, factors: Array, *, pointed: bool) -> dict[int, float]:
    """Give the winner its fitted chance, and scale the rest with it."""
    fit, whose = fit_of(objects), _SCALES[int(np.nan_to_num(objects.column("scale")[0]))]
    weights = np.where(fit < _NOISE[whose], 0, fit ** _FIT_POWER[whose] * aim) * factors
    if not (shares := object_shares(objects.xyxy, weights)):
        return {}
    winner, share = next(iter(shares.items()))
    is_named = "noun" in objects.columns
    given = "words" if not pointed else "words and gesture" if is_named else "gesture"
    fitted = _calibration(f"{whose}: {given}")
    chance = float(expit(clues(objects, weights, aim, winner, share) @ fitted))
    scale = min(chance / share, (1 - chance) / max(1 - share, 1e-9))
    return {index: other * scale for index, other in shares.items()} | {winner: chance}
