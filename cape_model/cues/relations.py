"""What sets an object apart by geometry: its place among its like, and its neighbours."""

import itertools

import numpy as np

from cape_model.core.geometry import (
    Array,
    Box,
    Size,
    are_apart,
    box_areas,
    box_centres,
    pairwise_iou,
)
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention

_CLEARLY = 0.2  # The share by which a size must differ for people to call it bigger or smaller.
_ON_THE_POINT = 10.0  # Degrees from a line within which an unnamed object is among those meant.
_COMPARABLE = (
    4.0  # What is this many times longer than a thing is furniture to it, and no neighbour.
)
_SIDES = {"left": (0, -1), "right": (0, 1), "top": (1, -1), "bottom": (1, 1)}  # Axis and sign.
_MIRRORED = {"left": "right", "right": "left", "left of": "right of", "right of": "left of"}


class Extreme:
    """The chance that nothing of its kind is further left, or bigger, or so on."""

    name = "extreme"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN if no such word is said."""
        if not (extremes := extremes_of(mention)):
            return np.full(len(objects), np.nan)
        return extreme_fits(scene, objects, of_its_kind(scene, objects), extremes[0])


class Relation:
    """From 0 to 1: how well it stands as said to some object that fits the anchor's noun."""

    name = "relation"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN if the proposer was given no anchor."""
        if not objects.columns.keys() & {"anchor", "open_anchor"}:
            return np.full(len(objects), np.nan)
        relation = seen_by_the_camera(mention.relation, mention)
        return relation_fits(objects.xyxy, objects.xyxy, _presence(objects, "anchor"), relation)


class NotTheSpeaker:
    """In log-odds: "that person" is never the one who points."""

    name = "not_the_speaker"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN unless a box that is seen as a person holds the pointer's eye and wrist."""
        is_speaker = np.equal(objects.labels, "person") if len(objects) else np.zeros(0, bool)
        if not (scene.gesture and scene.shows_the_arm and objects.is_named):
            return np.full(len(objects), np.nan)
        for point in filter(None, map(scene.gesture.keypoints.get, ("eye", "wrist"))):
            is_inside = (objects.xyxy[:, :2] <= point) & (point <= objects.xyxy[:, 2:])
            is_speaker &= is_inside.all(axis=1)
        is_asked_for = ~(objects.column("noun") <= 0.1)  # OWL-ViT says "person" only if asked.
        return np.where(is_speaker & is_asked_for, -np.inf, np.nan)


def seen_by_the_camera(word: str, mention: Mention) -> str:
    """Turn "my left" into the camera's side. The speaker is taken to face the camera."""
    return _MIRRORED.get(word, word) if mention.speakers_side else word


def extremes_of(mention: Mention) -> list[str]:
    """Return them as the camera sees them. A side and a height make one corner: "top left"."""
    said = filter(None, [mention.extreme, *mention.more_extremes])
    words = [seen_by_the_camera(word, mention) for word in said]
    for height, side in itertools.product(("top", "bottom"), ("left", "right")):
        if height in words and side in words:
            return [f"{height} {side}", *(word for word in words if word not in (height, side))]
    return words


def of_its_kind(scene: Scene, objects: Objects) -> Array:
    """Say how surely each box fits the noun, colour and relation, or else lies on the point."""
    presence = _presence(objects, "noun" if objects.is_named else "objectness")
    if scene.gesture and not objects.is_named:
        presence = presence * (objects.misses < _ON_THE_POINT)
    for said in ("colour", "relation"):
        presence = presence * np.sqrt(np.nan_to_num(objects.column(said), nan=1))
    return presence / presence.max(initial=1e-9)


def is_flanked(xyxy: Array, presence: Array) -> Array:
    """Say how surely each box has another thing of its kind on both sides, as a middle one must."""
    x, is_apart = xyxy[:, 0] + xyxy[:, 2], are_apart(xyxy)
    sides = (x < x[:, None], x > x[:, None])
    left, right = ((side * is_apart * presence).max(axis=1, initial=0) for side in sides)
    return np.minimum(left, right)


def is_to_that_side(xyxy: Array, presence: Array, size: Size, extreme: str) -> Array:
    """Say how surely each box lies to a side of a like thing, or else of the picture.

    The only stove in view is the leftmost, but that does not make it "the upper-left stove".
    """
    centres, extents, fits = box_centres(xyxy), xyxy[:, 2:] - xyxy[:, :2], np.ones(len(xyxy))
    for axis, sign in (_SIDES[word] for word in extreme.split() if word in _SIDES):
        along = sign * centres[:, axis]
        of_another = (along < along[:, None]) * are_apart(xyxy) * presence
        of_the_picture = along - sign * size[axis] / 2 > extents[:, axis] / 4
        fits *= np.maximum(of_another.max(axis=1, initial=0), of_the_picture)
    return fits


