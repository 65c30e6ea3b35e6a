"""Runs the pipeline over the references of a manifest."""

import enum
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from cape_model import build
from cape_model.config import DEFAULT_SCORER, Config
from cape_model.core.answer import Answer
from cape_model.core.errors import CapeError
from cape_model.core.images import Pixels, read_image, read_image_size, size_of
from cape_model.core.keypoints import KEYPOINTS, Gesture
from cape_model.datasets.manifest import Reference
from cape_model.evaluation.cases import Case
from cape_model.evaluation.metrics import Outcome
from cape_model.evaluation.report import thumbnail
from cape_model.gesture.estimator import GestureEstimator
from cape_model.resolver import Resolver

_log = logging.getLogger(__name__)


class Keypoints(str, enum.Enum):
    """Where a reference's gesture comes from."""

    ESTIMATED = "estimated"
    ANNOTATED = "annotated"
    SHUFFLED = "shuffled"
    NONE = "none"


def answer_references(
    resolver: Resolver,
    estimator: GestureEstimator,
    references: Iterable[Reference],
    keypoints: Keypoints,
    *,
    with_pictures: bool,
) -> Iterator[Case]:
    """Answer each reference, in order."""
    for reference in references:
        with _naming(reference):
            image = read_image(reference.image)
        arms = arms_of(reference, image, keypoints, estimator)
        answer = resolver.resolve(image, reference.sentence, arms)
        outcome = Outcome(
            truth=reference.true_box,
            predicted=answer.found.box if answer.found else None,
            image_size=size_of(image),
            clip_score=clip_score(resolver, image, answer),
        )
        picture = thumbnail(image) if with_pictures else None
        yield Case(name=reference.image.name, answer=answer, outcome=outcome, picture=picture)


def arms_of(
    reference: Reference, image: Pixels, keypoints: Keypoints, estimator: GestureEstimator
) -> list[Gesture]:
    """Return the arms to answer with. Shuffled ones are in the rows already."""
    if keypoints == Keypoints.ESTIMATED:
        return estimator.plausible(image)
    return [reference.gesture] if reference.gesture and keypoints != Keypoints.NONE else []


def shuffle_gestures(references: Sequence[Reference]) -> list[Reference]:
    """Give each row the gesture of the row half the list away, stretched to its own image."""
    half, shuffled = len(references) // 2, []
    for reference, donor in zip(references, [*references[half:], *references[:half]], strict=True):
        scale = np.divide(read_image_size(reference.image), read_image_size(donor.image))
        points = {name: getattr(donor, name) for name in KEYPOINTS}
        moved = {name: point and tuple((point * scale).tolist()) for name, point in points.items()}
        shuffled.append(reference.model_copy(update=moved))
    return shuffled


class _WithClip(Resolver):
    """Has CLIP beside the default scorer, for one column of the paper's tables."""

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.clip = None
        try:
            self.clip = build.load_clip(self._runtime)
        except CapeError:
            _log.info("CLIP does not load, so there is no CLIP score")


def resolver_with_clip(config: Config) -> Resolver:
    """Make a resolver that has CLIP for `clip_score`, unless an ensemble or a scorer was chosen."""
    is_default = config.ensemble == "auto" and config.scorer.model == DEFAULT_SCORER
    return _WithClip(config) if is_default else Resolver(config)


def clip_score(resolver: Resolver, image: Pixels, answer: Answer) -> float | None:
    """Return the cosine of the answer's crop and its sentence, where CLIP is loaded."""
    cosines = getattr(getattr(resolver, "clip", resolver.scorer), "cosines", None)
    if cosines is None or answer.found is None:
        return None
    return cosines(image, answer.sentence, [answer.found.box])[0]


def check_images(references: Iterable[Reference]) -> None:
    """Refuse a file that is no image, or a box outside its image, before any model has run."""
    for reference in references:
        with _naming(reference):
            size = width, height = read_image_size(reference.image)
            if reference.true_box and reference.true_box.clipped(size).area == 0:
                raise CapeError(f"the box lies outside the {width}x{height} image")


@contextmanager
def _naming(reference: Reference) -> Iterator[None]:
    try:
        yield
    except CapeError as error:
        raise CapeError(f"{reference.where}: {error}") from error
