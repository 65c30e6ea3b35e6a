"""DBNet's measures: where a phrase is in a photo that holds it, and whether a photo holds it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from cape_model.core.geometry import Array, pairwise_iou
from cape_model.datasets.phrase_photos import Photo
from cape_model.evaluation import precision
from cape_model.evaluation.precision import Ranked
from cape_model.models.dbnet.model import DBNet
from cape_model.models.dbnet.thresholds import Thresholds

RECALL_IOUS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
DETECTION_IOUS = (0.3, 0.5, 0.7)
LEVELS = (0, 1, 2)
_MIN_OBJECTS = 5  # For a phrase to get a threshold of its own.
_NO_BOXES = np.empty((0, 4))


class Query(NamedTuple):
    """One phrase, asked of one photo."""

    level: int
    """The lowest that includes it."""
    by_iou: dict[float, Ranked]


@dataclass
class Measurement:
    """The outcome of every query."""

    overlaps: dict[str, list[Array]] = field(default_factory=lambda: defaultdict(list))
    """By way of choosing a box: for each query, the IoU of each box that it may have chosen."""
    queries: dict[str, list[Query]] = field(default_factory=lambda: defaultdict(list))

    def localisation(self) -> dict[str, dict[str, Any]]:
        """Return the recall in percent, and the median and mean IoU, for each way of choosing."""
        return {name: _localisation(choices) for name, choices in self.overlaps.items()}

    def ranked(self, level: int, iou: float) -> dict[str, Ranked]:
        """Return each phrase's detections."""
        return {
            phrase: Ranked.pooled(query.by_iou[iou] for query in queries if query.level <= level)
            for phrase, queries in self.queries.items()
        }

    def detection(self) -> dict[str, dict[str, dict[str, float]]]:
        """Return mAP and gAP in percent, by level and IoU."""

        def figures(by_phrase: dict[str, Ranked]) -> dict[str, float]:
            return {
                "mAP": 100 * precision.mean_average_precision(by_phrase.values()),
                "gAP": 100 * precision.global_average_precision(by_phrase.values()),
            }

        return {
            str(level): {str(iou): figures(self.ranked(level, iou)) for iou in DETECTION_IOUS}
            for level in LEVELS
        }

    def thresholds(self, wanted: float) -> Thresholds:
        """Choose thresholds for a precision at level 2 and IoU 0.5."""
        by_phrase = self.ranked(2, 0.5)
        own = {p: r.threshold(wanted) for p, r in by_phrase.items() if r.objects >= _MIN_OBJECTS}
        default = Ranked.pooled(by_phrase.values()).threshold(wanted)
        return Thresholds(
            precision=wanted,
            default=1.0 if default is None else default,
            phrases={phrase: value for phrase, value in sorted(own.items()) if value is not None},
        )

    def at(self, thresholds: Thresholds) -> dict[str, int]:
        """Count what `cape detect` would give with these thresholds, at level 2 and IoU 0.5."""
        counts = dict.fromkeys(("boxes", "right", "objects", "absent", "absent_and_no_box"), 0)
        for phrase, queries in self.queries.items():
            for ranked in (query.by_iou[0.5] for query in queries):
                is_given = ranked.scores >= thresholds.of(phrase)
                counts["boxes"] += int(is_given.sum())
                counts["right"] += int(ranked.is_right[is_given].sum())
                counts["objects"] += ranked.objects
                counts["absent"] += not ranked.objects
                counts["absent_and_no_box"] += not (ranked.objects or is_given.any())
        return counts


def _localisation(choices: list[Array]) -> dict[str, Any]:
    """Each query weighs the same, however many boxes it may have chosen."""
    ious = np.concatenate(choices)
    weights = np.concatenate([np.full(len(c), 1 / len(c) / len(choices)) for c in choices])
    order = np.argsort(ious)
    middle = np.searchsorted(np.cumsum(weights[order]), [0.5 - 1e-9, 0.5 + 1e-9])
    return {
        "recall": {str(iou): 100 * float(weights[ious >= iou].sum()) for iou in RECALL_IOUS},
        "median_iou": float(ious[order[middle]].mean()),
        "mean_iou": float(ious @ weights),
    }


def query_levels(photos: Sequence[Photo], random: np.random.Generator) -> list[dict[str, int]]:
    """Say which phrases each photo is asked, and from which level on.

    Level 0 asks the photos that hold a phrase, level 1 as many more that do not, and level 2 five
    times as many and at least 20.
    """
    holders, asked = defaultdict(set), [dict.fromkeys(photo.truth, 0) for photo in photos]
    for index, photo in enumerate(photos):
        for phrase in photo.truth:
            holders[phrase].add(index)
    for phrase, own in holders.items():
        wanted = max(5 * len(own), 20)
        drawn = random.choice(len(photos), min(wanted + len(own), len(photos)), replace=False)
        for place, index in enumerate([i for i in drawn if i not in own][:wanted]):
            asked[index][phrase] = 1 if place < len(own) else 2
    return asked


def measure(
    network: DBNet, photos: Sequence[Photo], seen: Iterable[tuple[Array, Tensor]]
) -> Measurement:
    """Ask every query. `seen` gives each photo's proposals and their features."""
    random, result = np.random.default_rng(0), Measurement()
    present = [phrase for photo in photos for phrase in photo.truth]
    rows = {phrase: row for row, phrase in enumerate(dict.fromkeys(present))}
    classifiers, shuffled = network.read(list(rows)), iter(random.permutation(present))
    for photo, levels, (boxes, features) in zip(
        photos, query_levels(photos, random), seen, strict=True
    ):
        swapped = {phrase: str(next(shuffled)) for phrase in photo.truth}
        asked = list(dict.fromkeys([*levels, *swapped.values()]))
        chances = network.probabilities(features, classifiers[[rows[phrase] for phrase in asked]])
        scores = dict(zip(asked, chances.T, strict=True))
        for phrase, truth in photo.truth.items():
            ious = pairwise_iou(boxes, truth).max(axis=1)
            result.overlaps["Random"].append(ious)
            result.overlaps["Shuffled phrases"].append(ious[[scores[swapped[phrase]].argmax()]])
            result.overlaps["DBNet"].append(ious[[scores[phrase].argmax()]])
            result.overlaps["Oracle"].append(ious[[ious.argmax()]])
        for phrase, level in levels.items():
            kept = precision.suppress(boxes, scores[phrase])
            truth = photo.truth.get(phrase, _NO_BOXES)
            best = scores[phrase][kept]
            by_iou = {
                iou: Ranked(best, precision.match(boxes[kept], truth, iou), len(truth))
                for iou in DETECTION_IOUS
            }
            result.queries[phrase].append(Query(level, by_iou))
    return result
