"""Trains the two networks from the start."""

from typing import Any

import torch
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from tqdm import trange

from cape_model.training.pair.learning import Batch, Fused


@sdpa_kernel(SDPBackend.MATH)  # For so few tokens, the plain way is the fastest.
def learn(
    model: Fused, examples: Batch, *, steps: int, batch_size: int, learning_rate: float
) -> None:
    """Train from the start."""
    groups: list[dict[str, Any]] = [
        {"params": model.networks.parameters()},
        {"params": [model.weights], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, learning_rate, total_steps=steps + 1, pct_start=0.1
    )
    order = torch.empty(0, dtype=torch.long)
    model.train()
    for _ in trange(steps, desc="Training", mininterval=10):
        if len(order) < batch_size:
            order = torch.randperm(len(examples.case))
        rows, order = order[:batch_size], order[batch_size:]
        optimizer.zero_grad()
        model.loss(examples.at(rows), of_the_scene=True).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()
    model.eval()
