"""OWL-ViT and OWLv2: boxes that are found with no words, and can then be held against any noun."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cape_model.core.geometry import Array, box_areas
from cape_model.core.images import Pixels, shrink, size_of
from cape_model.models.household_names import THINGS
from cape_model.models.token_ids import TokenIds
from cape_model.runtime.base import Runtime
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.calibration import pictures
from cape_model.runtime.hub import model_source, model_type, version_of
from cape_model.runtime.kept import kept, kept_facts
from cape_model.runtime.loading import loading, reading
from cape_model.runtime.tensors import Preparation, image_tensor, pixel_boxes

MODEL_TYPES = ("owlvit", "owlv2")

_LONGEST_INPUT = 1600  # Pixels. It is shrunk further, which is slow on a larger image.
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


class _OwlText(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        towers = getattr(model, model.config.model_type)
        self.tower, self.projection = towers.text_model, towers.text_projection

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor]:
        pooled = self.tower(input_ids=ids, attention_mask=mask).pooler_output
        return (functional.normalize(self.projection(pooled), dim=-1),)


def _read_facts(source: str) -> dict[str, Any]:
    from transformers import AutoConfig, AutoProcessor

    config = AutoConfig.from_pretrained(source)
    images = AutoProcessor.from_pretrained(source).image_processor
    return {
        "side": config.vision_config.image_size,
        "tokens": config.text_config.max_position_embeddings,
        "colours": [images.image_mean, images.image_std],
    }


def _padding_processor(source: str, device: torch.device) -> Callable[[Pixels], Tensor]:
    """OWLv2 pads and blurs an image in a way of its own."""
    from transformers import AutoProcessor

    process = AutoProcessor.from_pretrained(source).image_processor
    options = {"input_data_format": "channels_last", "device": device, "return_tensors": "pt"}
    return lambda image: process(np.ascontiguousarray(image), **options)["pixel_values"].to(device)


class Owl:
    """An OWL-ViT or OWLv2 from the hub or a folder."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        def load() -> Any:
            with loading("detector", name):
                from transformers import AutoModelForZeroShotObjectDetection

                return AutoModelForZeroShotObjectDetection.from_pretrained(source)

        self._device = device = runtime.device
        with reading("detector", name):
            source, version = model_source(name), version_of(name)
            self.model_type = model_type(name)
            if self.model_type not in MODEL_TYPES:
                raise ValueError(f"it is a {self.model_type}, and no OWL-ViT or OWLv2")
            facts = kept_facts(f"OWL {version}", lambda: _read_facts(source))
            self._tokens = TokenIds(source, version, facts["tokens"])
            side, how = facts["side"], Preparation("bicubic", *facts["colours"])
            self._pads = self.model_type == "owlv2"
            self._pixels: Callable[[Pixels], Tensor] = (
                _padding_processor(source, device)
                if self._pads
                else lambda image: image_tensor(image, (side, side), device, how)[None]
            )
        is_measured = not self._pads
        vision = Blueprint("OWL's image tower", version, lambda: OwlVision(load()))
        self._vision = runtime.transformer(
            vision, (1, 3, side, side), lambda: pictures(2, side), int8=is_measured
        )
        text = Blueprint("OWL's text tower", version, lambda: _OwlText(load()))
        self._text = runtime.short_transformer(
            text, *self._tokens.examples, free_axes=(0, 1), int8=is_measured, can_wait=True
        ) or runtime.compact(text.make())
        key = f"{version}{runtime.way}{THINGS}"
        self._things = kept("names", key, lambda: {"names": self._embed(THINGS)})["names"]
        self._embedding = lru_cache(_REMEMBERED_PHRASES)(lambda phrase: self._embed([phrase]))

    @torch.inference_mode()
    def look(self, image: Pixels) -> Regions:
        """Find the boxes."""
        pixels = self._pixels(shrink(image, _LONGEST_INPUT))
        relative, classifiers = (output.cpu() for output in self._vision(pixels))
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
        return self._text(*(x.to(self._device) for x in self._tokens.of(phrases)))[0].cpu()
