"""OWL-ViT and OWLv2: boxes that are found with no words, and can then be held against any noun."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForZeroShotObjectDetection, AutoProcessor

from cape_model.core.geometry import Array, box_areas
from cape_model.core.images import Pixels, shrink, size_of
from cape_model.models.household_names import THINGS
from cape_model.runtime.base import Runtime
from cape_model.runtime.calibration import pictures
from cape_model.runtime.hub import model_source
from cape_model.runtime.kept import kept
from cape_model.runtime.loading import loading, weights_digest
from cape_model.runtime.tensors import pixel_boxes

MODEL_TYPES = ("owlvit", "owlv2")

_LONGEST_INPUT = 1600  # Pixels. Its processor shrinks further, and is slow on a larger image.
_REMEMBERED_PHRASES = 1024


@dataclass(frozen=True)
class Regions:
    """One box for each patch of the image, each with a linear classifier of phrases."""

    boxes_xyxy: Array
    classifiers: Tensor
    """Shape (boxes, width + 1): the weights for a phrase's embedding, then the bias."""
    thing_fit: Array
    """The score of the household thing that fits a box best."""
    thing_names: list[str]

    def fit(self, embeddings: Tensor) -> Array:
        """Return the (boxes, phrases) scores."""
        return _scores(self.classifiers, embeddings).double().numpy()


def _scores(classifiers: Tensor, embeddings: Tensor) -> Tensor:
    return functional.linear(classifiers[:, :-1], embeddings).add(classifiers[:, -1:]).sigmoid()


class OwlVision(nn.Module):
    """All of the model that needs no words."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.tower = getattr(model, model.config.model_type).vision_model
        self.norm, self.box_head, self.head = model.layer_norm, model.box_head, model.class_head
        self.box_bias = nn.Buffer(model.box_bias.clone())

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        tokens = self.tower.post_layernorm(self.tower(pixel_values=pixels).last_hidden_state)
        patches = self.norm(tokens[0, 1:] * tokens[0, :1])
        directions = functional.normalize(self.head.dense0(patches), dim=-1)
        scale = functional.elu(self.head.logit_scale(patches)) + 1
        classifiers = torch.cat([directions, self.head.logit_shift(patches)], dim=-1) * scale
        return (self.box_head(patches).float() + self.box_bias).sigmoid(), classifiers


class Owl:
    """An OWL-ViT or OWLv2 from the hub or a folder."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        with loading("detector", name):
            model = AutoModelForZeroShotObjectDetection.from_pretrained(model_source(name)).eval()
            if model.config.model_type not in MODEL_TYPES:
                raise ValueError(f"it is a {model.config.model_type}, and no OWL-ViT or OWLv2")
            self._processor = AutoProcessor.from_pretrained(model_source(name))
        self.model_type: str = model.config.model_type
        self._device, self._pads = runtime.device, model.config.model_type == "owlv2"
        towers = getattr(model, model.config.model_type)
        key = weights_digest(towers.text_model, f"{runtime.way}{THINGS}", sampled=True)
        self._text = runtime.compact(towers.text_model)
        self._projection = runtime.compact(towers.text_projection)
        side, is_measured = model.config.vision_config.image_size, not self._pads
        self._vision = runtime.transformer(OwlVision(model), pictures(2, side), int8=is_measured)
        self._things = kept("names", key, lambda: {"names": self._embed(THINGS)})["names"]
        self._embedding = lru_cache(_REMEMBERED_PHRASES)(lambda phrase: self._embed([phrase]))

    @torch.inference_mode()
    def look(self, image: Pixels) -> Regions:
        """Find the boxes."""
        pixels = self._processor.image_processor(
            np.ascontiguousarray(shrink(image, _LONGEST_INPUT)),
            input_data_format="channels_last",
            device=self._device,
            return_tensors="pt",
        )["pixel_values"]
        relative, classifiers = (output.cpu() for output in self._vision(pixels.to(self._device)))
        size = size_of(image)
        # OWLv2 pads the image to a square, and its boxes are shares of that.
        boxes = pixel_boxes(relative, size, (max(size), max(size)) if self._pads else size)
        is_box = box_areas(boxes) > 0
        return self.regions(boxes[is_box], classifiers[is_box])

    def regions(self, boxes_xyxy: Array, classifiers: Tensor) -> Regions:
        """Give boxes the household thing that fits each best."""
        fits, things = _scores(classifiers, self._things).max(dim=1)
        names = [THINGS[index] for index in things.tolist()]
        return Regions(boxes_xyxy, classifiers, fits.double().numpy(), names)

    def names_for(self, regions: Regions, row: int) -> list[str]:
        """Return the household things by how well they fit one box."""
        fits = _scores(regions.classifiers[row : row + 1], self._things)[0]
        return [THINGS[index] for index in fits.argsort(descending=True).tolist()]

    def fit(self, regions: Regions, noun: str) -> Array:
        """Score each box for a noun."""
        embedding = self._things[[THINGS.index(noun)]] if noun in THINGS else self._embedding(noun)
        return regions.fit(embedding)[:, 0]

    @torch.inference_mode()
    def _embed(self, phrases: Sequence[str]) -> Tensor:
        limit = self._text.config.max_position_embeddings
        tokens = self._processor.tokenizer(
            list(phrases), padding=True, max_length=limit, truncation=True, return_tensors="pt"
        )
        pooled = self._text(**tokens.to(self._device)).pooler_output
        return functional.normalize(self._projection(pooled), dim=-1).cpu()
