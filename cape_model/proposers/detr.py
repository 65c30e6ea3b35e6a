"""DETR as a proposer: its classes are matched to the nouns by their meaning."""

import numpy as np

from cape_model.config import DetectorConfig
from cape_model.core.images import size_of
from cape_model.core.objects import Objects
from cape_model.core.protocols import Traits
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.detr import Detr, Proposals
from cape_model.proposers.class_names import Vocabulary
from cape_model.proposers.fits import distinct_objects
from cape_model.proposers.zoom import look_closer, zoom_window
from cape_model.runtime.base import Runtime
from cape_model.runtime.last_image import LastImage


class DetrProposer:
    """Any class counts as an object but the pointer's own."""

    def __init__(self, config: DetectorConfig, runtime: Runtime) -> None:
        self.name = config.model
        self._detr = Detr(config.model, config.image_size, runtime)
        self.classes = self._detr.classes
        self.traits = Traits(is_fitted=True, remembers_images=True, classes=self.classes)
        self.vocabulary = Vocabulary(config.embedding_model, self._detr.classes, runtime)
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
        """Return one box for each object."""
        return self.with_similarity(distinct_objects(self.boxes(seen, mention)), mention)

    def boxes(self, seen: Proposals, mention: Mention) -> Objects:
        """Weigh every box's classes by the nouns. A label is the likeliest class."""
        columns = {"objectness": seen.probabilities @ self._is_thing}
        for name, said in (("noun", mention), ("anchor", mention.anchor)):
            if said and (match := self.vocabulary.match(said.english)):
                columns[name] = seen.probabilities @ match.weights
        if "noun" in columns:  # A person who is asked for is an object too.
            columns["objectness"] = np.maximum(columns["objectness"], columns["noun"])
        labels = [self.classes[index] for index in seen.probabilities.argmax(axis=1)]
        return Objects(seen.boxes_xyxy, labels, columns)

    def with_similarity(self, objects: Objects, mention: Mention) -> Objects:
        """Add how like the noun is to its class's name: a bookcase is only nearly a book."""
        if "noun" not in objects.columns or not (match := self.vocabulary.match(mention.english)):
            return objects
        return objects.with_columns(noun_similarity=np.full(len(objects), match.similarity))
