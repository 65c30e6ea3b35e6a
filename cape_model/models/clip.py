"""CLIP as a region scorer (CAPE paper, Eq. 5)."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import open_clip
import torch
from PIL import Image
from torch import Tensor, nn

from cape_model.core.geometry import Box
from cape_model.core.images import Pixels, crop
from cape_model.core.protocols import Scorer
from cape_model.runtime.base import Runtime
from cape_model.runtime.hub import model_source
from cape_model.runtime.loading import loading

_TO_CONFIDENCE_SCALE = 0.04
"""The paper's lambda: it brings CLIP scores, typically about 25, to about 1."""


class _Tower(nn.Module):
    def __init__(self, model: Any, method: str) -> None:
        super().__init__()
        self.model, self._method = model, method

    def forward(self, batch: Tensor) -> tuple[Tensor]:
        return (getattr(self.model, self._method)(batch, normalize=True),)


class ClipScorer(Scorer):
    """Compares each box's crop with the sentence."""

    kind = "clip"

    def __init__(self, name: str, runtime: Runtime) -> None:
        with loading("CLIP", name):
            found = model_source(name)
            source = f"local-dir:{found}" if Path(found).is_dir() else f"hf-hub:{found}"
            # Left to itself, open_clip serves random weights from a folder that holds none.
            model, self._preprocess = open_clip.create_model_from_pretrained(source)
            self._tokenize = open_clip.get_tokenizer(source)
            model = runtime.compact(model)
            self._images = runtime.network(_Tower(model, "encode_image"))
            self._texts = runtime.network(_Tower(model, "encode_text"))
        self._device = runtime.device
        self._embedding = lru_cache(256)(self._embed)

    def _embed(self, sentence: str) -> Tensor:
        return self._texts(self._tokenize([sentence]).to(self._device))[0][0]

    @torch.inference_mode()
    def cosines(self, image: Pixels, sentence: str, boxes: Sequence[Box]) -> list[float]:
        """Return the cosine similarity of each crop to the sentence."""
        crops = torch.stack([self._preprocess(Image.fromarray(crop(image, box))) for box in boxes])
        [regions] = self._images(crops.to(self._device))
        return (regions @ self._embedding(sentence)).tolist()

    def score(self, image: Pixels, sentence: str, boxes: Sequence[Box]) -> list[float]:
        """Return 0.04 * max(100 * cosine, 0) for each box."""
        cosines = self.cosines(image, sentence, boxes)
        return [_TO_CONFIDENCE_SCALE * max(100 * cosine, 0.0) for cosine in cosines]
