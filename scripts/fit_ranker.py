"""Refits cape_model/detectors/ranker.json, and prints each kind of request's accuracy.

    python scripts/fit_ranker.py COCO.json GESTURES

Give it photos that DETR was not trained on, such as those of COCO's val2017.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit
from tqdm import tqdm

from cape_model import Config, Line, read_image
from cape_model.data.coco import BoxedImage, read_coco
from cape_model.data.gestures import real_shapes
from cape_model.data.synth import synthesise
from cape_model.detectors import ranker
from cape_model.detectors.closed_vocabulary import ClosedVocabularyFinder
from cape_model.detectors.finders import Found
from cape_model.detectors.owl import Owl
from cape_model.detectors.pretrained import BOXES
from cape_model.detectors.second_opinion import SecondOpinionFinder
from cape_model.geometry import Array, pairwise_iou
from cape_model.images import size_of
from cape_model.runtime.base import Runtime
from cape_model.sentence import Sentence

ABSENT_SHARE = 0.1  # Of named requests: how often people are taken to ask for what is not there.
KEYPOINT_NOISE = 0.02
Example = tuple[Array, bool]


class Finders:
    """DETR, OWL-ViT, and the two together: one for each scale of scores."""

    def __init__(self) -> None:
        config, runtime = Config().detector, Runtime(torch.device("cpu"))
        self.detr = ClosedVocabularyFinder(config, runtime)
        self.owl = Owl(config.second_model, runtime)
        self.both = SecondOpinionFinder(self.detr, self.owl, runtime)

    def examples(
        self, photo: BoxedImage, classes: set[str], shapes: Array, random: np.random.Generator
    ) -> Iterator[tuple[str, Example]]:
        """Yield the kind of request, the winner's clues, and whether it is right."""
        image = read_image(photo.path)
        seen, size = self.both.look(image, None), size_of(image)
        looks = (self.detr, seen.proposals), (self.owl, seen.regions), (self.both, seen)
        absent = sorted(classes - {name for name, _ in photo.objects})
        names = {tuple(round(edge, 1) for edge in b.clipped(size)): n for n, b in photo.objects}
        rows = synthesise(photo, size, shapes, random, Counter(), areas=(5e-4, 0.25), per_object=2)
        for row in rows:
            assert row.gesture and row.box
            spread = KEYPOINT_NOISE * row.gesture.reach
            gesture = row.gesture.mapped(lambda x, y, s=spread: tuple(random.normal((x, y), s)))
            name, truth = names[tuple(row.box)], [row.box]
            if random.random() < ABSENT_SHARE:
                name, truth = str(random.choice(absent)), []
            for finder, look in looks:
                for noun, boxes in (((), [row.box]), (tuple(name.split()), truth)):
                    found = finder.find(look, Sentence("", noun)).best(BOXES)
                    aim = ranker.pointing_weights(gesture, found)[Line.BOTH]
                    yield from winner(found, aim, boxes, pointed=True)
                    if found.is_named:
                        yield from winner(found, np.ones_like(aim), boxes, pointed=False)


def winner(
    found: Found, aim: Array, truth: list, *, pointed: bool
) -> Iterator[tuple[str, Example]]:
    """Yield the example of the heaviest box, if there is any."""
    weights = ranker.box_weights(found, aim)
    shares = ranker.object_shares(found.boxes_xyxy, weights)
    for index, share in list(shares.items())[:1]:
        is_right = bool((pairwise_iou(truth, found.boxes_xyxy[index]) >= 0.5).any())
        clues = ranker.clues(found, weights, aim, index, share)
        yield ranker.kind_of_request(found, pointed=pointed), (clues, is_right)


def fit(cases: list[Example]) -> Array:
    """Logistic regression."""
    clues, right = map(np.array, zip(*cases, strict=True))

    def loss(weights: Array) -> float:
        return float(np.logaddexp(0, np.where(right, -1, 1) * (clues @ weights)).mean())

    return minimize(loss, np.zeros(clues.shape[1])).x.round(3)


def print_thresholds(kinds: list[tuple[list[float], list[Example]]]) -> None:
    """Show what each `answer.resolved_confidence` would give."""
    chances, right = np.array(
        [(expit(clues @ weights), is_right) for weights, own in kinds for clues, is_right in own]
    ).T
    for threshold in np.arange(0.5, 0.81, 0.05):
        kept = chances >= threshold
        print(f"From {threshold:.2f}: {kept.mean():.1%} pass, {right[kept].mean():.1%} are right")


def main(annotations: Path, gestures: Path) -> None:
    """Fit on all photos."""
    finders, photos, shapes = Finders(), read_coco(annotations), real_shapes(gestures, "train")
    classes = {name for photo in photos for name, _ in photo.objects}
    random, cases = np.random.default_rng(0), defaultdict(list)
    for photo in tqdm(photos):
        for kind, case in finders.examples(photo, classes, shapes, random):
            cases[kind].append(case)
    weights = {}
    for kind, own in sorted(cases.items()):
        weights[kind] = dict(zip(ranker.CLUES, fit(own).tolist(), strict=True))
        print(f"{kind}: {np.mean([right for _, right in own]):.1%} of {len(own)} are right")
    pointed = [kind for kind in cases if kind.startswith("both") and kind.endswith("gesture")]
    print_thresholds([(list(weights[kind].values()), cases[kind]) for kind in pointed])
    source = f"{len(photos)} COCO photos (Lin et al. 2014), with YouRefIt's training gestures moved"
    ranker.FITTED.write_text(json.dumps({"fitted_on": source, "weights": weights}, indent=1) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
