"""DETR as a proposer: its classes are matched to the nouns by their meaning."""

import numpy as np

from cape_model.config import DetectorConfig
from cape_model.core.geometry import Array
from cape_model.core.images import size_of
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.detr import Detr, Proposals
from cape_model.proposers.class_names import Vocabulary
from cape_model.proposers.fits import best_objects
from cape_model.proposers.zoom import look_closer, zoom_window
from cape_model.runtime.base import Runtime
from cape_model.runtime.last_image import LastImage


class DetrProposer:
    """With no noun, or one that is none of its classes, any class will do but the pointer's own."""

    is_fitted = True

    def __init__(self, config: DetectorConfig, runtime: Runtime) -> None:
        self.name = config.model
        self._detr = Detr(config.model, config.image_size, runtime)
        self.vocabulary = Vocabulary(config.embedding_model, self._detr.classes, runtime.device)
        self._is_thing = np.array([name != "person" for name in self._detr.classes], dtype=float)
        self._config, self._last = config, LastImage[Proposals]()

    def look(self, scene: Scene) -> Proposals:
        """Run DETR, and again on a crop along the point if that would show it more."""
        image, gesture = scene.image, scene.gesture
        proposals = self._last.get(image, self._detr.propose)
        if self._config.zoom and gesture:
            window = zoom_window(gesture, size_of(image), self._config.image_size)
            return look_closer(self._detr, image, window, proposals) if window else proposals
        return proposals

    def propose(self, seen: Proposals, mention: Mention) -> Objects:
        """Weigh each box's classes by the nouns."""
        named = self.vocabulary.match(mention.english)
        fit, labels = self.best_class(seen, None if named is None else named.weights)
        anchor = self.vocabulary.match(mention.anchor.english if mention.anchor else "")
        return best_objects(
            seen.boxes_xyxy,
            labels,
            fit,
            is_named=named is not None,
            anchor=None if anchor is None else seen.probabilities @ anchor.weights,
            scale="detr",
        )

    def best_class(self, seen: Proposals, weights: Array | None = None) -> tuple[Array, list[str]]:
        """Return each box's chance of being of the weighted classes, and the likeliest of them."""
        by_class = seen.probabilities * (self._is_thing if weights is None else weights)
        return by_class.sum(axis=1), [self._detr.classes[n] for n in by_class.argmax(axis=1)]
