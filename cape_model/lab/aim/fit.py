"""Fits the pointing model of `evaluation/aim.py`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torchvision.ops import MLP

from cape_model.core.geometry import Array, pairwise_iou
from cape_model.lab.aim.model import aim_features
from cape_model.lab.aim.same_scene import Choice

_HIDDEN = [32, 16]
_COPIES = 24  # Of each choice, each with a warp and noise of its own.
_ROLL, _STRETCH, _RESIZE = 0.1, 0.1, 0.15  # Standard deviations, of radians and of log-scales.
_MAX_NOISE = 0.02  # In eye-to-fingertip lengths: about the error of estimated keypoints.
_CANDIDATES = 20
_STRAYS = 4
_NO_ELBOW, _NO_REFERENT = 0.15, 0.1
_EPOCHS, _BATCH = 6, 256


def fit_aim(choices: Sequence[Choice], seed: int = 0) -> list[Array]:
    """Train a softmax over each choice's candidates and "none of them", whose logit is 0."""
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    examples = [_example(choice, copy, random) for choice in choices for copy in range(_COPIES)]
    features, is_there, truth = (torch.stack(part) for part in zip(*examples, strict=True))
    network = MLP(features.shape[-1], [*_HIDDEN, 1], activation_layer=nn.SiLU)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.15)
    steps = _EPOCHS * -(-len(truth) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.02, total_steps=steps)
    for _ in range(_EPOCHS):
        for batch in torch.randperm(len(truth)).split(_BATCH):
            logits = network(features[batch])[..., 0].mean(dim=1)
            logits = nn.functional.pad(logits.masked_fill(~is_there[batch], -torch.inf), (0, 1))
            optimizer.zero_grad()
            nn.functional.cross_entropy(logits, truth[batch]).backward()
            optimizer.step()
            schedule.step()
    layers = [torch.column_stack([m.weight, m.bias]) for m in network if isinstance(m, nn.Linear)]
    return [layer.detach().double().numpy().round(2) for layer in layers]


def _warped(choice: Choice, random: np.random.Generator) -> Choice:
    """The scene as if from another angle, and with objects of other sizes."""
    roll, stretch = random.normal(0, _ROLL), np.exp(random.normal(0, _STRETCH) * np.array([1, -1]))
    warp = np.array([[np.cos(roll), -np.sin(roll)], [np.sin(roll), np.cos(roll)]]) * stretch
    low, high = choice.boxes_xyxy[:, :2], choice.boxes_xyxy[:, 2:]
    centres = (low + high) / 2 @ warp.T
    halves = (high - low) / 2 * stretch * np.exp(random.normal(0, _RESIZE, low.shape))
    gesture = choice.gesture.mapped(lambda x, y: tuple(warp @ (x, y)))
    return Choice(gesture, np.hstack([centres - halves, centres + halves]), choice.scene)


def _example(
    choice: Choice, copy: int, random: np.random.Generator
) -> tuple[Tensor, Tensor, Tensor]:
    choice = _warped(choice, random)
    gesture = choice.gesture
    spread = gesture.reach * _MAX_NOISE * (copy / (_COPIES - 1)) ** 2
    gesture = gesture.mapped(lambda x, y: (random.normal(x, spread), random.normal(y, spread)))
    if random.random() < _NO_ELBOW:
        gesture = replace(gesture, elbow=None)
    # A detector also proposes boxes where no referent ever is, and of any size.
    centres = random.normal(gesture.fingertip, 1.5 * gesture.reach, (_STRAYS, 2))
    halves = gesture.reach * np.exp(
        random.normal(-1.5, 1.2, (_STRAYS, 1)) + random.normal(0, 0.3, (_STRAYS, 2))
    )
    strays = np.hstack([centres - halves, centres + halves])
    strays = strays[pairwise_iou(choice.boxes_xyxy[0], strays)[0] < 0.25]
    boxes = np.vstack([choice.boxes_xyxy[: _CANDIDATES - _STRAYS], strays])

    features = np.pad(aim_features(gesture, boxes), ((0, 0), (0, _CANDIDATES - len(boxes)), (0, 0)))
    is_there = torch.arange(_CANDIDATES) < len(boxes)
    is_there[0] = random.random() >= _NO_REFERENT
    return (
        torch.from_numpy(features).float(),
        is_there,
        torch.tensor(0 if is_there[0] else _CANDIDATES),
    )
