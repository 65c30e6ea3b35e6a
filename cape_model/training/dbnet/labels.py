"""Which pairs of a region and a phrase are a yes, which a no, and which say nothing."""

import enum
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from nltk.stem import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score
from numpy.typing import NDArray
from pydantic import Field

from cape_model.config import Section
from cape_model.core.geometry import Array, pairwise_iou
from cape_model.core.words import words_of


class LabelRules(Section):
    """The defaults are the paper's."""

    positive_iou: float = Field(default=0.9, gt=0, le=1)
    negative_iou: float = Field(default=0.1, ge=0, lt=1)
    ambiguous_similarity: float = Field(default=0.3, ge=0, le=1)


class Label(enum.IntEnum):
    """The three groups of the loss, and the pairs that are left out."""

    IGNORED = 0
    POSITIVE = 1
    NEGATIVE = 2
    REST = 3
    """A no for a phrase of another image."""


class _NoSynonyms:
    """Stands in for WordNet, which is a download of its own."""

    def synsets(self, word: str) -> list[Any]:
        return []


_STEMMER = PorterStemmer()


@lru_cache(2**16)
def _stems(phrase: str) -> frozenset[str]:
    return frozenset(map(_STEMMER.stem, words_of(phrase)))


@lru_cache(2**16)
def meteor(phrase: str, reference: str) -> float:
    """Return METEOR, with words matched by their spelling and their stems."""
    if _stems(phrase).isdisjoint(_stems(reference)):
        return 0.0
    return single_meteor_score(
        words_of(reference), words_of(phrase), stemmer=_STEMMER, wordnet=_NoSynonyms()
    )


def label_pairs(
    regions_xyxy: Array, truth: Mapping[str, Array], others: Sequence[str], rules: LabelRules
) -> NDArray[np.int64]:
    """Return (regions, phrases) labels: for the image's own phrases, then for the `others`."""
    overlaps = np.column_stack([pairwise_iou(regions_xyxy, b).max(axis=1) for b in truth.values()])
    similarities = np.array([[meteor(p, own) for p in [*truth, *others]] for own in truth])
    is_touched = overlaps >= rules.negative_iou
    is_similar = similarities >= rules.ambiguous_similarity
    labels = np.full((len(regions_xyxy), len(truth) + len(others)), Label.REST, dtype=np.int64)
    own = labels[:, : len(truth)]
    own[:] = np.where(overlaps <= rules.negative_iou, Label.NEGATIVE, Label.IGNORED)
    labels[is_touched @ is_similar] = Label.IGNORED
    own[overlaps >= rules.positive_iou] = Label.POSITIVE
    return labels
