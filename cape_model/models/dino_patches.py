"""DINOv2: two vectors for each patch of a picture. They can tell one cup from another."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cape_model.core.images import Pixels
from cape_model.runtime.base import Runtime
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.hub import model_file, model_source, version_of
from cape_model.runtime.loading import loading, reading, stored_digest
from cape_model.runtime.tensors import image_tensor

MODEL = "facebook/dinov2-small"
SIDE = 112  # Pixels: 8 by 8 patches.
_BATCH = 8
_LAYERS = "middle and last"  # In the middle a patch holds its texture; at the last, its kind.


class _Patches(nn.Module):
    def __init__(self, tower: nn.Module) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        found = self.tower(pixel_values=pixels, output_hidden_states=True)
        middle = found.hidden_states[len(found.hidden_states) // 2]
        layers = torch.stack([middle, found.last_hidden_state], dim=1)
        patches = layers[:, :, 1:].unflatten(2, (8, 8))
        inner = patches[:, :, 1:-1, 1:-1].flatten(2, 3)  # The outer ring is mostly background.
        return (functional.normalize(inner.float(), dim=-1),)


class Dino:
    """A DINOv2 from the hub or a folder."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        def make() -> nn.Module:
            with loading("DINOv2", name):
                from transformers import AutoModel

                return _Patches(AutoModel.from_pretrained(source))

        with reading("DINOv2", name):
            source, blueprint = model_source(name), Blueprint("DINOv2", version_of(name), make)
            weights = model_file(name, "model.safetensors")
            self.digest = stored_digest(weights, "layernorm", f"{SIDE} {_LAYERS}")
        short = runtime.short_transformer(blueprint, torch.zeros(2, 3, SIDE, SIDE), free_axes=[0])
        self._device, self._network = runtime.device, short or runtime.network(make())

    @torch.inference_mode()
    def embed(self, squares: Sequence[Pixels]) -> np.ndarray:
        """From pictures of `SIDE` by `SIDE` to (pictures, layers, patches, width) unit vectors."""
        pixels = torch.stack([image_tensor(one, (SIDE, SIDE), self._device) for one in squares])
        return torch.cat([self._network(batch)[0].cpu() for batch in pixels.split(_BATCH)]).numpy()
