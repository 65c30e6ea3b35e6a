"""References as training samples for the dual detectors."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from tokenizers import Encoding
from torch import Tensor

from cape_model.config import Section
from cape_model.core.images import read_image
from cape_model.core.keypoints import Line
from cape_model.datasets.audit import SizedReference
from cape_model.datasets.gestures import jittered
from cape_model.language.loading import target_of
from cape_model.models.paper.config import NetworkConfig
from cape_model.models.paper.encoders import TOKEN_SLOTS, Encoders
from cape_model.models.paper.inputs import heatmap_tensor, network_text
from cape_model.runtime.tensors import image_tensor, network_size
from cape_model.training.cache import FeatureCache, file_key
from cape_model.training.paper.losses import Targets


class Augmentation(Section):
    """Random changes to training samples."""

    flip: bool = True
    """Mirror half of them. This doubles a feature cache."""
    keypoint_jitter: float = Field(default=0.02, ge=0)
    """In eye-to-fingertip lengths, because a robot's keypoints are estimated."""
    gesture_dropout: float = Field(default=0.0, ge=0, le=1)
    """The share that gets an empty heatmap, as when nobody points."""


class Sample(NamedTuple):
    """`image` and `text` are cached features where that encoder is frozen, else pixels and ids."""

    image: Tensor
    text: Tensor
    heatmap: Tensor
    targets: Targets


def mirror_words(text: str) -> str:
    """Swap left and right."""
    swap = {"left": "right", "right": "left"}
    return re.sub(r"\b(left|right)(?=\b|most\b)(?! (there|here|now))", lambda m: swap[m[1]], text)


def target_tokens(encoding: Encoding, sentence: str, target: str | None) -> Tensor:
    """Mark the target word's tokens. Unlabelled, it is the parser's noun, else the sentence."""
    start, end = 0, len(sentence)
    is_labelled = target and target.strip().lower() in sentence
    for word in [target or ""] if is_labelled else target_of(sentence).noun.split()[-1:]:
        if found := re.search(rf"\b{re.escape(word.strip().lower())}", sentence):
            start, end = found.span()
            break
    marks = torch.zeros(TOKEN_SLOTS)
    marks[[i for i, (low, high) in enumerate(encoding.offsets) if low < end and high > start]] = 1
    marks[0] += not marks.any()  # An empty sentence, or a target beyond the last token.
    return marks


class Sampler:
    """Prepares samples for one line's network."""

    def __init__(
        self, config: NetworkConfig, augmentation: Augmentation, encoders: Encoders, line: Line
    ) -> None:
        self._config, self._augmentation = config, augmentation
        self._encoders, self._line = encoders, line
        self._images = self._texts = None
        if config.freeze_image_encoder:
            self._images = FeatureCache(encoders.image, f"short side {config.image_size}")
        if config.freeze_text_encoder:
            self._texts = FeatureCache(encoders.text)

    def fill_caches(self, references: Sequence[SizedReference], device: torch.device) -> None:
        """Run the frozen encoders on whatever they have not seen yet."""
        views = [(r, flip) for r in references for flip in {False, self._augmentation.flip}]
        for view in views:  # Parsed here, so that the loader's workers inherit the results.
            if not view[0].target:
                target_of(self._sentence(*view))

        @torch.no_grad()
        def encode_image(reference: SizedReference, flip: bool) -> Tensor:
            return self._encoders.image(self._pixels(reference, flip)[None].to(device))[0]

        if self._images:
            self._encoders.image.to(device).eval()
            jobs = {self._image_key(*view): partial(encode_image, *view) for view in views}
            self._images.fill(jobs, "Image features")
        if self._texts:
            self._encoders.text.to(device).eval()
            sentences = {self._sentence(*view) for view in views}
            texts = {text: partial(self._encoders.text_features, text) for text in sentences}
            self._texts.fill(texts, "Text features")

    def sample(self, reference: SizedReference, random: np.random.Generator | None) -> Sample:
        """Prepare a reference, augmented if `random` is given."""
        assert reference.true_box
        size = width, height = reference.size
        box, gesture, flip = reference.true_box, reference.gesture, False
        seen = gesture
        if random:
            flip = self._augmentation.flip and random.random() < 0.5
            gesture = gesture.mapped(lambda x, y: (width - x, y)) if gesture and flip else gesture
            if random.random() < self._augmentation.gesture_dropout:
                gesture = None
            seen = gesture and jittered(gesture, self._augmentation.keypoint_jitter, random)

        sentence = self._sentence(reference, flip)
        encoding = self._encoders.tokenizer.encode(sentence)
        x, y = box.centre
        centre_and_size = [
            width - x if flip else x,
            y,
            box.x_max - box.x_min,
            box.y_max - box.y_min,
        ]
        keypoints = [*gesture.origin(self._line), *gesture.fingertip] if gesture else [0.0] * 4
        scale = torch.tensor([width, height] * 2)
        input_size = network_size(size, self._config.image_size)
        return Sample(
            self._images[self._image_key(reference, flip)]
            if self._images
            else self._pixels(reference, flip),
            self._texts[sentence] if self._texts else torch.tensor(encoding.ids),
            heatmap_tensor(self._config, seen, self._line, size, input_size),
            Targets(
                boxes=torch.tensor(centre_and_size) / scale,
                words=target_tokens(encoding, sentence, reference.target),
                keypoints=torch.tensor(keypoints) / scale,
                has_keypoints=torch.tensor(gesture is not None),
                sizes=torch.tensor(size, dtype=torch.float32),
            ),
        )

    def _pixels(self, reference: SizedReference, flip: bool) -> Tensor:
        size = network_size(reference.size, self._config.image_size)
        pixels = image_tensor(read_image(reference.image), size)
        return pixels.flip(-1) if flip else pixels

    @staticmethod
    def _image_key(reference: SizedReference, flip: bool) -> str:
        return f"{file_key(reference.image)}:{flip}"

    @staticmethod
    def _sentence(reference: SizedReference, flip: bool) -> str:
        sentence = network_text(reference.sentence)
        return mirror_words(sentence) if flip else sentence