def _presence(objects: Objects, name: str) -> Array:
    """The mean of the models' fits, each as a share of its best."""
    fits = [objects.columns[key] for key in (name, f"open_{name}") if key in objects.columns]
    return np.mean([fit / fit.max(initial=1e-9) for fit in fits] or [np.ones(len(objects))], axis=0)


def _surely_seen(objects: Objects) -> Array:
    """Either detector's word will do. OWL-ViT is sure at about a third of DETR's score."""
    return np.minimum(
        np.fmax(objects.best_of("objectness"), 3 * objects.best_of("open_objectness")), 1
    )


def extreme_fits(scene: Scene, objects: Objects, presence: Array, extreme: str) -> Array:
    """`presence` is how surely each box is of the kind that is meant. NaN for an unknown word."""
    xyxy = objects.xyxy
    x, y = (xyxy[:, :2] + xyxy[:, 2:]).T / 2
    middle = float(np.average(x, weights=presence**2 + 1e-9)) if len(x) else 0.0
    area, height = box_areas(xyxy), xyxy[:, 3] - xyxy[:, 1]
    # With no depth, what stands lower in the picture is nearer to the camera.
    has_depth = objects.positions is not None and not np.isnan(objects.positions).any()
    away = objects.positions[:, 2] if objects.positions is not None and has_depth else -xyxy[:, 3]
    places: dict[str, Array] = {"left": -x, "right": x, "middle": -np.abs(x - middle)}
    places |= {"top": -y, "bottom": y, "near": -away, "far": away}
    places |= {"near me": away, "far from me": -away}
    places |= {"top left": -y - x, "top right": x - y, "bottom left": y - x, "bottom right": x + y}
    if scene.gesture:
        from_hand = np.hypot(x - scene.gesture.fingertip[0], y - scene.gesture.fingertip[1])
        places |= {"near me": -from_hand, "far from me": from_hand}
    sizes = {"big": area, "small": -area, "tall": height, "short": -height}
    if (merit := (places | sizes).get(extreme)) is None:
        return np.full(len(objects), np.nan)
    margin = _CLEARLY * np.abs(merit) * (extreme in ("big", "small"))
    beaten_by = (merit > (merit + margin)[:, None]) & are_apart(xyxy)
    return 1 - (beaten_by * presence).max(axis=1, initial=0)


def neighbour_fits(objects: Objects, box: Box, relation: str) -> Array:
    """Say how surely each object is the next one that stands in a relation to a box."""
    xyxy = objects.xyxy
    stands_so = relation_fits(xyxy, np.array([box]), np.ones(1), relation) > 0
    ratios = np.sqrt(box_areas(xyxy) / max(box.area, 1))
    is_comparable = np.maximum(ratios, 1 / ratios) < _COMPARABLE
    presence = _surely_seen(objects) * stands_so * np.where(is_comparable, 1, 0.2)
    distances = np.hypot(*((xyxy[:, :2] + xyxy[:, 2:]) / 2 - box.centre).T)
    is_nearer = (distances < distances[:, None]) & (pairwise_iou(xyxy, xyxy) < 0.3)
    return presence * (1 - (is_nearer * presence).max(axis=1, initial=0))


def relation_fits(xyxy: Array, anchors: Array, anchor_presence: Array, relation: str) -> Array:
    """`anchor_presence` is how surely each of `anchors` is the anchor. NaN for an unknown word."""
    box, anchor = xyxy.T[:, :, None], anchors.T[:, None, :]
    x, y = (box[:2] + box[2:]) / 2
    anchor_x, anchor_y = (anchor[:2] + anchor[2:]) / 2
    gaps = np.maximum(np.maximum(box[:2] - anchor[2:], anchor[:2] - box[2:]), 0)
    scale = np.sqrt(np.maximum(box_areas(xyxy)[:, None], box_areas(anchors))) + 1e-9
    near = np.exp(-np.hypot(*gaps) / scale)
    in_column = (anchor[0] <= x) & (x <= anchor[2])
    is_low = box[3] >= anchor[3] - 0.2 * (anchor[3] - anchor[1])
    holds = {
        "next to": near,
        "left of": (x < anchor_x) * ~in_column * np.sqrt(near),
        "right of": (x > anchor_x) * ~in_column * np.sqrt(near),
        "on": in_column * (box[3] <= anchor[3]) * near**6,
        "in": in_column * (box[3] <= anchor[3]) * near**6,
        "under": in_column * (y > anchor_y) * is_low * near,
        "above": in_column * (y < anchor[1]) * np.sqrt(near),
        "in front of": (box[3] > anchor[3]) * near,
        "behind": (box[3] < anchor[3]) * near,
    }.get(relation)
    if holds is None:
        return np.full(len(xyxy), np.nan)
    is_another = pairwise_iou(xyxy, anchors) < 0.7
    return (holds * is_another * anchor_presence).max(axis=1, initial=0)
