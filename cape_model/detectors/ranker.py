"""Weighs the clues about each box, and turns the winner's into the chance that it is right."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from cape_model.detectors.finders import Found
from cape_model.geometry import Array, one_box_an_object
from cape_model.gesture.aim import aim_log_odds
from cape_model.gesture.keypoints import LINES, Gesture, Line
from cape_model.gesture.rays import ray_scores

FITTED = Path(__file__).with_name("ranker.json")
CLUES = ("constant", "share", "fit", "aim")

# DETR is too sure that an unusual cup is no cup. Its square root lets the gesture speak for it.
_FIT_POWER = {"detr": 0.5, "open": 1.0, "both": 1.0}
# The learned model alone expects what YouRefIt shows, near and sizeable referents, and passes over
# a small cup across the room. The plain rays have no such habit, and the two do best together.
_LEARNED_POWER = 0.25
_NOISE = {"detr": 2e-3, "open": 2e-3, "both": 6e-3}  # Any box has up to this much of any class.
_RAY_FLOOR = 2e-4  # What a box far from both lines keeps, for when the arm was no point at all.
_HAND_SIZE = 0.6  # The longest diagonal of a box on a hand, in eye-to-fingertip lengths.


def kind_of_request(found: Found, *, pointed: bool) -> str:
    """Name the calibration to use."""
    clues = "words" if not pointed else "words and gesture" if found.is_named else "gesture"
    return f"{found.scale}: {clues}"


def pointing_weights(gesture: Gesture, boxes_xyxy: Array) -> dict[Line, Array]:
    """Weigh each box by each line. The pointing hand itself gets 0."""
    rays = ray_scores(gesture, boxes_xyxy)
    shared = np.exp(_LEARNED_POWER * aim_log_odds(gesture, boxes_xyxy))
    shared *= ~_on_the_hand(gesture, boxes_xyxy)
    return {line: shared * (rays[line] + _RAY_FLOOR) ** (1 - _LEARNED_POWER) for line in LINES}


def _on_the_hand(gesture: Gesture, boxes_xyxy: Array) -> Array:
    """DETR likes to take a hand for a remote control."""
    wrist, tip = np.array(gesture.wrist), np.array(gesture.fingertip)
    low, high, palm = boxes_xyxy[:, :2], boxes_xyxy[:, 2:], (wrist + tip) / 2
    margin = 0.05 * gesture.reach
    holds_palm = ((low - margin <= palm) & (palm <= high + margin)).all(axis=1)
    is_past_tip = ((low + high) / 2 - tip) @ (tip - wrist) > margin * np.linalg.norm(tip - wrist)
    is_small = np.linalg.norm(high - low, axis=1) < _HAND_SIZE * gesture.reach
    return holds_palm & ~is_past_tip & is_small


def box_weights(found: Found, aim: Array) -> Array:
    """Weigh each box by the detector and the gesture."""
    return np.where(found.fit < _NOISE[found.scale], 0, found.fit ** _FIT_POWER[found.scale] * aim)


def object_shares(boxes_xyxy: Array, weights: Array) -> dict[int, float]:
    """Index the best box of each object, heaviest first, with its share of their weight."""
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    kept = order[one_box_an_object(boxes_xyxy[order])].tolist()
    return dict(zip(kept, (weights[kept] / weights[kept].sum()).tolist(), strict=True))


def clues(share: float, fit: float, aim: float) -> Array:
    """Describe the winner, in the order of `CLUES`."""
    return np.array([1, *np.log([share, fit, aim])])


@cache
def _calibration(kind: str) -> Array:
    fitted = json.loads(FITTED.read_text())["weights"][kind]
    return np.array([fitted[clue] for clue in CLUES])


def confidences(kind: str, shares: dict[int, float], fit: Array, aim: Array) -> dict[int, float]:
    """Give the winner the chance that `scripts/fit_ranker.py` found, and scale the rest with it."""
    if not shares:
        return {}
    winner, share = next(iter(shares.items()))
    chance = float(expit(clues(share, fit[winner], aim[winner]) @ _calibration(kind)))
    scale = min(chance / share, (1 - chance) / max(1 - share, 1e-9))
    return {index: other * scale for index, other in shares.items()} | {winner: chance}
