"""Refits cape_model/detectors/ranker.json.

    python scripts/fit_ranker.py COCO.json GESTURES

Give it photos that DETR was not trained on, such as those of COCO's val2017.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor

from cape_model import Config, read_image
from cape_model.data.coco import BoxedImage, read_coco
from cape_model.data.gestures import real_shapes
from cape_model.data.synth import synthesise
from cape_model.detectors import ranker
from cape_model.detectors.detr import Detr
from cape_model.geometry import Array, pairwise_iou
from cape_model.images import read_image_size
from cape_model.training.cache import FeatureCache, file_key

ABSENT_SHARE = 0.1  # Of named requests: how often people are taken to ask for what is not there.
KEYPOINT_NOISE = 0.02
Example = tuple[Array, bool]


def examples(
    photo: BoxedImage, table: Array, classes: list[str], shapes: Array, random: np.random.Generator
) -> Iterator[tuple[str, Example]]:
    """Yield the kind of request, the winner's clues, and whether it is right."""
    boxes, probabilities, size = table[:, :4], table[:, 4:], read_image_size(photo.path)
    anything = probabilities[:, [name != "person" for name in classes]].sum(axis=1)
    present = {name for name, _ in photo.objects}
    absent = [name for name in classes if name not in present]
    names = {tuple(round(edge, 1) for edge in box.clipped(size)): n for n, box in photo.objects}

    def winner(kind: str, fit: Array, aim: Array, right: Array) -> Iterator[tuple[str, Example]]:
        for index, share in ranker.object_shares(boxes, ranker.box_weights(fit, aim)).items():
            yield kind, (ranker.clues(share, fit[index], aim[index]), bool(right[index]))
            return

    for row in synthesise(photo, size, shapes, random, Counter(), areas=(5e-4, 0.25), per_object=3):
        assert row.gesture and row.box
        spread = KEYPOINT_NOISE * row.gesture.reach
        gesture = row.gesture.mapped(lambda x, y, s=spread: tuple(random.normal((x, y), s)))
        aim = np.maximum(*ranker.pointing_weights(gesture, boxes).values())
        right = pairwise_iou(row.box, boxes)[0] >= 0.5
        yield from winner("gesture", anything, aim, right)
        name = names[tuple(row.box)]
        if random.random() < ABSENT_SHARE:
            name, right = str(random.choice(absent)), np.zeros_like(right)
        fit = probabilities[:, classes.index(name)]
        yield from winner("both", fit, aim, right)
        yield from winner("words", fit, np.ones_like(fit), right)


def fit(cases: list[Example]) -> Array:
    """Logistic regression."""
    clues, right = map(np.array, zip(*cases, strict=True))

    def loss(weights: Array) -> float:
        return float(np.logaddexp(0, np.where(right, -1, 1) * (clues @ weights)).mean())

    return minimize(loss, np.zeros(clues.shape[1])).x.round(3)


def main(annotations: Path, gestures: Path) -> None:
    """Fit on all photos."""
    config = Config().detector
    detr = Detr(config.model, config.image_size, torch.device("cpu"))

    def propose(path: Path) -> Tensor:
        found = detr.propose(read_image(path))
        return torch.from_numpy(np.hstack([found.boxes_xyxy, found.probabilities]))

    photos = read_coco(annotations)
    cache = FeatureCache(torch.nn.Module(), f"{config.model} {config.image_size}")
    cache.fill({file_key(p.path): partial(propose, p.path) for p in photos}, "DETR")
    shapes, random, cases = (
        real_shapes(gestures, "train"),
        np.random.default_rng(0),
        defaultdict(list),
    )
    for photo in photos:
        table = cache[file_key(photo.path)].double().numpy()
        for kind, case in examples(photo, table, detr.classes, shapes, random):
            cases[kind].append(case)
    weights = {
        kind: dict(zip(ranker.CLUES, fit(c).tolist(), strict=True)) for kind, c in cases.items()
    }
    source = f"{len(photos)} COCO photos (Lin et al. 2014), with YouRefIt's training gestures moved"
    ranker.FITTED.write_text(json.dumps({"fitted_on": source, "weights": weights}, indent=1) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
