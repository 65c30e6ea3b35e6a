"""A text model such as MiniLM: short texts as unit vectors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from cape_model.core.geometry import Array
from cape_model.models.token_ids import TokenIds
from cape_model.runtime.base import Runtime
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.hub import model_source, version_of
from cape_model.runtime.loading import loading, reading

_MOST_TOKENS = 64  # It reads a noun or two.


class _Pooled(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor]:
        states = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        return (functional.normalize((states * mask[..., None]).sum(dim=1), dim=-1),)


class SentenceEncoder:
    """One from the hub or a folder."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        def make() -> nn.Module:
            with loading("embedding", name):
                from transformers import AutoModel

                return _Pooled(AutoModel.from_pretrained(source))

        with reading("embedding", name):
            source, self.version = model_source(name), version_of(name)
            self._tokens = TokenIds(source, self.version, _MOST_TOKENS)
        blueprint = Blueprint("Sentence encoder", self.version, make)
        self._device = runtime.device
        self._network = runtime.short_transformer(
            blueprint, *self._tokens.examples, free_axes=(0, 1), can_wait=True
        ) or runtime.compact(make())

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> Array:
        """Return a row for each text."""
        inputs = (x.to(self._device) for x in self._tokens.of(texts))
        return self._network(*inputs)[0].cpu().double().numpy()
