"""Photos with phrases and their boxes, from Visual Genome, COCO's format or a manifest."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Box
from cape_model.datasets.audit import Problem, report, size_or_none
from cape_model.datasets.coco import BoxedImage
from cape_model.datasets.references import read_references
from cape_model.datasets.visual_genome import read_boxed_images
from cape_model.language.loading import target_of
from cape_model.models.dbnet.text import is_readable, plain

_FINGERPRINTED_BYTES = 2**16


@dataclass(frozen=True)
class Photo:
    """A photo that can be opened, with at least one phrase."""

    image: Path
    group: str | int | None
    truth: dict[str, Array]
    """Each phrase's boxes."""

    def fingerprint(self) -> str:
        """Know the photo again under another name."""
        with self.image.open("rb") as file:
            start = file.read(_FINGERPRINTED_BYTES)
        return hashlib.sha256(b"%d %b" % (self.image.stat().st_size, start)).hexdigest()[:12]


def read_photos(path: Path, split: str) -> tuple[list[Photo], list[Problem]]:
    """Return what can be used, and every problem, which is also logged."""
    groups: dict[Path, str | int | None] = {}
    problems: list[Problem] = []
    if path.suffix.lower() == ".json":
        images: Iterable[BoxedImage] = read_boxed_images(path)
    else:
        rows, problems = read_references(path, split)
        objects = defaultdict(list)
        for row in rows:
            groups[row.image] = row.group
            if row.true_box:
                objects[row.image].append((target_of(row.sentence).description, row.true_box))
                objects[row.image] += [(row.target, row.true_box)] if row.target else []
        images = [BoxedImage(image, image.name, boxes) for image, boxes in objects.items()]

    checked = ((image.path, _truth(image, problems)) for image in images if image.objects)
    photos = [Photo(image, groups.get(image), truth) for image, truth in checked if truth]
    report(problems)
    if not photos:
        raise CapeError(f"{path}: no photo has an image, and a box with a phrase")
    return photos, problems


def _truth(image: BoxedImage, problems: list[Problem]) -> dict[str, Array]:
    if not (size := size_or_none(image.path)):
        problems.append(Problem("image missing or unreadable (left out)", str(image.path)))
        return {}
    boxes: dict[str, dict[Box, None]] = defaultdict(dict)
    for phrase, box in image.objects:
        where = f"{image.name}, {phrase!r:.60}"
        if not is_readable(phrase):
            problems.append(Problem("no name that DBNet can read (left out)", where))
        elif box.clipped(size).area <= 0:
            problems.append(Problem("box empty or outside its image (left out)", where))
        else:
            boxes[plain(phrase)][box.clipped(size)] = None
    return {phrase: np.array(list(own)) for phrase, own in boxes.items()}
