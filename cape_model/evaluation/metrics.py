"""The metrics of the CAPE paper's Tables 1 and 2."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from cape_model.core.geometry import Box, Size

IOU_THRESHOLDS = (0.25, 0.5, 0.75)
SIZE_CLASSES = ("small", "medium", "large")
_SMALL, _MEDIUM = 0.0048, 0.0176  # Shares of the image.


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """An answer's box beside the true one. Either is None where there is no referent."""

    truth: Box | None
    predicted: Box | None
    image_size: Size | None
    """None if the answer had no image. It then counts in no size class."""
    clip_score: float | None = None

    @property
    def iou(self) -> float:
        return self.truth.iou(self.predicted) if self.truth and self.predicted else 0.0

    @property
    def size_class(self) -> str | None:
        """By the true box."""
        if self.truth is None or self.image_size is None:
            return None
        share = self.truth.area / (self.image_size[0] * self.image_size[1])
        return "small" if share < _SMALL else "medium" if share < _MEDIUM else "large"

    @property
    def centre_distance(self) -> float | None:
        """The L1 distance of the centres, in image widths and heights."""
        if self.truth is None or self.predicted is None or self.image_size is None:
            return None
        axes = zip(self.truth.centre, self.predicted.centre, self.image_size, strict=True)
        return sum(abs(true - predicted) / extent for true, predicted, extent in axes)


@dataclass(frozen=True, kw_only=True)
class Scores:
    """The metrics of one size class. A mean of nothing is None."""

    references: int
    answered: int
    accuracy: dict[float, float | None]
    """Percent, by IoU threshold. A reference with no answer counts as wrong."""
    centre_distance: float | None
    clip_score: float | None


def score_by_size(outcomes: Sequence[Outcome]) -> dict[str, Scores]:
    """Score the references that have a true box: all together, then by size class."""
    boxed = [outcome for outcome in outcomes if outcome.truth]
    groups = {name: [o for o in boxed if o.size_class == name] for name in SIZE_CLASSES}
    return {name: _score(group) for name, group in {"all": boxed, **groups}.items()}


def _score(outcomes: Sequence[Outcome]) -> Scores:
    return Scores(
        references=len(outcomes),
        answered=sum(outcome.predicted is not None for outcome in outcomes),
        accuracy={
            threshold: _mean([100.0 * (outcome.iou >= threshold) for outcome in outcomes])
            for threshold in IOU_THRESHOLDS
        },
        centre_distance=_mean([outcome.centre_distance for outcome in outcomes]),
        clip_score=_mean([outcome.clip_score for outcome in outcomes]),
    )


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
