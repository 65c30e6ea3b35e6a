"""Drawn pictures on which a network's ranges are measured, so that int8 needs no data."""

from collections.abc import Callable, Iterable

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from cape_model.core.images import Pixels
from cape_model.runtime.tensors import image_tensor

_SIDE = 384


def measure_inputs(
    network: nn.Module,
    layers: Iterable[nn.Module],
    measure: Callable[[Tensor], Tensor],
    *,
    inputs: Iterable[Tensor],
) -> dict[nn.Module, Tensor]:
    """Run a network on each of the inputs, and stack what is measured of each layer's own."""
    measured: dict[nn.Module, list[Tensor]] = {layer: [] for layer in layers}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        measured[layer].append(measure(inputs[0]))

    hooks = [layer.register_forward_pre_hook(note) for layer in measured]
    for batch in inputs:
        network(batch)
    for hook in hooks:
        hook.remove()
    return {layer: torch.stack(values) for layer, values in measured.items()}


def pictures(count: int, side: int) -> list[Tensor]:
    """Return square pictures as batches of one, the same each time."""
    return [image_tensor(_dead_leaves(seed), (side, side))[None] for seed in range(count)]


def _dead_leaves(seed: int) -> Pixels:
    """Heap up ellipses of all sizes, which gives a picture a photo's statistics."""
    random, picture = np.random.default_rng(seed), np.zeros((_SIDE, _SIDE, 3), np.uint8)
    for radius in np.sort(2 / random.uniform(0.008, 1, 1500))[::-1]:
        centre, axes = random.uniform(0, _SIDE, 2), 2 * radius * random.uniform(0.1, 1, 2)
        colour = np.clip(random.uniform(0, 255) + random.normal(0, 40, 3), 0, 255)
        outline = tuple(centre), tuple(axes), random.uniform(0, 180)
        cv2.ellipse(picture, outline, colour.tolist(), cv2.FILLED, cv2.LINE_AA)
    return picture
