"""DBNet as a region scorer."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch

from cape_model.core.geometry import Box
from cape_model.core.images import Pixels
from cape_model.core.protocols import Scorer
from cape_model.models.dbnet.store import load_run
from cape_model.models.dbnet.text import is_readable, plain


class DBNetScorer(Scorer):
    """Its probability is on the scale of a confidence as it is."""

    kind = "dbnet"

    def __init__(self, name: str, device: torch.device) -> None:
        self._run = load_run(name, device)
        self._classifier = lru_cache(256)(lambda phrase: self._run.network.read([phrase]))

    def knows(self, sentence: str) -> bool:
        """A run that has learnt a list of names can judge no other."""
        phrase, names = plain(sentence), self._run.names
        return is_readable(phrase) and (names is None or phrase in names)

    def has_learnt(self, name: str) -> bool:
        """Say whether this is on the run's list of names."""
        return plain(name) in (self._run.names or ())

    def score(self, image: Pixels, sentence: str, boxes: Sequence[Box]) -> list[float]:
        """Return the chance that each box is what the sentence names."""
        network = self._run.network
        regions = network.see(image, np.array(boxes))
        classifier = self._classifier(plain(sentence))
        return network.probabilities(regions, classifier)[:, 0].tolist()
