"""What the second look along the point adds, in 1080p mosaics of six photos with moved gestures.

python -m cape_model.lab.answers.zoom COCO.json GESTURES
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cape_model import Box, Config, Gesture, Resolver, read_image
from cape_model.config import override
from cape_model.core.geometry import Array
from cape_model.core.images import Pixels, size_of
from cape_model.datasets.coco import BoxedImage, read_coco
from cape_model.datasets.gestures import real_shapes
from cape_model.datasets.synth import synthesise
from cape_model.proposers.zoom import zoom_window

SIZE, CELL, COLUMNS, CELLS = (1920, 1080), (640, 540), 3, 6
MOSAICS, REFERENCES = 25, 8
SMALL = 32**2


def mosaic(
    photos: list[BoxedImage], shapes: Array, random: np.random.Generator
) -> tuple[Pixels, list[tuple[str, Gesture, Box]]]:
    """Lay out the photos, and return references to their objects that would get a second look."""
    picture, references = np.full((*SIZE[::-1], 3), 128, np.uint8), []
    for cell, photo in enumerate(photos):
        image = read_image(photo.path)[: CELL[1], : CELL[0]]
        (width, height), x, y = size_of(image), cell % COLUMNS * CELL[0], cell // COLUMNS * CELL[1]
        picture[y : y + height, x : x + width] = image
        rows = synthesise(
            photo, (width, height), shapes, random, Counter(), areas=(5e-4, 0.25), per_object=1
        )
        for row in rows:
            assert row.gesture and row.box
            gesture = row.gesture.mapped(partial(_shifted, x, y))
            if zoom_window(gesture, SIZE, Config().detector.image_size):
                references.append((row.sentence, gesture, Box(*np.add(row.box, (x, y) * 2))))
    return picture, [references[i] for i in random.permutation(len(references))[:REFERENCES]]


def _shifted(right: float, down: float, x: float, y: float) -> tuple[float, float]:
    return x + right, y + down


def main(annotations: Path, gestures: Path) -> None:
    """Answer each reference with and without the second look."""
    photos, shapes = read_coco(annotations), real_shapes(gestures, "train")
    plain = Config()
    resolvers = [Resolver(override(plain, {"detector.zoom": zoom})) for zoom in (False, True)]
    random = np.random.default_rng(0)
    outcomes: dict[str, list[list[bool]]] = {"small": [], "larger": []}
    for first in tqdm(range(0, MOSAICS * CELLS, CELLS)):
        picture, references = mosaic(photos[first : first + CELLS], shapes, random)
        for sentence, gesture, truth in references:
            found = [
                resolver.resolve(picture, sentence, gesture).referent for resolver in resolvers
            ]
            right = [bool(one and one.box.iou(truth) >= 0.5) for one in found]
            outcomes["small" if truth.area < SMALL else "larger"].append(right)
    for kind, own in outcomes.items():
        without, zoomed = np.sum(own, axis=0)
        print(f"Of {len(own)} {kind} objects: {without} right without it, and {zoomed} with it")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
