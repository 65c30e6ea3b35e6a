"""DETR and OWL-ViT together. DETR is the better on its 80 classes, and OWL-ViT knows the rest.

A box takes from the other model the best score of the boxes that cover the same object. The numbers
were chosen on photos of COCO's val2017, where OWL-ViT was also tried as if DETR knew no class.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cape_model.config import DetectorConfig
from cape_model.core.geometry import SAME_OBJECT_IOU, Array, pairwise_iou
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.detr import Proposals
from cape_model.models.owl import Owl, Regions
from cape_model.proposers.detr import DetrProposer
from cape_model.proposers.fits import Scale, best_objects
from cape_model.runtime.base import Runtime
from cape_model.runtime.last_image import LastImage

# What a box keeps of a model that does not see it: (DETR, OWL).
_FLOORS_FOR_A_CLASS = (0.003, 0.003)
_FLOORS_FOR_A_SYNONYM = (0.05, 0.003)  # To the text model, a bookcase is nearly a book.
_FLOORS_FOR_ANYTHING = (0.2, 0.003)
_OWL_BOX_WEIGHT = 0.7  # Of two boxes on one object, DETR's tends to be the tighter.
_UNSEEN = 0.02  # OWL's best score is below this for 5% of present and 75% of absent classes.
_ANYTHING_SHARE = 0.02  # What any object keeps of a name that OWL may not know well.


@dataclass(frozen=True)
class Opinions:
    """What both models see in an image."""

    proposals: Proposals
    regions: Regions
    same: NDArray[np.bool_]
    """Shape (DETR's boxes, OWL's boxes)."""

    def from_detr(self, scores: Array) -> Array:
        """Spread the scores of DETR's boxes over all boxes, DETR's first."""
        return np.concatenate([scores, (self.same.T * scores).max(axis=1, initial=0)])

    def from_owl(self, scores: Array) -> Array:
        """The same for the scores of OWL's boxes."""
        return np.concatenate([(self.same * scores).max(axis=1, initial=0), scores])

    def agreed(self, by_detr: Array, by_owl: Array, floors: tuple[float, float]) -> Array:
        """Return the geometric mean of both models' scores."""
        mean = np.sqrt((self.from_detr(by_detr) + floors[0]) * (self.from_owl(by_owl) + floors[1]))
        mean[len(by_detr) :] *= _OWL_BOX_WEIGHT
        return np.minimum(mean, 1)


class DetrAndOwlProposer:
    """A noun that neither model sees anywhere counts as none, and so falls to the gesture."""

    is_fitted = True

    def __init__(self, config: DetectorConfig, runtime: Runtime) -> None:
        self.name = f"{config.model} + {config.second_model}"
        self._first, self._owl = DetrProposer(config, runtime), Owl(config.second_model, runtime)
        self._runtime, self._last = runtime, LastImage[Regions]()

    def look(self, scene: Scene) -> Opinions:
        """Run both models, and pair their boxes."""
        proposals, regions = self._runtime.both(
            lambda: self._first.look(scene), lambda: self._last.get(scene.image, self._owl.look)
        )
        overlaps = pairwise_iou(proposals.boxes_xyxy, regions.boxes_xyxy)
        return Opinions(proposals, regions, overlaps >= SAME_OBJECT_IOU)

    def propose(self, seen: Opinions, mention: Mention) -> Objects:
        """Weigh the boxes of both models by the nouns."""
        by_detr, labels = self._first.best_class(seen.proposals)
        anything = seen.agreed(by_detr, seen.regions.thing_fit, _FLOORS_FOR_ANYTHING)
        boxes = np.vstack([seen.proposals.boxes_xyxy, seen.regions.boxes_xyxy])
        other = self._named(seen, mention.anchor.english, anything) if mention.anchor else None
        anchor = other and other[0] / other[0].max(initial=1e-9)
        if target := self._named(seen, mention.english, anything):
            fit, scale, label = target
            labels = [label] * len(boxes)
            return best_objects(boxes, labels, fit, is_named=True, anchor=anchor, scale=scale)
        labels += seen.regions.thing_names
        return best_objects(boxes, labels, anything, is_named=False, anchor=anchor, scale="both")

    def _named(self, seen: Opinions, noun: str, anything: Array) -> tuple[Array, Scale, str] | None:
        if not noun:
            return None
        by_owl = self._owl.fit(seen.regions, noun)
        if match := self._first.vocabulary.match(noun):
            floors = _FLOORS_FOR_A_CLASS if match.is_own_name else _FLOORS_FOR_A_SYNONYM
            by_detr = seen.proposals.probabilities @ match.weights
            return seen.agreed(by_detr, by_owl, floors), "both", match.name
        if by_owl.max(initial=0) < _UNSEEN:
            return None
        return seen.from_owl(by_owl) + _ANYTHING_SHARE * anything**2, "open", noun
