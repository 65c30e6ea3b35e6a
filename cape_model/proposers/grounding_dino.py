"""Grounding DINO as a proposer. Its first layers read the words, so it runs in `propose`."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModelForZeroShotObjectDetection, AutoProcessor

from cape_model.core.geometry import Array, Size
from cape_model.core.images import shrink
from cape_model.core.objects import ANYTHING, Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.proposers.fits import distinct_objects
from cape_model.runtime.base import Runtime
from cape_model.runtime.hub import model_source
from cape_model.runtime.loading import loading
from cape_model.runtime.tensors import pixel_boxes

MODEL_TYPES = ("grounding-dino", "mm-grounding-dino")

_LONGEST_INPUT = 1600  # Pixels. Its processor shrinks further, and is slow on a larger image.


class GroundingDinoProposer:
    """A Grounding DINO from the hub or a folder."""

    def __init__(self, model: str, runtime: Runtime) -> None:
        with loading("detector", model):
            self._model = AutoModelForZeroShotObjectDetection.from_pretrained(model_source(model))
            self._model.to(runtime.device).eval()
            self._processor = AutoProcessor.from_pretrained(model_source(model))
        self.name, self._device = model, runtime.device
        # Its shapes follow the words, so it gets a GPU's half precision, and no graph.
        self._in_half = runtime.has_graphs

    def look(self, scene: Scene) -> tuple[Any, Size]:
        """Prepare the pixels."""
        pixels = np.ascontiguousarray(shrink(scene.image, _LONGEST_INPUT))
        inputs = self._processor.image_processor(
            pixels, input_data_format="channels_last", return_tensors="pt"
        )
        return inputs.to(self._device), scene.size

    @torch.inference_mode()
    def propose(self, seen: tuple[Any, Size], mention: Mention) -> Objects:
        """Ask for the target, and for the anchor if there is one."""
        (inputs, size), noun = seen, mention.english or ANYTHING
        anchors = [mention.anchor.english] if mention.anchor and mention.anchor.english else []
        relative, scores = self._run(inputs, [" ".join([*mention.colours, noun]), *anchors])
        fits: Array = scores.cpu().double().numpy()
        # Its scores top out far below DETR's, as an open vocabulary's do.
        names = ["open_noun" if mention.english else "open_objectness", "open_anchor"]
        columns = {"open_objectness": fits[:, 0], **dict(zip(names, fits.T, strict=False))}
        return distinct_objects(Objects(pixel_boxes(relative, size), [noun] * len(fits), columns))

    def _run(self, inputs: Any, phrases: list[str]) -> tuple[Tensor, Tensor]:
        prompt, limit = " . ".join(phrases) + " .", self._model.config.max_text_len
        text = self._processor.tokenizer(
            prompt, max_length=limit, truncation=True, return_tensors="pt"
        )
        with torch.autocast(self._device.type, torch.float16, enabled=self._in_half):
            output = self._model(**inputs, **text.to(self._device))
        # It scores each token. A full stop ends each phrase, and a phrase gets its best token's.
        ids = text["input_ids"][0]
        is_stop = ids == self._processor.tokenizer.convert_tokens_to_ids(".")
        is_word = ~is_stop
        is_word[[0, -1]] = False
        by_token = output.logits[0, :, : len(ids)].float().sigmoid()
        owned = [is_word & (is_stop.cumsum(0) == number) for number in range(len(phrases))]
        return output.pred_boxes[0].float(), torch.stack(
            [(by_token * own).amax(dim=1) for own in owned], dim=1
        )
