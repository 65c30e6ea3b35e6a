"""The photos that the pair learns from, and the things in them that can be asked for."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cape_model.config import Config
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Box, box_areas, one_box_an_object, pairwise_iou, shared_areas
from cape_model.core.images import Pixels, read_image
from cape_model.core.text_files import read_json
from cape_model.cues.colours import COLOURS
from cape_model.datasets.coco import BoxedImage, coco_images
from cape_model.lab.pair.looks import cached_looks
from cape_model.lab.pair.views import robot_view
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer, Opinions

MATERIALS = ("wooden", "metal", "glass", "plastic", "leather", "striped", "chocolate", "paper")

# Model-written: what people also call COCO's classes.
_SYNONYMS = {
    "cup": "mug, coffee cup, glass", "bottle": "water bottle, drink", "bowl": "dish",
    "wine glass": "glass", "couch": "sofa", "tv": "television, monitor, screen",
    "laptop": "computer, notebook computer", "cell phone": "phone, mobile phone, smartphone",
    "remote": "remote control, controller", "potted plant": "plant, flowers",
    "dining table": "table", "refrigerator": "fridge", "oven": "stove", "chair": "seat",
    "teddy bear": "bear, stuffed animal, toy", "handbag": "bag, purse", "backpack": "bag",
    "suitcase": "luggage", "donut": "doughnut", "mouse": "computer mouse", "book": "books",
    "banana": "bananas, fruit", "apple": "fruit", "sports ball": "ball", "bicycle": "bike",
}  # fmt: skip
_NO_LOOKS = r"an?|the|and|with|of|on|in|at|to|by|for|near|next|is|are|has|that|it|some|\w+ing|sits"
_AREAS = (7e-4, 0.3)  # Shares of the image.
_OWL_IS_SURE, _OWL_IS_CERTAIN = 0.1, 0.28


class Thing(NamedTuple):
    """Something in a photo."""

    name: str
    box: Box
    owl_score: float = 0.0
    """0 if COCO's annotators boxed it. Otherwise it is model-labelled, by OWL-ViT."""
    looks: str = ""
    """The colour or material that a caption gives it."""
    phrases: tuple[tuple[str, str], ...] = ()
    """What the captions call it, each with its noun: "glass of red wine", "glass"."""

    @property
    def is_labelled(self) -> bool:
        """Whether people boxed it."""
        return not self.owl_score

    @property
    def weight(self) -> float:
        """How often it is asked for. What OWL-ViT is barely sure of is often nothing."""
        return min((self.owl_score / _OWL_IS_CERTAIN) ** 1.5, 2) or 1

    @property
    def nouns(self) -> list[str]:
        """Its class's name, then what else people call it."""
        return [self.name, *filter(None, _SYNONYMS.get(self.name, "").split(", "))]


@dataclass(frozen=True, eq=False)
class Photo:
    """A photo, what the detectors see in it, and what it holds."""

    image: Pixels
    seen: Opinions
    things: list[Thing]
    referents: list[Thing]
    """Those that are of a size to be pointed at."""


def read_photos(
    annotations: Path, proposer: DetrAndOwlProposer, config: Config, limit: int
) -> list[Photo]:
    """Read a COCO file, without the photos that DETR was trained on: it is too sure of those."""
    parsed = read_json(annotations)
    listed = zip(coco_images(annotations, parsed), parsed["images"], strict=True)
    unseen = [
        (boxed, entry)
        for boxed, entry in listed
        if "val2017" in str(entry.get("image_source", "val2017"))
    ]
    if not unseen:
        raise CapeError(f"{annotations}: lists no photo of val2017")
    photos, images = [], [read_image(boxed.path) for boxed, _ in unseen[:limit]]
    looks = cached_looks(proposer, config, images)
    for (boxed, entry), image, seen in zip(unseen[:limit], images, looks, strict=True):
        things = [
            *_labelled(boxed, entry.get("captions", [])),
            *_beyond_coco(boxed, seen, proposer.detr.classes),
        ]
        low, high = np.multiply(_AREAS, image.shape[0] * image.shape[1])
        photos.append(Photo(image, seen, things, [t for t in things if low <= t.box.area <= high]))
    return [photo for photo in photos if photo.referents]


def from_a_robot(photos: list[Photo], proposer: DetrAndOwlProposer, config: Config) -> list[Photo]:
    """Look again, at worse pictures. The labels stay those of the good ones."""
    worse, views = [], [robot_view(photo.image) for photo in photos]
    looks = cached_looks(proposer, config, [view.image for view in views])
    for photo, view, seen in zip(photos, views, looks, strict=True):
        things, referents = (
            [thing._replace(box=view.placed(thing.box)) for thing in some]
            for some in (photo.things, photo.referents)
        )
        worse.append(Photo(view.image, seen, things, referents))
    return worse


def _labelled(boxed: BoxedImage, captions: list[str]) -> list[Thing]:
    counts, text = Counter(name for name, _ in boxed.objects), " . ".join(captions).lower()
    things = []
    for name, box in boxed.objects:
        thing = Thing(name, box)
        pattern = rf"(?<!and )\b({'|'.join((*COLOURS, *MATERIALS))}) ({'|'.join(thing.nouns)})\b"
        said = re.search(pattern, text.replace("gray", "grey")) if counts[name] == 1 else None
        phrases = _phrases(thing, text) if counts[name] == 1 else ()
        things.append(thing._replace(looks=said[1] if said else "", phrases=phrases))
    return [thing for thing in things if thing.name != "person"]


def _phrases(thing: Thing, captions: str) -> tuple[tuple[str, str], ...]:
    """Find "a small wooden bowl" and "a bowl filled with fruit"."""
    word = rf"(?!(?:{_NO_LOOKS})\b)[a-z]+"
    after = rf"(?: (?:of|with|filled with|full of)(?: an?)?(?: {word}){{1,2}})?"
    pattern = rf"\b(?:an?|the) ((?:{word} ){{0,2}}({'|'.join(thing.nouns)})\b{after})"
    return tuple(found for found in re.findall(pattern, captions) if found[0] != found[1])


def _beyond_coco(boxed: BoxedImage, seen: Opinions, classes: list[str]) -> list[Thing]:
    """What OWL-ViT is sure of, where COCO has no box and nobody wears it."""
    regions = seen.regions
    order = np.argsort(-regions.thing_fit)[: np.count_nonzero(regions.thing_fit > _OWL_IS_SURE)]
    order = order[one_box_an_object(regions.boxes_xyxy[order])]
    xyxy = regions.boxes_xyxy[order]
    labelled = np.reshape([box for _, box in boxed.objects], (-1, 4))
    overlaps = pairwise_iou(xyxy, labelled)
    inside = shared_areas(xyxy, labelled)
    is_person = np.array([name == "person" for name, _ in boxed.objects], dtype=bool)
    is_worn = (inside[:, is_person] > 0.8 * box_areas(xyxy)[:, None]).any(axis=1)
    is_new = (overlaps < 0.3).all(axis=1) & ~is_worn
    found = [
        Thing(regions.thing_names[row], Box(*regions.boxes_xyxy[row]), regions.thing_fit[row])
        for row in order[is_new]
    ]
    return [thing for thing in found if thing.name not in classes]
