"""The detector that needs no training: a hub model's boxes, weighed by the words and the point."""

from typing import Any

import numpy as np
from transformers import AutoConfig

from cape_model import qualifiers
from cape_model.answer import Candidate
from cape_model.config import DetectorConfig
from cape_model.detectors import grounding_dino, owl, ranker
from cape_model.detectors.base import Detection, Look
from cape_model.detectors.closed_vocabulary import ClosedVocabularyFinder
from cape_model.detectors.finders import Finder, Found
from cape_model.detectors.second_opinion import SecondOpinionFinder
from cape_model.ensemble import Rankings
from cape_model.errors import CapeError
from cape_model.geometry import Array, Box
from cape_model.gesture.keypoints import LINES, Gesture, Line
from cape_model.images import Pixels
from cape_model.loading import loading
from cape_model.runtime.base import Runtime
from cape_model.sentence import Sentence

BOXES = 200
_LISTS = (*LINES, Line.BOTH)
_LIST_LENGTH = 20
_NEGLIGIBLE = 1e-3


class PretrainedDetector:
    """Ranks the boxes of DETR, OWL-ViT, OWLv2 or Grounding DINO."""

    def __init__(self, config: DetectorConfig, runtime: Runtime) -> None:
        self.name = config.model
        with loading("detector", config.model):
            kind = AutoConfig.from_pretrained(config.model).model_type
        self.is_calibrated = kind in ("detr", "owlvit")  # The ranker was fitted to their scores.
        self.finder: Finder[Any]
        if kind == "detr":
            self.finder = first = ClosedVocabularyFinder(config, runtime)
            if config.second_model:
                second = owl.Owl(config.second_model, runtime)
                self.finder = SecondOpinionFinder(first, second, runtime)
                self.name += f" + {config.second_model}"
        elif kind in owl.MODEL_TYPES:
            self.finder = owl.Owl(config.model, runtime)
        elif kind in grounding_dino.MODEL_TYPES:
            self.finder = grounding_dino.GroundingDino(config.model, runtime.device)
        else:
            raise CapeError(f"'{config.model}' is a {kind}, and no DETR, OWL or Grounding DINO")

    def look(self, image: Pixels, gesture: Gesture | None) -> Any:
        """Find the boxes, as far as the hub model can without words."""
        return self.finder.look(image, gesture)

    def rank(self, look: Look[Any], sentence: Sentence) -> Detection:
        """Give each box its chance by each line, and by both."""
        found, gesture = self.finder.find(look.seen, sentence).best(BOXES), look.gesture
        boxes, qualities = found.boxes_xyxy, _qualities(look.image, found, sentence)
        by_line = dict.fromkeys(_LISTS, np.ones(len(boxes)))
        if gesture:
            by_line = ranker.pointing_weights(gesture, found)
        kind = ranker.kind_of_request(found, pointed=bool(gesture))

        def favouring(index: int, line: Line) -> Line:
            return line if line in LINES else max(LINES, key=lambda own: by_line[own][index])

        def ranking(line: Line) -> list[Candidate]:
            aim = by_line[line]
            weights = ranker.box_weights(found, aim) * qualities
            candidates = [
                Candidate(
                    box=Box(*boxes[index].tolist()),
                    label=found.labels[index],
                    confidence=chance,
                    line=favouring(index, line) if gesture else Line.NONE,
                    detector_score=float(found.fit[index]),
                    pointing_score=float(np.tanh(aim[index])) if gesture else None,
                )
                for index, chance in ranker.confidences(kind, found, weights, aim).items()
                if chance > _NEGLIGIBLE
            ]
            return sorted(candidates, key=lambda candidate: -candidate.confidence)[:_LIST_LENGTH]

        return Detection(
            Rankings(*map(ranking, _LISTS)),
            unknown_noun=bool(sentence.noun) and not found.is_named,
            considered=tuple(map(Box._make, boxes.tolist())),
        )


def _qualities(image: Pixels, found: Found, sentence: Sentence) -> Array:
    """Weigh the boxes by all that the sentence says besides the noun."""
    boxes, factors = found.boxes_xyxy, np.ones(len(found.boxes_xyxy))
    if sentence.colours:
        factors *= qualifiers.colour_factors(image, boxes, sentence.colours)
    if sentence.relation and found.anchor_fit is not None:
        factors *= qualifiers.relation_factors(boxes, found.anchor_fit, sentence.relation)
    # "The left one" is left of its like, and without a noun there is no telling what that is.
    if sentence.extreme not in ("", "other") and found.is_named:
        presence = found.fit * factors
        factors *= qualifiers.extreme_factors(
            boxes, presence / presence.max(initial=1e-9), sentence.extreme
        )
    return factors
