"""From an image, a gesture and a sentence to an answer."""

import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from cape_model import verdicts
from cape_model.answer import Answer, Missing, Status
from cape_model.config import DEFAULT_CLIP, UNSCORED, Config, Downloads
from cape_model.detectors.base import Detection, Detector, Look
from cape_model.ensemble import Rankings, choose
from cape_model.errors import CapeError
from cape_model.geometry import Box, Size
from cape_model.gesture.keypoints import LINES, Gesture, Line
from cape_model.images import Pixels, check_pixels, size_of
from cape_model.scorers.base import Scorer
from cape_model.sentence import Sentence, parse
from cape_model.space import DepthView, place_in_space

if TYPE_CHECKING:
    from cape_model.runtime.base import Runtime

_log = logging.getLogger(__name__)

USUAL_CAMERA = (1280, 720)


class Resolver:
    """Loads the detector and the scorer once, then answers sentences.

    Raises `CapeError` if a model does not load, except for the default CLIP: without that an
    ensemble that needs it is Confidence-Only, and each answer says so.
    """

    def __init__(
        self, config: Config | None = None, *, downloads: Downloads = "if_missing"
    ) -> None:
        # PyTorch is imported here, so that the pose and overlay nodes never load it.
        from cape_model.loading import cache_first, choose_device, return_memory
        from cape_model.runtime.base import Runtime

        self.config = config or Config()
        self._runtime = runtime = Runtime(choose_device(self.config.device), self.config.speed)
        self.device = str(runtime.device)
        self._detector = cache_first(lambda: _load_detector(self.config, runtime), downloads)
        self.scorer = _load_scorer(self.config, runtime, downloads)
        return_memory()

    def warm_up(self, image_size: Size = USUAL_CAMERA) -> None:
        """Run the models once, and make them fastest for images of this width and height."""
        width, height = image_size
        gesture = Gesture(
            eye=(0, 0), wrist=(width / 3, height / 3), fingertip=(width / 2, height / 2)
        )
        # Noise, since a detector remembers the image that it saw last.
        image = np.random.default_rng().integers(0, 256, (height, width, 3), np.uint8)
        with self._runtime.fixing_shapes():
            self.resolve(image, "that cup", gesture)

    def resolve(
        self,
        image: Pixels,
        sentence: str,
        gesture: Gesture | None = None,
        *,
        depth: DepthView | None = None,
    ) -> Answer:
        """Find the referent in an RGB image. With no gesture, the words alone decide."""
        check_pixels(image)
        return self._resolve(image, gesture, sentence, depth, lambda: self.look(image, gesture))

    def look(self, image: Pixels, gesture: Gesture | None = None) -> Look[Any]:
        """Do the part of `resolve` that needs no words, which is most of its time."""
        check_pixels(image)
        return Look(image, gesture, self._detector.look(image, gesture))

    def resolve_look(
        self, look: Look[Any], sentence: str, *, depth: DepthView | None = None
    ) -> Answer:
        """Do the rest of `resolve`. One look serves any number of sentences."""
        return self._resolve(look.image, look.gesture, sentence, depth, lambda: look)

    def _resolve(
        self,
        image: Pixels,
        gesture: Gesture | None,
        sentence: str,
        depth: DepthView | None,
        look: Callable[[], Look[Any]],
    ) -> Answer:
        parsed = parse(sentence)
        if parsed.refusal:
            return Answer(status=Status.REJECTED, sentence=parsed.text, detail=parsed.refusal)
        detection = Detection(Rankings([], []))
        if gesture or parsed.noun:
            detection = self._detector.rank(look(), parsed)
        rankings = detection.rankings if gesture or not detection.unknown_noun else Rankings([], [])
        ray = depth.ray(gesture) if depth and gesture else None
        if depth:
            rankings = place_in_space(rankings, depth, ray)

        def score(boxes: Sequence[Box]) -> list[float]:
            assert self.scorer
            return self.scorer.score(image, parsed.text, boxes)

        is_scored = bool(self.scorer and parsed.noun and self.scorer.knows(parsed.text))
        strategy = self.config.strategy
        if strategy not in UNSCORED and not is_scored:
            strategy = "confidence_only"
        size = size_of(image)
        best = choose(strategy, rankings, score, size[0] * size[1], self.config.scorer)
        missing, notes = self._shortcomings(parsed, gesture, detection)
        draft = Answer(
            status=Status.NOT_FOUND,
            sentence=parsed.text,
            missing=missing,
            gesture=gesture,
            ray=ray,
            image_size=size,
            detector=self._detector.name,
            ensemble=strategy,
            considered=detection.considered,
        )
        ranked = verdicts.distinct_objects(best, rankings, strategy)
        if depth and ranked and ranked[0].position is None:
            notes.append("no position: the depth image has no values in the box")
        limits = self.config.answer
        return verdicts.conclude(
            draft, ranked, notes, limits, calibrated=self._detector.is_calibrated
        )

    def _shortcomings(
        self, sentence: Sentence, gesture: Gesture | None, detection: Detection
    ) -> tuple[Missing, list[str]]:
        """Say what the answer is made without."""
        missing, notes = Missing.NOTHING, []
        wordless = ""
        if not sentence.noun:
            wordless = "the sentence names no object"
        elif detection.unknown_noun:
            wordless = f"the detector sees nothing that it would call '{' '.join(sentence.noun)}'"
        if wordless:
            missing |= Missing.WORDS
            notes.append(wordless + (", so the gesture decided" if gesture else ""))
        if not gesture:
            missing |= Missing.POINTING
            notes.append("nobody points" + ("" if wordless else ", so the words alone decided"))
        if self.lacks_scorer:
            missing |= Missing.SCORER
            notes.append("CLIP is not available, so the ensemble is Confidence-Only")
        elif self.scorer and sentence.noun and not self.scorer.knows(sentence.text):
            missing |= Missing.SCORER
            notes.append(f"the scorer was not trained on '{' '.join(sentence.noun)}'")
        return missing, notes

    @property
    def lacks_scorer(self) -> bool:
        """The configured ensemble needs CLIP, and CLIP did not load."""
        return self.scorer is None and self.config.strategy not in UNSCORED


def _load_detector(config: Config, runtime: "Runtime") -> Detector[Any]:
    if config.checkpoint:
        from cape_model.detectors.trained import TrainedDetector

        chosen = config.detector.lines
        lines = LINES if chosen == "both" else (Line[chosen.upper()],)
        return TrainedDetector(config.checkpoint, lines, runtime)
    from cape_model.detectors.pretrained import PretrainedDetector

    return PretrainedDetector(config.detector, runtime)


def _load_scorer(config: Config, runtime: "Runtime", downloads: Downloads) -> Scorer | None:
    named = config.scorer.model != DEFAULT_CLIP
    if config.strategy in UNSCORED and not named:
        return None
    from cape_model.loading import cache_first
    from cape_model.scorers.loader import load_scorer

    try:
        return cache_first(lambda: load_scorer(config.scorer.model, runtime), downloads)
    except CapeError as error:
        if named:
            raise
        _log.warning("The ensemble is Confidence-Only, not %s: %s", config.strategy, error)
        return None
