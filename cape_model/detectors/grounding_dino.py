"""Grounding DINO as a finder. It reads the words from its first layers, so it runs in `find`."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModelForZeroShotObjectDetection, AutoProcessor

from cape_model.detectors.finders import ANYTHING, Found, pixel_boxes
from cape_model.geometry import Array, Size
from cape_model.gesture.keypoints import Gesture
from cape_model.images import Pixels, shrink, size_of
from cape_model.loading import loading
from cape_model.sentence import Sentence

MODEL_TYPES = ("grounding-dino", "mm-grounding-dino")

_LONGEST_INPUT = 1600


class GroundingDino:
    """A Grounding DINO from the hub or a folder."""

    def __init__(self, model: str, device: torch.device) -> None:
        with loading("detector", model):
            self._model = (
                AutoModelForZeroShotObjectDetection.from_pretrained(model).to(device).eval()
            )
            self._processor = AutoProcessor.from_pretrained(model)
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
        inputs, size = seen
        target = " ".join([*sentence.colours, *(sentence.noun or [ANYTHING])])
        phrases = [target, *([" ".join(sentence.anchor)] if sentence.anchor else [])]
        relative, scores = self._run(inputs, phrases)
        fits: Array = scores.cpu().double().numpy()
        return Found(
            boxes_xyxy=pixel_boxes(relative, size),
            labels=[" ".join(sentence.noun) or ANYTHING] * len(fits),
            fit=fits[:, 0],
            is_named=bool(sentence.noun),
            anchor_fit=fits[:, 1] if sentence.anchor else None,
        )

    def _run(self, inputs: Any, phrases: list[str]) -> tuple[Tensor, Tensor]:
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
