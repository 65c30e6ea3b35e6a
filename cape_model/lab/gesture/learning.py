"""Fits the point classifier on real arms and on grafts."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import torch

from cape_model.core.geometry import Array, angle_between
from cape_model.gesture import features
from cape_model.gesture.body import ELBOW, SHOULDER, WRIST, Body
from cape_model.gesture.classifier import Classifier
from cape_model.lab.gesture.grafts import graft
from cape_model.lab.gesture.movements import Movements
from cape_model.lab.gesture.real_arms import RealArm

_GRAFTS, _MEMBERS, _WIDTH, _STEPS, _BATCH = 20_000, 8, 32, 1200, 256
_NOISE, _DECAY = 0.35, 1e-3
# The real arms' weight, by source and by whether they point.
_SHARES = {
    ("pointing", True): 0.24, ("videos", True): 0.12, ("gestures", True): 0.04,
    ("pointing", False): 0.06, ("videos", False): 0.05, ("gestures", False): 0.3,
    ("coco", False): 0.34,
}  # fmt: skip
_BENT = 40.0  # Degrees at the elbow from which only an index finger makes a point.
# Someone who speaks to a robot points more often than the people of the photos do.
_PRIOR_LOG_ODDS = 1.0


Grafts = dict[str, tuple[list[Body], list[bool]]]
"""By the part of COCO that gave the bodies."""


def make_grafts(arms: Sequence[RealArm], movements: Movements, drawn: Array, seed: int) -> Grafts:
    """Put the captured arms, and those `drawn` on photos, on COCO's people."""
    random = np.random.default_rng(seed)
    captured = np.diff([movements.shoulder, movements.elbow, movements.wrist], axis=0).swapaxes(
        0, 1
    )
    hosts: dict[str, list[Body]] = {}
    for arm in (arm for arm in arms if arm.source == "coco"):
        hosts.setdefault(arm.room, []).append(arm.body)
    count = _GRAFTS // len(hosts)
    return {room: graft(hosts[room], captured, drawn, count, random) for room in sorted(hosts)}


def fit_classifier(
    arms: Sequence[RealArm], grafts: Grafts, seed: int, without: Collection[str] = ()
) -> Classifier:
    """The real arms weigh about as much as the grafts. `without` names rooms."""
    random = np.random.default_rng(seed)
    arms = [arm for arm in arms if arm.room not in without]
    bodies = [body for room, made in grafts.items() if room not in without for body in made[0]]
    labels = [label for room, made in grafts.items() if room not in without for label in made[1]]
    points, weights = np.array([arm.points for arm in arms]), _weights(arms)
    hands = np.array([features.hand_features(a.body, a.hand, a.image_size) for a in arms])

    # A graft gets the hand of a real arm with its label.
    has_finger = np.array([bool(arm.hand and arm.hand.has_finger_out) for arm in arms])
    kinds = np.where(labels, 1 + np.array([_bend(body) > _BENT for body in bodies]), 0)
    pools = [weights * kind for kind in (~points, points, points & has_finger)]
    donors = np.choose(kinds, [random.choice(len(arms), len(kinds), p=p / p.sum()) for p in pools])

    bodies = [*(arm.body for arm in arms), *bodies]
    joints = (
        np.array([getattr(b, name) for b in bodies]) for name in ("pixels", "metres", "visibility")
    )
    rows = np.hstack([features.posture_features(*joints), np.vstack([hands, hands[donors]])])
    weights = np.r_[weights, np.full(len(labels), 1 / len(labels))]
    return _trained(rows, np.r_[points, labels].astype(float), weights, seed)


def _weights(arms: Sequence[RealArm]) -> Array:
    """A room counts by the root of its arms, and each kind of arm has its share."""
    counts = Counter((arm.room, arm.points) for arm in arms)
    weights = np.array([counts[arm.room, arm.points] ** -0.5 for arm in arms])
    for kind, share in _SHARES.items():
        is_kind = np.array([(arm.source, arm.points) == kind for arm in arms])
        weights[is_kind] *= share / weights[is_kind].sum()
    return weights


def _bend(body: Body) -> float:
    bones = (
        np.diff(joints[[SHOULDER, ELBOW, WRIST]], axis=0) for joints in (body.pixels, body.metres)
    )
    return min(float(angle_between(*pair)) for pair in bones)


def _trained(rows: Array, labels: Array, weights: Array, seed: int) -> Classifier:
    """Train a few small networks side by side. Their mean is one wider network."""
    torch.manual_seed(seed)
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    inputs, targets = (
        torch.tensor(v, dtype=torch.float32) for v in ((rows - mean) / spread, labels)
    )
    hidden, output = (
        0.15 * torch.randn(_MEMBERS, len(mean), _WIDTH),
        0.2 * torch.randn(_MEMBERS, _WIDTH, 1),
    )
    hidden_bias, bias = torch.zeros(_MEMBERS, 1, _WIDTH), torch.zeros(_MEMBERS, 1, 1)
    decayed: dict[str, Any] = {
        "params": [p.requires_grad_() for p in (hidden, output)],
        "weight_decay": _DECAY,
    }
    plain: dict[str, Any] = {"params": [p.requires_grad_() for p in (hidden_bias, bias)]}
    optimiser = torch.optim.Adam([decayed, plain], lr=0.02, betas=(0.9, 0.99))
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    drawn = torch.multinomial(torch.tensor(weights), _STEPS * _BATCH, replacement=True)
    for batch in drawn.view(_STEPS, _BATCH):
        noisy = inputs[batch] + _NOISE * torch.randn(_BATCH, len(mean))
        scores = (torch.relu(noisy @ hidden + hidden_bias) @ output + bias)[..., 0]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            scores, targets[batch].expand_as(scores)
        )
        optimiser.zero_grad()
        (_MEMBERS * loss).backward()
        optimiser.step()
        schedule.step()

    first = np.hstack(list(hidden.detach().numpy())) / spread[:, None]
    layers = {
        "hidden": first,
        "hidden_bias": hidden_bias.detach().numpy().ravel() - mean @ first,
        "output": output.detach().numpy().ravel() / _MEMBERS,
        "bias": np.array([bias.mean().item() + _PRIOR_LOG_ODDS]),
    }
    return Classifier({name: np.ascontiguousarray(v, np.float32) for name, v in layers.items()})
