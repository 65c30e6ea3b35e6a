"""Fits the classifier on real arms and on grafts, and calibrates it on rooms left out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

import numpy as np

from cape_model.core.geometry import Array, angle_between
from cape_model.gesture import features
from cape_model.gesture.body import ELBOW, SHOULDER, WRIST, Body
from cape_model.gesture.classifier import Classifier, Network
from cape_model.lab.gesture.grafts import graft
from cape_model.lab.gesture.movements import Movements
from cape_model.lab.gesture.networks import Examples, calibrated, trained
from cape_model.lab.gesture.real_arms import RealArm

# These are set, not fitted.
_GRAFTS = 16_000
_GRAFTS_WEIGHT = 3.0  # Beside about 1 for the real arms. With less, it learns their few rooms.
# The real arms' weight, by source and by whether they point.
_SHARES = {
    ("pointing", True): 0.24, ("videos", True): 0.12, ("gestures", True): 0.04,
    ("pointing", False): 0.06, ("videos", False): 0.05, ("gestures", False): 0.3,
    ("coco", False): 0.34,
}  # fmt: skip
_BENT = 40.0  # Degrees at the elbow from which only an index finger makes a point.
_POINTING = -0.5  # Log-odds: before any word is said, most people in view do not point.
_SHOWING = -1.5  # Log-odds: one person holds a thing out for every four or five who point.

Grafts = dict[str, tuple[Array, Array, Array]]
"""By the part of COCO that gave the bodies: their postures, which point, and which are bent."""


def make_grafts(arms: Sequence[RealArm], movements: Movements, drawn: Array, seed: int) -> Grafts:
    """Put the captured arms, and those `drawn` on photos, on COCO's people."""
    random = np.random.default_rng(seed)
    joints = [movements.shoulder, movements.elbow, movements.wrist]
    captured = np.diff(joints, axis=0).swapaxes(0, 1)
    hosts: dict[str, list[Body]] = {}
    for arm in (arm for arm in arms if arm.source == "coco"):
        hosts.setdefault(arm.room, []).append(arm.body)
    grafts = {}
    for room in sorted(hosts):
        bodies, points = graft(hosts[room], captured, drawn, _GRAFTS // len(hosts), random)
        grafts[room] = _postures(bodies), np.array(points), np.array(list(map(_is_bent, bodies)))
    return grafts


@dataclass(frozen=True)
class _Task:
    """What one of the classifier's networks learns."""

    arms: Sequence[RealArm]
    rows: Array
    is_wanted: Callable[[RealArm], bool]
    prior: float
    grafts: Grafts | None = None


def fit_classifiers(
    arms: Sequence[RealArm], grafts: Grafts, folds: dict[str, int], seed: int
) -> dict[int | None, Classifier]:
    """Return the fit without each fold of rooms, and under None the fit on all."""
    points, holds, shows = map(attrgetter, ("points", "holds", "shows"))
    others = [arm for arm in arms if arm.source == "coco"]
    # The posed arms of `gestures` point with a fist.
    hands = [arm for arm in arms if arm.hand and not (arm.source == "gestures" and arm.points)]
    other_hands = [arm for arm in others if arm.hand]
    tasks = [
        _Task(arms, _arm_rows(arms), points, _POINTING, grafts),
        _Task(others, _arm_rows(others), shows, _SHOWING),
        _Task(hands, _hand_rows(hands), points, _POINTING),
        _Task(other_hands, _hand_rows(other_hands), holds, _SHOWING),
    ]
    fits = [_cross_fitted(task, folds, seed) for task in tasks]
    return {fold: Classifier(*(networks[fold] for networks in fits)) for fold in fits[0]}


def _cross_fitted(task: _Task, folds: dict[str, int], seed: int) -> dict[int | None, Network]:
    """A fold's own scores do not calibrate the fit that will be judged on it."""
    fold_of = np.array([folds.get(arm.room, -1) for arm in task.arms])
    networks, scores = {}, np.full(len(task.arms), np.nan)
    for fold in (None, *sorted(set(folds.values()))):
        left_out = {room for room in folds if folds[room] == fold}
        networks[fold] = trained(_examples(task, left_out, seed), seed)
        scores[fold_of == fold] = networks[fold].log_odds(task.rows[fold_of == fold])
    people = partial(_people, task)
    return {
        fold: calibrated(network, people(np.where(fold_of == fold, np.nan, scores)), task.prior)
        for fold, network in networks.items()
    }


def _examples(task: _Task, left_out: set[str], seed: int) -> Examples:
    """With no grafts, the wanted weigh as much as the others."""
    rows = task.rows[[arm.room not in left_out for arm in task.arms]]
    arms = [arm for arm in task.arms if arm.room not in left_out]
    labels, weights = np.array(list(map(task.is_wanted, arms))), _weights(arms)
    if task.grafts is None:
        return Examples(rows, labels, _balanced(weights, labels))

    kept = [made for room, made in task.grafts.items() if room not in left_out]
    postures, points, is_bent = map(np.concatenate, zip(*kept, strict=True))
    # A graft gets the hand of a real arm with its label.
    random = np.random.default_rng(seed)
    has_finger = np.array([bool(arm.hand and arm.hand.has_finger_out) for arm in arms])
    pools = [weights * kind for kind in (~labels, labels, labels & has_finger)]
    drawn = [random.choice(len(arms), len(points), p=pool / pool.sum()) for pool in pools]
    hands = rows[np.choose(np.where(points, 1 + is_bent, 0), drawn), postures.shape[1] :]
    return Examples(
        np.vstack([rows, np.hstack([postures, hands])]),
        np.r_[labels, points],
        np.r_[weights, np.full(len(points), _GRAFTS_WEIGHT / len(points))],
    )


def _people(task: _Task, scores: Array) -> Examples:
    """Return the score of each wanted arm, and the highest in each picture that has none.

    Half of the weight is on the wanted, a quarter on people at rest, and a quarter on busy ones.
    """
    pictures: dict[tuple[str, int], list[tuple[bool, float, RealArm]]] = {}
    for arm, score in zip(task.arms, scores, strict=True):
        if arm.source != "gestures" and not np.isnan(score):  # Posed, and far too easy.
            pictures.setdefault(arm.picture, []).append((task.is_wanted(arm), score, arm))
    best = [max(seen, key=lambda scored: scored[:2]) for seen in pictures.values()]
    wanted, rows, arms = zip(*best, strict=True)
    labels, rests = np.array(wanted), np.array([arm.is_at_rest for arm in arms])
    weights = np.where(labels, _weights(arms), 1.0)
    kinds = np.where(labels, 0, 1 + rests)
    return Examples(np.array(rows), labels, _balanced(_balanced(weights, kinds), labels))


def _weights(arms: Sequence[RealArm]) -> Array:
    """A room counts by the root of its arms, and each kind of arm has its share."""
    counts = Counter((arm.room, arm.points) for arm in arms)
    weights = np.array([counts[arm.room, arm.points] ** -0.5 for arm in arms])
    for kind, share in _SHARES.items():
        is_kind = np.array([(arm.source, arm.points) == kind for arm in arms])
        weights[is_kind] *= share / (weights[is_kind].sum() or 1)
    return weights


def _balanced(weights: Array, groups: Array) -> Array:
    """Scale the weights so that each group's sum to one."""
    groups = groups.astype(int)
    return weights / np.bincount(groups, weights)[groups]


def _postures(bodies: Sequence[Body]) -> Array:
    names = "pixels", "metres", "visibility"
    return features.posture_features(*(np.array([getattr(b, n) for b in bodies]) for n in names))


def _arm_rows(arms: Sequence[RealArm]) -> Array:
    hands = [features.hand_features(arm.body, arm.hand) for arm in arms]
    return np.hstack([_postures([arm.body for arm in arms]), hands])


def _hand_rows(arms: Sequence[RealArm]) -> Array:
    return np.array([features.hand_shape(arm.hand) for arm in arms if arm.hand])


def _is_bent(body: Body) -> bool:
    joints = body.pixels[[SHOULDER, ELBOW, WRIST]], body.metres[[SHOULDER, ELBOW, WRIST]]
    return all(angle_between(*np.diff(arm, axis=0)) > _BENT for arm in joints)
