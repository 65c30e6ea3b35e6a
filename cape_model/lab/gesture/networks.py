"""Trains one of the classifier's small networks, and calibrates it."""

from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize

from cape_model.core.geometry import Array
from cape_model.gesture.classifier import Network

# These are set. Held out, more members or steps gained nothing.
_MEMBERS, _WIDTH, _STEPS, _BATCH = 4, 32, 600, 256
_NOISE, _DECAY = 0.35, 1e-3


class Examples(NamedTuple):
    """Rows of features or of log-odds, whether each is wanted, and its weight."""

    rows: Array
    labels: Array
    weights: Array


def trained(examples: Examples, seed: int) -> Network:
    """Train a few small networks side by side. Their mean is one wider network."""
    rows, labels, weights = examples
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
    return Network(
        hidden=first,
        hidden_bias=hidden_bias.detach().numpy().ravel() - mean @ first,
        output=output.detach().numpy().ravel() / _MEMBERS,
        bias=np.array([bias.mean().item()]),
    )


def calibrated(network: Network, held_out: Examples, prior: float) -> Network:
    """Scale and shift the log-odds to fit scores from rooms that were left out (Platt's method)."""
    scores, signs = held_out.rows, np.where(held_out.labels, 1, -1)

    def loss(line: Array) -> float:
        return held_out.weights @ np.logaddexp(0, -signs * (line[0] * scores + line[1]))

    slope, shift = minimize(loss, np.array([1.0, 0.0])).x
    return network._replace(
        output=slope * network.output, bias=slope * network.bias + shift + prior
    )
