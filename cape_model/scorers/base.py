"""The interface of a region scorer."""

from collections.abc import Sequence
from typing import Protocol

from cape_model.geometry import Box
from cape_model.images import Pixels


class Scorer(Protocol):
    """Says how well boxes fit a sentence."""

    def knows(self, sentence: str) -> bool:
        """Say whether it can judge what a sentence names."""

    def score(self, image: Pixels, sentence: str, boxes: Sequence[Box]) -> list[float]:
        """Score each box, on a scale that can be added to a confidence."""
