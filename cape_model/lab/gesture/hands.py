"""Measures the points that are found in close-ups, and the things that people hold out."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cape_model.config import PoseConfig
from cape_model.core.geometry import Box, angle_between
from cape_model.core.images import Pixels, write_image
from cape_model.core.keypoints import Gesture
from cape_model.datasets.manifest import Reference, write_manifests
from cape_model.gesture.arms import visible_arms
from cape_model.gesture.classifier import Classifier
from cape_model.gesture.estimator import plausible_points
from cape_model.gesture.landmarks import Landmarker
from cape_model.lab.gesture.close_ups import CloseUp
from cape_model.lab.gesture.people import Shot
from cape_model.lab.gesture.real_arms import held_things, is_held_out
from cape_model.lab.gesture.who_points import Tally

_SAME_WRIST = 0.25  # Of the labelled distance from the eye to the fingertip.
_ON_THE_THING = 0.1  # The same lengths by which a grip may lie beside its thing's box.


@dataclass(frozen=True)
class HeldOut:
    """A photo in which one thing is held out."""

    shot: Shot
    box: Box


def held_out_things(shots: Iterable[Shot], landmarker: Landmarker) -> Iterator[HeldOut]:
    """The boxes are COCO's. That a lifted hand is at one of them is by the pose model."""
    for shot in (shot for shot in shots if shot.things):
        arms = visible_arms(landmarker.bodies(shot.pixels(), PoseConfig().max_people))
        out = [body for _, body in arms if is_held_out(body)]
        if len(boxes := {box for body in out for box in held_things(body, shot.things)}) == 1:
            yield HeldOut(shot, boxes.pop())


def score_hands(
    close_ups: Iterable[CloseUp],
    things: Iterable[HeldOut],
    landmarker: Landmarker,
    classifier_for: Callable[[str], Classifier],
) -> dict[str, Tally]:
    """Count what is among the plausible gestures. `classifier_for` takes a room."""
    tallies, config = defaultdict[str, Tally](Tally), PoseConfig()

    def plausible(image: Pixels, room: str, *, showing: bool) -> list[Gesture]:
        found = plausible_points(landmarker, classifier_for(room), image, config)
        return [gesture for gesture in found if gesture.is_showing == showing]

    for close_up in close_ups:
        true, name = close_up.gesture, close_up.whole.image.stem
        points = plausible(close_up.image, name.partition("_")[0], showing=False)
        right = [p for p in points if math.dist(p.wrist, true.wrist) <= _SAME_WRIST * true.reach]
        is_sure = bool(right) and right[0] is points[0] and right[0].confidence >= config.threshold
        tallies[f"{close_up.cut}_found"].add(name, happened=bool(right))
        tallies[f"{close_up.cut}_found"].values += [_degrees_off(p, true) for p in right[:1]]
        tallies[f"{close_up.cut}_sure"].add(name, happened=is_sure)
    for thing in things:
        showings = plausible(thing.shot.pixels(), thing.shot.room, showing=True)
        right = [showing for showing in showings if _grips(showing, thing.box)]
        tallies["showing_found"].add(thing.shot.name, happened=bool(right))
    return tallies


def write_sets(folder: Path, close_ups: Sequence[CloseUp], things: Sequence[HeldOut]) -> None:
    """Write the pictures, and manifests for `cape eval`: two for each cut, one of the showings."""
    (folder / "images").mkdir(parents=True)
    sets = defaultdict[Path, list[Reference]](list)

    def saved(name: str, image: Pixels) -> Path:
        write_image(path := folder / "images" / f"{name}.png", image, "drawing")
        return path

    for close_up in close_ups:
        whole, cut = close_up.whole, close_up.cut
        image = saved(f"{whole.image.stem}_{cut}", close_up.image)
        for name, sentence in (("named", whole.sentence), ("that_one", "that one")):
            row = Reference(image=image, sentence=sentence, box=close_up.box, group=whole.group)
            sets[folder / f"{cut}_{name}.jsonl"].append(row)
    for thing in things:
        image = saved(thing.shot.name, thing.shot.pixels())
        row = Reference(image=image, sentence="take this", box=thing.box)
        sets[folder / "showing.jsonl"].append(row)
    write_manifests(sets, labelled_by="model-labelled")


def _degrees_off(found: Gesture, true: Gesture) -> float:
    directions = (np.subtract(gesture.fingertip, gesture.wrist) for gesture in (found, true))
    return round(float(angle_between(*directions)), 1)


def _grips(showing: Gesture, box: Box) -> bool:
    nearest = np.clip(showing.fingertip, box[:2], box[2:])
    return math.dist(showing.fingertip, nearest) <= _ON_THE_THING * showing.reach
