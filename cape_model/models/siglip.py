"""SigLIP 2: crops and texts of any language as unit vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn
from torch.nn import functional

from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels, crop
from cape_model.runtime.base import Runtime
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.calibration import pictures
from cape_model.runtime.hub import model_file, model_source, version_of
from cape_model.runtime.loading import loading, reading, stored_digest
from cape_model.runtime.word_table import WordTable

_SIDE = 160  # Most crops have fewer pixels than the 224 that it was trained on.
_MARGIN = 1.15  # A crop's size beside its box's. Set; the belief was fitted with it.
_BILINEAR = Image.Resampling.BILINEAR
WORD_TABLE = "text_model.embeddings.token_embedding.weight"
_POSITIONS = "text_model.embeddings.position_embedding.weight"
SAMPLE_TEXTS = ("a cup", "the blue striped pillow", "eine Tasse", "赤い本", "la bouteille de lait")


def cut_out(image: Pixels, box: Box) -> Pixels:
    """Crop with a margin, and halfway to a square: a thin thing is hard to know when stretched."""
    extent = np.subtract(box[2:], box[:2]).clip(min=1)
    half = _MARGIN * np.sqrt(extent * extent.max()) / 2
    return crop(image, Box(*(box.centre - half), *(box.centre + half)))


class _Vision(nn.Module):
    def __init__(self, tower: nn.Module) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        pooled = self.tower(pixel_values=pixels, interpolate_pos_encoding=True).pooler_output
        return (functional.normalize(pooled.float(), dim=-1),)


class _Text(nn.Module):
    """The text tower without its word table, which is half of the whole model."""

    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.positions = nn.Buffer(tower.embeddings.position_embedding.weight.detach().clone())
        self.encoder, self.norm, self.head = tower.encoder, tower.final_layer_norm, tower.head

    def forward(self, words: Tensor) -> tuple[Tensor]:
        states = self.encoder(inputs_embeds=words + self.positions).last_hidden_state
        return (functional.normalize(self.head(self.norm(states[:, -1])).float(), dim=-1),)


class Siglip:
    """A SigLIP 2 from the hub or a folder."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        def load() -> Any:
            with loading("SigLIP 2", name):
                from transformers import AutoConfig, AutoModel

                config = AutoConfig.from_pretrained(source)
                config.text_config.vocab_size = table_rows  # A short copy's are elsewhere.
                return AutoModel.from_pretrained(source, config=config)

        self._device, self.way = runtime.device, runtime.way
        with reading("SigLIP 2", name):
            source, version = model_source(name), version_of(name)
            # transformers' own tokenizer holds this vocabulary in ten times the memory.
            self._pieces = SentencePieceProcessor(model_file(name, "tokenizer.model"))
            path = model_file(name, "model.safetensors")
            self._table = WordTable(path, WORD_TABLE)
            self.digest = stored_digest(path, "text_model.head", f"{_SIDE}")
            with safe_open(path, "pt") as weights:
                self.logit_scale = float(weights.get_tensor("logit_scale").float().exp())
                self._length, width = weights.get_slice(_POSITIONS).get_shape()
                table_rows = weights.get_slice(WORD_TABLE).get_shape()[0]
        self._text = runtime.transformer(
            Blueprint("SigLIP's text tower", version, lambda: _Text(load().text_model)),
            (1, self._length, width),
            lambda: list(map(self._words, SAMPLE_TEXTS)),
            int8=True,
            is_short=True,
            can_wait=True,
        )
        self._vision = runtime.transformer(
            Blueprint("SigLIP's image tower", version, lambda: _Vision(load().vision_model)),
            (1, 3, _SIDE, _SIDE),
            lambda: [picture / 2 for picture in pictures(2, _SIDE)],
            int8=True,
            is_short=True,
        )

    @torch.inference_mode()
    def embed_crops(self, image: Pixels, boxes: Sequence[Box]) -> Array:
        """Return a row for each box."""
        rows = []
        for box in boxes:  # One at a time, so that a GPU records one shape.
            square = Image.fromarray(cut_out(image, box)).resize((_SIDE, _SIDE), _BILINEAR)
            pixels = torch.tensor(np.asarray(square), device=self._device).permute(2, 0, 1)
            rows.append(self._vision(pixels[None] / 127.5 - 1)[0].cpu())
        return torch.cat(rows).numpy()

    @torch.inference_mode()
    def embed_texts(self, texts: Sequence[str]) -> Array:
        """Return a row for each text."""
        rows = [self._text(self._words(text).to(self._device))[0].cpu() for text in texts]
        return torch.cat(rows).numpy()

    def can_read(self, text: str) -> bool:
        """Say whether it has the text's words. A short copy with no network lacks the rare ones."""
        return self._table.has(self._ids(text))

    def _words(self, text: str) -> Tensor:
        return torch.from_numpy(self._table.rows(self._ids(text))).float()[None]

    def _ids(self, text: str) -> list[int]:
        """The model was trained with its padding."""
        pieces, readable = self._pieces, text.lower().encode(errors="replace").decode()
        ids = [*pieces.encode(readable)[: self._length - 1], pieces.eos_id()]
        return ids + [pieces.pad_id()] * (self._length - len(ids))
