"""From an image, a gesture and a sentence to an answer."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cape_model.answer import Answer, Candidate, Missing, Status
from cape_model.config import DEFAULT_CLIP, Config, Strategy
from cape_model.detectors.base import Detection, Detector
from cape_model.ensemble import Rankings, choose
from cape_model.errors import CapeError
from cape_model.geometry import Box
from cape_model.gesture.keypoints import Gesture, Line
from cape_model.images import Pixels, check_pixels, size_of
from cape_model.scorers.base import Scorer
from cape_model.sentence import Sentence, parse

if TYPE_CHECKING:
    import torch

_log = logging.getLogger(__name__)

_SAME_OBJECT_IOU = 0.5


class Resolver:
    """Loads the detector and the scorer once, then answers sentences.

    Raises `CapeError` if a model does not load, except for the default CLIP: without that the
    ensemble is Confidence-Only, and each answer says so.
    """

    def __init__(self, config: Config | None = None) -> None:
        # PyTorch is imported here, so that the pose and overlay nodes never load it.
        from cape_model.detectors.pretrained import PretrainedDetector
        from cape_model.loading import choose_device

        self.config = config or Config()
        device = choose_device(self.config.device)
        self.device = str(device)
        self._detector: Detector[Any] = PretrainedDetector(self.config.detector, device)
        self.scorer = _load_scorer(self.config, device)

    def resolve(self, image: Pixels, sentence: str, gesture: Gesture | None = None) -> Answer:
        """Find the referent in an RGB image. With no gesture, the words alone decide."""
        check_pixels(image)
        parsed = parse(sentence)
        if parsed.refusal:
            return Answer(status=Status.REJECTED, sentence=parsed.text, detail=parsed.refusal)
        detection = Detection(Rankings([], []))
        if gesture or parsed.noun:
            detection = self._detector.rank(self._detector.look(image, gesture), parsed)
        return self._decide(image, parsed, gesture, detection)

    def _decide(
        self, image: Pixels, sentence: Sentence, gesture: Gesture | None, detection: Detection
    ) -> Answer:
        missing, notes = self._shortcomings(sentence, gesture, detection)
        strategy: Strategy = "confidence_only"
        if self.scorer and sentence.noun:
            strategy = self.config.ensemble

        def score(boxes: Sequence[Box]) -> list[float]:
            assert self.scorer
            return self.scorer.score(image, sentence.text, boxes)

        width, height = size_of(image)
        rankings = detection.rankings
        if Missing.POINTING | Missing.WORDS in missing:
            rankings = Rankings([], [])
        best = choose(strategy, rankings, score, width * height, self.config.scorer)
        ranked = _distinct_objects(best, rankings)
        status, verdict = self._verdict(ranked, sentence)
        found = int(status != Status.NOT_FOUND)
        return Answer(
            status=status,
            sentence=sentence.text,
            detail="; ".join(filter(None, [verdict, *notes])),
            referent=ranked[0] if found else None,
            alternatives=tuple(ranked[found : found + self.config.answer.max_alternatives]),
            missing=missing,
            gesture=gesture,
            image_size=(width, height),
            detector=self._detector.name,
            ensemble=strategy,
        )

    def _verdict(self, ranked: list[Candidate], sentence: Sentence) -> tuple[Status, str]:
        if not ranked:
            return Status.NOT_FOUND, ""
        limits = self.config.answer
        # Not the choice's own confidence: the scorer may have preferred a less confident box.
        if max(candidate.confidence for candidate in ranked) < limits.min_confidence:
            return Status.NOT_FOUND, f"found no {' '.join(sentence.noun) or 'object'} that fits"
        if ranked[1:] and ranked[1].confidence >= limits.ambiguity_ratio * ranked[0].confidence:
            return Status.AMBIGUOUS, f"another box ({ranked[1].label}) fits about as well"
        return Status.RESOLVED, ""

    def _shortcomings(
        self, sentence: Sentence, gesture: Gesture | None, detection: Detection
    ) -> tuple[Missing, list[str]]:
        """Say what the answer is made without."""
        missing, notes = Missing.DEPTH, []
        wordless = ""
        if not sentence.noun:
            wordless = "the sentence names no object"
        elif detection.unknown_noun:
            wordless = f"the detector does not know '{' '.join(sentence.noun)}'"
        if wordless:
            missing |= Missing.WORDS
            notes.append(wordless + (", so the gesture decided" if gesture else ""))
        if not gesture:
            missing |= Missing.POINTING
            notes.append("nobody points" + ("" if wordless else ", so the words alone decided"))
        if not self.scorer and self.config.ensemble != "confidence_only":
            missing |= Missing.SCORER
            notes.append("CLIP is not available, so the ensemble is Confidence-Only")
        return missing, notes


def _load_scorer(config: Config, device: "torch.device") -> Scorer | None:
    named = config.scorer.model != DEFAULT_CLIP
    if config.ensemble == "confidence_only" and not named:
        return None
    from cape_model.scorers.clip import ClipScorer

    try:
        return ClipScorer(config.scorer.model, device)
    except CapeError as error:
        if named:
            raise
        _log.warning("The ensemble is Confidence-Only, not %s: %s", config.ensemble, error)
        return None


def _distinct_objects(best: Candidate | None, rankings: Rankings) -> list[Candidate]:
    """List each object once: the ensemble's choice, then the rest of both lists by confidence."""
    if best is None:
        return []
    firsts = [*rankings.h2f[:1], *rankings.w2f[:1]]
    agreed = sum(best.box.iou(first.box) >= _SAME_OBJECT_IOU for first in firsts) == 2
    listed = [replace(best, line=Line.BOTH) if agreed and best.line else best]
    for candidate in sorted([*rankings.h2f, *rankings.w2f], key=lambda c: -c.confidence):
        if all(candidate.box.iou(other.box) < _SAME_OBJECT_IOU for other in listed):
            listed.append(candidate)
    return listed
