"""Weighs the clues about each box, and turns the winner's into the chance that it is right."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from cape_model.detectors.finders import Found
from cape_model.geometry import SAME_OBJECT_IOU, Array, one_box_an_object, pairwise_iou
from cape_model.gesture.aim import aim_log_odds
from cape_model.gesture.keypoints import LINES, Gesture, Line
from cape_model.gesture.rays import ray_scores

FITTED = Path(__file__).with_name("ranker.json")
CLUES = ("constant", "share", "fit", "aim", "lead", "support")

# DETR is too sure that an unusual cup is no cup. Its square root lets the gesture speak for it.
_FIT_POWER = {"detr": 0.5, "open": 1.0, "both": 1.0}
# The learned model alone expects what YouRefIt shows, near and sizeable referents, and passes over
# a small cup across the room. The plain rays have no such habit, and the two do best together.
_LEARNED_POWER = 0.25
_NOISE = {"detr": 2e-3, "open": 2e-3, "both": 6e-3}  # Any box has up to this much of any class.
_RAY_FLOOR = 2e-4  # What a box far from both lines keeps, for when the arm was no point at all.
_AGREEING_IOU = 0.7
_HAND_SIZE = 0.6  # The longest diagonal of a box on a hand, in eye-to-fingertip lengths.
_NEAR_THE_HAND = 0.5  # In the same unit.
_FAINT = 0.06  # In COCO, half of the hands with no object near have a box of this much beside them.


def kind_of_request(found: Found, *, pointed: bool) -> str:
    """Name the calibration to use."""
    clues = "words" if not pointed else "words and gesture" if found.is_named else "gesture"
    return f"{found.scale}: {clues}"


def pointing_weights(gesture: Gesture, found: Found) -> dict[Line, Array]:
    """Weigh each box by each line, and by both. What is likely the pointing hand itself gets 0."""
    boxes_xyxy = found.boxes_xyxy
    rays = ray_scores(gesture, boxes_xyxy)
    shared = np.exp(_LEARNED_POWER * aim_log_odds(gesture, boxes_xyxy))
    shared *= ~_on_the_hand(gesture, found)
    own = {line: shared * (rays[line] + _RAY_FLOOR) ** (1 - _LEARNED_POWER) for line in LINES}
    return own | {Line.BOTH: np.sqrt(own[Line.H2F] * own[Line.W2F])}


def _on_the_hand(gesture: Gesture, found: Found) -> Array:
    """DETR likes to take a hand for a remote control, and scatters faint boxes around it."""
    wrist, tip = np.array(gesture.wrist), np.array(gesture.fingertip)
    low, high, palm = found.boxes_xyxy[:, :2], found.boxes_xyxy[:, 2:], (wrist + tip) / 2
    margin = 0.05 * gesture.reach
    holds_palm = ((low - margin <= palm) & (palm <= high + margin)).all(axis=1)
    is_past_tip = ((low + high) / 2 - tip) @ (tip - wrist) > margin * np.linalg.norm(tip - wrist)
    is_small = np.linalg.norm(high - low, axis=1) < _HAND_SIZE * gesture.reach
    is_near = np.linalg.norm((low + high) / 2 - tip, axis=1) < _NEAR_THE_HAND * gesture.reach
    is_faint = (found.fit < _FAINT) & (not found.is_named)
    return is_small & (holds_palm & ~is_past_tip | is_near & is_faint)


def box_weights(found: Found, aim: Array) -> Array:
    """Weigh each box by the detector and the gesture."""
    return np.where(found.fit < _NOISE[found.scale], 0, found.fit ** _FIT_POWER[found.scale] * aim)


def object_shares(boxes_xyxy: Array, weights: Array) -> dict[int, float]:
    """Index the best box of each object, heaviest first, with its share of their weight."""
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    kept = order[one_box_an_object(boxes_xyxy[order])].tolist()
    return dict(zip(kept, (weights[kept] / weights[kept].sum()).tolist(), strict=True))


def clues(found: Found, weights: Array, aim: Array, winner: int, share: float) -> Array:
    """Describe the winner, in the order of `CLUES`.

    Its lead is a share in which faint rivals count for little. Its support is how many boxes agree
    on its edges.
    """
    overlaps = pairwise_iou(found.boxes_xyxy[winner], found.boxes_xyxy)[0]
    squares = (weights / weights[winner]) ** 2
    lead = squares[overlaps >= SAME_OBJECT_IOU].sum() / squares.sum()
    support = found.fit[overlaps >= _AGREEING_IOU].sum() / found.fit[winner]
    return np.array([1, *np.log([share, found.fit[winner], aim[winner], lead, support])])


@cache
def _calibration(kind: str) -> Array:
    fitted = json.loads(FITTED.read_text())["weights"][kind]
    return np.array([fitted[clue] for clue in CLUES])


def confidences(kind: str, found: Found, weights: Array, aim: Array) -> dict[int, float]:
    """Give the winner the chance that `scripts/fit_ranker.py` found, and scale the rest with it."""
    if not (shares := object_shares(found.boxes_xyxy, weights)):
        return {}
    winner, share = next(iter(shares.items()))
    chance = float(expit(clues(found, weights, aim, winner, share) @ _calibration(kind)))
    scale = min(chance / share, (1 - chance) / max(1 - share, 1e-9))
    return {index: other * scale for index, other in shares.items()} | {winner: chance}
