"""The detector that needs no training: DETR's boxes, weighed by the words and by each line."""

from dataclasses import dataclass

import numpy as np
import torch
from torchvision.ops import nms

from cape_model.answer import Candidate
from cape_model.config import DetectorConfig
from cape_model.detectors.base import Detection
from cape_model.detectors.detr import Detr, Proposals
from cape_model.detectors.vocabulary import Vocabulary
from cape_model.ensemble import Rankings
from cape_model.geometry import Array, Box
from cape_model.gesture.aim import aim_scores
from cape_model.gesture.keypoints import LINES, Gesture, Line
from cape_model.images import Pixels
from cape_model.sentence import Sentence

_SAME_OBJECT_IOU = 0.4
_LIST_LENGTH = 20
_TEMPER = 0.5  # DETR is too sure that an unusual cup is no cup; this lets the gesture speak for it.
_NOISE_FLOOR = 2e-3  # Any box has about this much of any class.
_AIM_FLOOR = 2e-4  # What a box far from both lines keeps, for when the arm was no point at all.
_NONE_OF_THEM = {True: 3e-3, False: 1.0}  # With and without a gesture: the weight of "not here".


@dataclass(frozen=True)
class PretrainedLook:
    """An image's boxes, and how each lies on each line."""

    proposals: Proposals
    aim: dict[Line, Array] | None


class PretrainedDetector:
    """Ranks a hub detector's boxes."""

    is_calibrated = True

    def __init__(self, config: DetectorConfig, device: torch.device) -> None:
        self.name = config.model
        self._detr = Detr(config.model, config.image_size, device)
        self._vocabulary = Vocabulary(config.embedding_model, self._detr.classes, device)
        self._is_thing = np.array([name != "person" for name in self._detr.classes], dtype=float)

    def look(self, image: Pixels, gesture: Gesture | None) -> PretrainedLook:
        """Find the boxes and hold them against the gesture."""
        proposals = self._detr.propose(image)
        aim = aim_scores(gesture, proposals.boxes_xyxy) if gesture else None
        return PretrainedLook(proposals, aim)

    def rank(self, look: PretrainedLook, sentence: Sentence) -> Detection:
        """Weigh each box by the words, and by each line in turn."""
        class_weights, unknown_noun = self._class_weights(sentence)
        by_class = look.proposals.probabilities * class_weights
        fit = by_class.sum(axis=1)
        boxes = look.proposals.boxes_xyxy

        belief = np.where(fit < _NOISE_FLOOR, 0, fit**_TEMPER)
        weights = {
            line: belief * (look.aim[line] + _AIM_FLOOR if look.aim else 1) for line in LINES
        }
        kept = {line: _distinct(boxes, weights[line]) for line in LINES}
        # One denominator for both lines, so that the line which hits better is the more confident.
        total = max(weights[line][kept[line]].sum() for line in LINES)
        total += _NONE_OF_THEM[look.aim is not None]

        def ranking(line: Line) -> list[Candidate]:
            return [
                Candidate(
                    box=Box(*boxes[index].tolist()),
                    label=self._detr.classes[by_class[index].argmax()],
                    confidence=float(weights[line][index] / total),
                    line=line if look.aim else Line.NONE,
                    detector_score=float(fit[index]),
                    pointing_score=float(look.aim[line][index]) if look.aim else None,
                )
                for index in kept[line][:_LIST_LENGTH]
            ]

        return Detection(
            Rankings(ranking(Line.H2F), ranking(Line.W2F)),
            unknown_noun,
            tuple(map(Box._make, boxes.tolist())),
        )

    def _class_weights(self, sentence: Sentence) -> tuple[Array, bool]:
        """With no noun or an unknown one, any class will do but the pointer's own."""
        if not sentence.noun:
            return self._is_thing, False
        match = self._vocabulary.match(sentence)
        anything = (1 - match.certainty) ** 2 * self._is_thing
        return np.maximum(match.certainty * match.class_weights, anything), match.certainty < 0.5


def _distinct(boxes_xyxy: Array, weights: Array) -> list[int]:
    """Index the best box of each object, the heaviest first."""
    return nms(torch.from_numpy(boxes_xyxy), torch.from_numpy(weights), _SAME_OBJECT_IOU).tolist()
