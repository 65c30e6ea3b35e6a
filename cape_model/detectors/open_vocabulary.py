"""Grounding DINO and OWLv2 as finders: they take the noun itself."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torchvision.ops import box_convert, clip_boxes_to_image
from transformers import AutoModelForZeroShotObjectDetection, AutoProcessor

from cape_model.detectors.finders import Found
from cape_model.geometry import Array, Size, box_areas
from cape_model.gesture.keypoints import Gesture
from cape_model.images import Pixels, shrink, size_of
from cape_model.loading import loading
from cape_model.sentence import Sentence

MODEL_TYPES = ("grounding-dino", "mm-grounding-dino", "owlv2")

_BOXES = 100
_LONGEST_INPUT = 1600
_ANYTHING = "object"


class OpenVocabularyFinder:
    """The network runs in `find`, because Grounding DINO reads the words from its first layers."""

    def __init__(self, model: str, device: torch.device) -> None:
        with loading("detector", model):
            self._model = (
                AutoModelForZeroShotObjectDetection.from_pretrained(model).to(device).eval()
            )
            self._processor = AutoProcessor.from_pretrained(model)
        self._is_owl = self._model.config.model_type == "owlv2"
        self._device = device

    def look(self, image: Pixels, gesture: Gesture | None) -> tuple[Any, Size]:
        """Prepare the pixels."""
        pixels = np.ascontiguousarray(shrink(image, _LONGEST_INPUT))
        inputs = self._processor.image_processor(
            pixels, input_data_format="channels_last", return_tensors="pt"
        )
        return inputs.to(self._device), size_of(image)

    @torch.inference_mode()
    def find(self, seen: tuple[Any, Size], sentence: Sentence) -> Found:
        """Ask for the target, and for the anchor if there is one."""
        inputs, (width, height) = seen
        target = " ".join([*sentence.colours, *(sentence.noun or [_ANYTHING])])
        phrases = [target, *([" ".join(sentence.anchor)] if sentence.anchor else [])]
        relative, scores = (self._run_owl if self._is_owl else self._run_dino)(inputs, phrases)

        # OWLv2 pads the image to a square, and its boxes are shares of that.
        extent = [max(width, height)] * 4 if self._is_owl else [width, height] * 2
        boxes = box_convert(relative.cpu(), "cxcywh", "xyxy") * torch.tensor(extent)
        boxes_xyxy: Array = clip_boxes_to_image(boxes, (height, width)).double().numpy()
        fits: Array = scores.cpu().double().numpy()
        kept = np.argsort(-fits.max(axis=1), kind="stable")
        kept = kept[box_areas(boxes_xyxy[kept]) > 0][:_BOXES]
        label = " ".join(sentence.noun) or _ANYTHING
        anchor_fit = fits[kept, 1] if sentence.anchor else None
        return Found(
            boxes_xyxy[kept], [label] * len(kept), fits[kept, 0], bool(sentence.noun), anchor_fit
        )

    def _run_owl(self, inputs: Any, phrases: list[str]) -> tuple[Tensor, Tensor]:
        limit = self._model.config.text_config.max_position_embeddings
        text = self._processor.tokenizer(
            [f"a photo of a {phrase}" for phrase in phrases],
            padding="max_length", max_length=limit, truncation=True, return_tensors="pt",
        )  # fmt: skip
        output = self._model(**inputs, **text.to(self._device))
        scores = output.logits[0].sigmoid()
        if phrases[0] == _ANYTHING:
            scores[:, 0] = output.objectness_logits[0].sigmoid()
        return output.pred_boxes[0], scores

    def _run_dino(self, inputs: Any, phrases: list[str]) -> tuple[Tensor, Tensor]:
        prompt, limit = " . ".join(phrases) + " .", self._model.config.max_text_len
        text = self._processor.tokenizer(
            prompt, max_length=limit, truncation=True, return_tensors="pt"
        )
        output = self._model(**inputs, **text.to(self._device))
        # It scores each token. A full stop ends each phrase, and a phrase gets its best token's.
        ids = text["input_ids"][0]
        is_stop = ids == self._processor.tokenizer.convert_tokens_to_ids(".")
        is_word = ~is_stop
        is_word[[0, -1]] = False
        by_token = output.logits[0, :, : len(ids)].sigmoid()
        owned = [is_word & (is_stop.cumsum(0) == number) for number in range(len(phrases))]
        return output.pred_boxes[0], torch.stack(
            [(by_token * own).amax(dim=1) for own in owned], dim=1
        )
