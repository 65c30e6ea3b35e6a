"""What the pretrained detector needs of a hub model: boxes, and how well each fits a noun."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

from cape_model.geometry import Array
from cape_model.gesture.keypoints import Gesture
from cape_model.images import Pixels
from cape_model.sentence import Sentence

Seen = TypeVar("Seen")


@dataclass(frozen=True)
class Found:
    """Boxes, however unsure the model is of them."""

    boxes_xyxy: Array
    labels: list[str]
    fit: Array
    """The chance that each is what was named, or any object at all if `is_named` is false."""
    is_named: bool
    anchor_fit: Array | None = None
    """The same for the other object of "the mug next to the laptop"."""


class Finder(Protocol[Seen]):
    """A hub detector, in two steps like our own."""

    def look(self, image: Pixels, gesture: Gesture | None) -> Seen:
        """Do all that needs no words."""

    def find(self, seen: Seen, sentence: Sentence) -> Found:
        """Hold the boxes against the sentence's nouns."""
