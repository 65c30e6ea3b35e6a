"""Matches a noun to a model's classes by meaning, so that "mug" finds a cup."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch

from cape_model.core.geometry import Array
from cape_model.models.household_names import THINGS
from cape_model.models.sentence_encoder import SentenceEncoder
from cape_model.runtime.base import Runtime
from cape_model.runtime.kept import kept

# Cosines of all-MiniLM-L6-v2. Among the nouns of YouRefIt's training sentences, synonyms lie above
# the first ("mug" and "cup": 0.71) and mere neighbours below it ("pillow" and "bed": 0.54).
_SYNONYM, _SAME_NAME = 0.6, 0.85
_TEMPERATURE = 0.05  # The gap in cosine that divides a class's weight by e. Set, not fitted.


class Match(NamedTuple):
    """The classes that a noun may mean."""

    weights: Array
    """1 for the nearest."""
    similarity: float
    """To the nearest, which is 1 for the class's own name."""


class Vocabulary:
    """A detector's class names and the usual nouns, embedded once."""

    def __init__(self, model: str, classes: Sequence[str], runtime: Runtime) -> None:
        usual = [*classes, *THINGS]
        usual = list(dict.fromkeys([*usual, *(name.split()[-1] for name in usual)]))
        encoder = SentenceEncoder(model, runtime)
        self._embed, key = encoder.embed, f"{encoder.version}{runtime.way}{usual}"
        embedded = kept("names", key, lambda: {"names": torch.from_numpy(self._embed(usual))})
        self._usual = dict(zip(usual, embedded["names"].numpy(), strict=True))
        self._classes = np.array([self._usual[name] for name in classes])
        self.match = lru_cache(1024)(self._match)

    def _match(self, noun: str) -> Match | None:
        """None if the noun is none of the classes."""
        if not (words := noun.split()):
            return None
        texts = [words[-1], " ".join(words[-2:])]
        is_usual = self._usual.keys() >= set(texts)
        embedded = [self._usual[text] for text in texts] if is_usual else self._embed(texts)
        by_head, by_compound = embedded @ self._classes.T
        # The compound counts only as a class's own name: "hot dog", but not "laptop charger".
        similarity = by_compound if by_compound.max() > _SAME_NAME else by_head
        if similarity.max() < _SYNONYM:
            return None
        weights = np.exp((similarity - similarity.max()) / _TEMPERATURE)
        return Match(weights, float(similarity.max()))
