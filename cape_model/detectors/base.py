"""The interface of a detector."""

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from cape_model.ensemble import Rankings
from cape_model.geometry import Box
from cape_model.gesture.keypoints import Gesture
from cape_model.images import Pixels
from cape_model.sentence import Sentence

Seen = TypeVar("Seen")


@dataclass(frozen=True)
class Look(Generic[Seen]):
    """An image, its gesture, and what a detector made of them before it had the words."""

    image: Pixels
    gesture: Gesture | None
    seen: Seen


@dataclass(frozen=True)
class Detection:
    """What a detector makes of a sentence."""

    rankings: Rankings
    unknown_noun: bool = False
    """The sentence names something that the detector has no word for."""
    considered: tuple[Box, ...] = ()
    """Every box proposed, where the rankings list only the best."""


class Detector(Protocol[Seen]):
    """Works in two steps, so that the first can run while the person is still speaking."""

    name: str
    is_calibrated: bool
    """Whether a confidence is the chance of being right, so that a low one can be acted on."""

    def look(self, image: Pixels, gesture: Gesture | None) -> Seen:
        """Do all that needs no words."""

    def rank(self, look: Look[Seen], sentence: Sentence) -> Detection:
        """Rank the boxes for each pointing line."""
