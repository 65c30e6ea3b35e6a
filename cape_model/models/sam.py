"""Masks from boxes, by SAM 2."""

import cv2
import numpy as np
import torch
from transformers import Sam2Config, Sam2Model

from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels, size_of
from cape_model.runtime.hub import model_source
from cape_model.runtime.loading import loading
from cape_model.runtime.tensors import image_tensor


class Sam:
    """A SAM 2 that takes images of `side` by `side` pixels, where it was trained on 1024."""

    def __init__(self, name: str, side: int, device: torch.device) -> None:
        with loading("mask", name):
            config = Sam2Config.from_pretrained(model_source(name))
            config.prompt_encoder_config.image_size = side
            config.vision_config.backbone_feature_sizes = [[side // s] * 2 for s in (4, 8, 16)]
            self._model = (
                Sam2Model.from_pretrained(model_source(name), config=config).to(device).eval()
            )
        self._side, self._device = side, device

    @torch.inference_mode()
    def logits(self, image: Pixels, box: Box) -> Array:
        """Return for each pixel the log-odds that it belongs to the thing in the box."""
        size = size_of(image)
        pixels = image_tensor(image, (self._side, self._side), self._device)[None]
        corners = np.divide(box, size * 2) * self._side
        boxes = torch.tensor(corners, dtype=torch.float32, device=self._device)[None, None]
        output = self._model(pixel_values=pixels, input_boxes=boxes, multimask_output=False)
        return cv2.resize(output.pred_masks[0, 0, 0].float().cpu().numpy(), size)
