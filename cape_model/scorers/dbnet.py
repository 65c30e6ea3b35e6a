"""DBNet as a region scorer."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch

from cape_model.dbnet.store import load_run
from cape_model.dbnet.text import is_readable, plain
from cape_model.geometry import Box
from cape_model.images import Pixels
from cape_model.sentence import parse


class DBNetScorer:
    """Its probability is on the scale of a confidence as it is."""

    def __init__(self, name: str, device: torch.device) -> None:
        self._run = load_run(name, device)
        self._classifier = lru_cache(256)(lambda phrase: self._run.network.read([phrase]))

    def knows(self, sentence: str) -> bool:
        """A run that has learnt a list of names can judge no other."""
        return bool(self._phrase(sentence))

    def score(self, image: Pixels, sentence: str, boxes: Sequence[Box]) -> list[float]:
        """Return the chance that each box is what the sentence names."""
        network = self._run.network
        regions = network.see(image, np.array(boxes))
        classifier = self._classifier(self._phrase(sentence))
        return network.probabilities(regions, classifier)[:, 0].tolist()

    def _phrase(self, sentence: str) -> str:
        """Return the fullest form of the object's name that the run knows, or nothing."""
        parsed, names = parse(sentence), self._run.names
        words = [*parsed.colours, *parsed.noun]
        forms = [parsed.phrase, *(" ".join(words[start:]) for start in range(len(words)))]
        known = (f for f in map(plain, forms) if is_readable(f) and (names is None or f in names))
        return next(known, "")
