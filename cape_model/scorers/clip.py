"""CLIP as a region scorer (CAPE paper, Eq. 5)."""

from collections.abc import Sequence
from pathlib import Path

import open_clip
import torch
from PIL import Image

from cape_model.geometry import Box
from cape_model.images import Pixels, crop
from cape_model.loading import loading

_TO_CONFIDENCE_SCALE = 0.04
"""The paper's lambda: it brings CLIP scores, typically about 25, to about 1."""


class ClipScorer:
    """Compares each box's crop with the sentence."""

    def __init__(self, model: str, device: torch.device) -> None:
        folder = Path(model).expanduser()
        source = f"local-dir:{folder}" if folder.is_dir() else f"hf-hub:{model}"
        with loading("CLIP", model):
            # Left to itself, open_clip serves random weights from a folder that holds none.
            self._model, self._preprocess = open_clip.create_model_from_pretrained(
                source, device=device
            )
            self._tokenize = open_clip.get_tokenizer(source)
        self._model.eval()
        self._device = device

    @torch.inference_mode()
    def cosines(self, image: Pixels, sentence: str, boxes: Sequence[Box]) -> list[float]:
        """Return the cosine similarity of each crop to the sentence."""
        crops = torch.stack([self._preprocess(Image.fromarray(crop(image, box))) for box in boxes])
        regions = self._model.encode_image(crops.to(self._device), normalize=True)
        text = self._model.encode_text(self._tokenize([sentence]).to(self._device), normalize=True)
        return (regions @ text[0]).tolist()

    def score(self, image: Pixels, sentence: str, boxes: Sequence[Box]) -> list[float]:
        """Return 0.04 * max(100 * cosine, 0) for each box."""
        cosines = self.cosines(image, sentence, boxes)
        return [_TO_CONFIDENCE_SCALE * max(100 * cosine, 0.0) for cosine in cosines]
