"""What the pretrained detector needs of a hub model: boxes, and how well each fits a noun."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol, TypeVar

import numpy as np
from torch import Tensor
from torchvision.ops import box_convert

from cape_model.geometry import Array, Size, box_areas
from cape_model.gesture.keypoints import Gesture
from cape_model.images import Pixels
from cape_model.sentence import Sentence

ANYTHING = "object"

Seen = TypeVar("Seen")
Scale = Literal["detr", "open", "both"]
"""Whose scores a fit is: DETR's, OWL's, or their geometric mean."""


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
    scale: Scale = "detr"

    def best(self, count: int) -> "Found":
        """Keep the boxes that fit either noun best, and none that is empty."""
        merit = self.fit if self.anchor_fit is None else np.maximum(self.fit, self.anchor_fit)
        order = np.argsort(-merit, kind="stable")
        kept = order[box_areas(self.boxes_xyxy[order]) > 0][:count]
        return replace(
            self,
            boxes_xyxy=self.boxes_xyxy[kept],
            labels=[self.labels[index] for index in kept],
            fit=self.fit[kept],
            anchor_fit=None if self.anchor_fit is None else self.anchor_fit[kept],
        )


class Finder(Protocol[Seen]):
    """A hub detector, in two steps like our own."""

    def look(self, image: Pixels, gesture: Gesture | None) -> Seen:
        """Do all that needs no words."""

    def find(self, seen: Seen, sentence: Sentence) -> Found:
        """Hold the boxes against the sentence's nouns."""


def pixel_boxes(relative_cxcywh: Tensor, image_size: Size, extent: Size | None = None) -> Array:
    """Turn a network's boxes, which are shares of the image or of `extent`, into pixels."""
    corners = box_convert(relative_cxcywh.cpu().double(), "cxcywh", "xyxy").numpy()
    return np.clip(corners * ((extent or image_size) * 2), 0, image_size * 2)
