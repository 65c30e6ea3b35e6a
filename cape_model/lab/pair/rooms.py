"""Turns what the detectors see in a photographer's picture into what they would see on a robot."""

from dataclasses import replace

import numpy as np

from cape_model.core.geometry import Array, pairwise_iou
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.lab.pair.photos import Photo, Thing

_FAINT, _SPARSE = 0.18, 0.6
_SHORT_LIST = 0.4  # A proposer of the user's own may give only the boxes that it is sure of.
_BY_DETR, _BY_OWL = ("objectness", "noun"), ("open_objectness", "open_noun")
_FEW = 12
# Glasses, a shirt, its print, trousers and shoes: arms below the eye, and half their side.
_WORN, _WORN_IS_SEEN = ((0, 0.12), (0.6, 0.4), (0.6, 0.12), (1.5, 0.35), (2.1, 0.1)), 0.35
_STRAY = 0.015  # What either detector usually gives a box on a bare wall.
_NOISE = 0.25  # Of the log of OWL-ViT's scores. Without it, its own labels would always top them.


def in_another_room(
    objects: Objects, photo: Photo, thing: Thing, random: np.random.Generator
) -> Objects:
    """A robot's view is emptier than a photographer's, and its small things are more blurred."""
    is_it = pairwise_iou(thing.box, objects.xyxy)[0] > 0.3
    if thing.box.area < 0.01 * photo.image[..., 0].size and random.random() < _FAINT:
        twins = [other.box for other in photo.things if other.name == thing.name]
        is_faint = (pairwise_iou(twins, objects.xyxy) > 0.3).any(axis=0)
        by_detr, by_owl = np.exp(random.uniform([-4, -1.2], 0))
        objects = _scaled(objects, _BY_DETR, np.where(is_faint, by_detr, 1))
        objects = _scaled(objects, _BY_OWL, np.where(is_faint, by_owl, 1))
    if random.random() < _SPARSE:
        is_kept = is_it | (objects.best_of("anchor", "open_anchor") > 0.1)
        is_kept |= random.random(len(objects)) < random.uniform(0, 0.8) ** 1.5
        objects = emptied(objects, is_kept, random)
    objects = _scaled(objects, _BY_OWL, random.lognormal(0, _NOISE, len(objects)))
    return _scaled(objects, ("open_noun",), random.lognormal(0, _NOISE, len(objects)))


def emptied(objects: Objects, is_kept: Array, random: np.random.Generator) -> Objects:
    """Take the other things away. Mostly their boxes stay, faintly, as DETR's and OWL-ViT's do."""
    if is_kept.any() and random.random() < _SHORT_LIST:
        return objects[is_kept]
    usual = _STRAY * random.lognormal(0, 0.5)
    for names in (_BY_DETR, _BY_OWL):
        stray = usual * random.lognormal(0, 0.6, len(objects))
        if names == _BY_DETR and "open_objectness" in objects.columns:
            stray *= random.choice([0.01, 1], len(objects), p=[0.7, 0.3])
        factors = np.minimum(stray / (objects.best_of(*names) + 1e-9), 1)
        objects = _scaled(objects, names, np.where(is_kept, 1, factors))
    return objects


def _scaled(objects: Objects, names: tuple[str, ...], factors: Array) -> Objects:
    given = objects.columns.keys() & names
    return objects.with_columns(**{n: np.minimum(objects.columns[n] * factors, 1) for n in given})


def with_the_pointer(objects: Objects, gesture: Gesture, random: np.random.Generator) -> Objects:
    """Add what detectors see on a person: a "remote" on the hand, a shirt, shoes."""
    eye, wrist, tip = np.array([gesture.eye, gesture.wrist, gesture.fingertip])
    body = gesture.reach * random.lognormal(0.2, 0.4)  # The arm may be foreshortened.
    hand = max(float(np.linalg.norm(tip - wrist)), 0.15 * body)
    places = [
        (wrist + (tip - wrist) * random.uniform(0, 1.5), hand * random.uniform(0.15, 1.1))
        for _ in range(random.integers(5))
    ]
    places += [
        (np.add(eye, np.multiply((random.normal(0, 0.1), below), body)), half * body)
        for below, half in _WORN
        if random.random() < _WORN_IS_SEEN
    ]
    places = places[: random.integers(3)] if len(objects) < _FEW else places
    if not (places and len(objects)):
        return objects
    halves = np.array([half for _, half in places])[:, None] * random.lognormal(
        0, 0.25, (len(places), 2)
    )
    centres = random.normal([centre for centre, _ in places], halves / 5)
    like = objects[random.integers(len(objects), size=len(places))]
    # The detectors are seldom sure of these, but for DETR of a hand.
    tops = {"open_objectness": 0.15, "open_noun": 0.04, "noun": 0.1}
    like = like.with_columns(**{n: np.minimum(v, tops.get(n, 1)) for n, v in like.columns.items()})
    return Objects.merged(
        [objects, replace(like, xyxy=np.hstack([centres - halves, centres + halves]))]
    )
