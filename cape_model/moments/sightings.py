"""One finding from those of several views, in which each thing counts once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cape_model.core.finding import Finding
from cape_model.core.geometry import Array, box_areas, box_centres, pairwise_iou
from cape_model.core.reasons import Cause, Reason
from cape_model.core.scene import Scene
from cape_model.moments.views import View
from cape_model.space.viewpoint import Bodies

# These are set, not fitted.
_HALF_LIFE = 600.0  # Seconds after which a thing has been moved as likely as not.
_LEAST_NONE = 0.002  # No view is surer than this that it holds the thing.
_SAME_THING = 0.3  # The IoU of one thing's boxes, of which one is carried over from another view.
_WHOLE, _MOSTLY = 0.95, 0.5  # Shares of a carried box that lie in the picture.
_IN_FRONT = 0.15  # Metres before a thing's own bulk, from which something else hides it.
_USUAL_DEPTH = 2.0  # Metres, for a box with no depth. For a camera that only turned, any will do.
_RIVAL = 0.35  # The share of the best odds from which a thing in another view is asked about.


class Sighting(NamedTuple):
    """A mention, weighed in one view."""

    view: View
    finding: Finding
    age: float = 0.0
    """Seconds by which the view is older than the sentence's own."""

    @property
    def bodies(self) -> Bodies:
        """Its objects, in the fixed frame."""
        return bodies_in(self.view, self.finding.scene, self.finding.belief.objects.xyxy)


class Joint(NamedTuple):
    """What all views together say."""

    best: Sighting
    """That of the likeliest thing, with chances that allow for the other views."""
    none: float
    """The chance that no view holds the thing."""


def bodies_in(view: View, scene: Scene, xyxy: Array) -> Bodies:
    """Place boxes by the nearer of the depths about their middle, since they hold background."""
    depths = np.full(len(xyxy), _USUAL_DEPTH)
    if scene.depth:
        for row, (middle, box) in enumerate(zip(box_centres(xyxy), xyxy, strict=True)):
            if len(found := scene.depth.depths_around(middle, (box[2:] - box[:2]) / 4)):
                depths[row] = np.percentile(found, 30)
    return view.viewpoint.bodies(xyxy, depths)


def together(sightings: Sequence[Sighting], denied: Sequence[Bodies] = ()) -> Joint:
    """Put the objects of all views in one softmax, by their odds against none.

    Where two views show one place, the earlier in `sightings` speaks for it.
    """
    odds = [_odds(sighting, denied) for sighting in sightings]
    for later, sighting in enumerate(sightings[1:], start=1):
        bodies = sighting.bodies
        for earlier in range(later):
            _give_way(bodies, odds[later], sightings[earlier], odds[earlier])
    total = 1 + sum(each.sum() for each in odds)
    strengths = list(map(_strength, sightings, odds))
    best, *others = np.argsort(np.negative(strengths), kind="stable")
    finding = _with_chances(sightings[best].finding, odds[best] / total)
    doubts = [doubt for doubt in finding.doubts if doubt.cause != Cause.RIVAL_OUT_OF_VIEW]
    if others and strengths[others[0]] > _RIVAL * strengths[best]:
        rival = sightings[others[0]]
        doubts.append(_rival(sightings[best].view, finding, rival, int(odds[others[0]].argmax())))
    return Joint(
        sightings[best]._replace(finding=replace(finding, doubts=tuple(doubts))), 1 / total
    )


def _odds(sighting: Sighting, denied: Sequence[Bodies]) -> Array:
    belief = sighting.finding.belief
    chances = belief.chances * 0.5 ** (sighting.age / _HALF_LIFE)
    odds = chances / max(1 - chances.sum(), _LEAST_NONE)
    for bodies in denied:
        boxes = sighting.view.viewpoint.boxes(bodies)
        odds[(pairwise_iou(boxes, belief.objects.xyxy) >= _SAME_THING).any(axis=0)] = 0
    return odds


def _give_way(bodies: Bodies, odds: Array, newer: Sighting, newer_odds: Array) -> None:
    """Take away the odds of things that a newer view shows again, or shows to be gone.

    A thing that its edge cuts stays with the older view, which may have all of it.
    """
    viewpoint, depth = newer.view.viewpoint, newer.finding.scene.depth
    boxes = viewpoint.boxes(bodies)
    clipped = np.clip(boxes, 0, viewpoint.size * 2)
    shown = box_areas(clipped) / np.maximum(box_areas(boxes), 1e-9)
    if depth:
        bulk = bodies.extents.max(axis=1) / 2
        shown[viewpoint.behind(bodies.centres, depth) > _IN_FRONT + bulk] = 0
    overlaps = pairwise_iou(clipped, newer.finding.belief.objects.xyxy)
    for row in np.argsort(-odds):
        is_twin = (overlaps[row] >= _SAME_THING) & (newer_odds > 0) & (shown[row] > 0)
        if shown[row] >= (_WHOLE if is_twin.any() else _MOSTLY):
            odds[row] = 0
        elif odds[row] and is_twin.any():
            odds[row] = max(odds[row], newer_odds[is_twin].max())
            newer_odds[is_twin] = 0


def _strength(sighting: Sighting, odds: Array) -> float:
    return float(max(odds.max(initial=0), odds[list(sighting.finding.members)].sum()))


def _with_chances(finding: Finding, chances: Array) -> Finding:
    """The ensemble's pick stays first, unless it has gone."""
    is_kept = (chances > 0) | (finding.belief.chances == 0)
    rows = np.flatnonzero(is_kept).tolist()
    members = [rows.index(row) for row in finding.members if is_kept[row] and is_kept[0]]
    belief = replace(finding.belief, chances=chances)[rows]
    return replace(finding, belief=belief, members=tuple(members) if members[1:] else ())


def _rival(view: View, finding: Finding, rival: Sighting, row: int) -> Reason:
    own = bodies_in(view, finding.scene, finding.belief.objects.xyxy[:1]).centres[0]
    x, _, z = view.viewpoint.local(np.array([own, rival.bodies.centres[row]])).T
    side = "right" if np.diff(np.arctan2(x, z))[0] > 0 else "left"
    return Cause.RIVAL_OUT_OF_VIEW.of(rival.finding.belief.objects.labels[row], side)
