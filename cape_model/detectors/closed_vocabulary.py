"""DETR as a finder: its classes are matched to the nouns by their meaning."""

import numpy as np

from cape_model.config import DetectorConfig
from cape_model.detectors.detr import Detr, Proposals
from cape_model.detectors.finders import Found
from cape_model.detectors.vocabulary import Vocabulary
from cape_model.detectors.zoom import look_closer, zoom_window
from cape_model.gesture.keypoints import Gesture
from cape_model.images import Pixels, size_of
from cape_model.memo import LastImage
from cape_model.runtime.base import Runtime
from cape_model.sentence import Sentence


class ClosedVocabularyFinder:
    """With no noun, or one that is none of its classes, any class will do but the pointer's own."""

    def __init__(self, config: DetectorConfig, runtime: Runtime) -> None:
        self._detr = Detr(config.model, config.image_size, runtime)
        self.vocabulary = Vocabulary(config.embedding_model, self._detr.classes, runtime.device)
        self._is_thing = np.array([name != "person" for name in self._detr.classes], dtype=float)
        self._config, self._last = config, LastImage[Proposals]()

    def look(self, image: Pixels, gesture: Gesture | None) -> Proposals:
        """Run DETR, and again on a crop along the point if that would show it more."""
        proposals = self._last.get(image, self._detr.propose)
        if self._config.zoom and gesture:
            window = zoom_window(gesture, size_of(image), self._config.image_size)
            return look_closer(self._detr, image, window, proposals) if window else proposals
        return proposals

    def find(self, seen: Proposals, sentence: Sentence) -> Found:
        """Weigh each box's classes by the nouns."""
        named = self.vocabulary.match(sentence.noun)
        by_class = seen.probabilities * (self._is_thing if named is None else named.weights)
        anchor = self.vocabulary.match(sentence.anchor)
        return Found(
            boxes_xyxy=seen.boxes_xyxy,
            labels=[self._detr.classes[index] for index in by_class.argmax(axis=1)],
            fit=by_class.sum(axis=1),
            is_named=named is not None,
            anchor_fit=None if anchor is None else seen.probabilities @ anchor.weights,
        )
