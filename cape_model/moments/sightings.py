"""One finding from those of several views, in which each thing counts once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from cape_model.core.finding import Finding
from cape_model.core.geometry import Array, box_areas, box_centres, pairwise_iou
from cape_model.core.reasons import Cause, Reason
from cape_model.core.scene import Scene
from cape_model.moments.views import View
from cape_model.ranking.aim import misses_the_pick
from cape_model.space.viewpoint import Bodies

# These are set, not fitted.
_HALF_LIFE = 600.0  # Seconds after which a thing has been moved as likely as not.
_LEAST_NONE = 0.03  # No view is surer than this, or two things on the ray would not be rivals.
_SAME_THING = 0.3  # The IoU of one thing's boxes, of which one is carried over from another view.
_WHOLE, _MOSTLY = 0.95, 0.5  # Shares of a carried box that lie in the picture.
_IN_FRONT = 0.15  # Metres before a thing's own bulk, from which something else hides it.
_USUAL_DEPTH = 2.0  # Metres, for a box with no depth. For a camera that only turned, any will do.
_ANCHOR = 0.02  # The least share of a view's odds from which the rest can be scaled.
# What is left of the log-odds in another view, where the point alone chooses. Depth and odometry
# are taken to add a third to the variance of its aim. The floor bag was in view when it was set.
_CARRIED = 0.75
_WORTH_NAMING = 0.05  # The least chance of a rival.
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


@dataclass(eq=False)
class _Thing:
    """One thing in the room, however many views have a box on it."""

    odds: float
    home: Sighting
    """The view that an answer would show it in."""
    row: int


def together(sightings: Sequence[Sighting], denied: Sequence[Bodies] = ()) -> Joint:
    """Put the objects of all views in one softmax, by their odds against none.

    Where two views show one place, the earlier in `sightings` speaks for it.
    """
    things: list[list[_Thing]] = []
    for sighting in sightings:
        own = [_Thing(odds, sighting, row) for row, odds in enumerate(_odds(sighting, denied))]
        for newer, its_things in zip(sightings, things, strict=False):
            own = _matched(sighting, own, newer, its_things)
        things.append(own)
    chances = _chances(list(dict.fromkeys(chain(*things))))
    distinct = sorted(chances, key=lambda thing: -chances[thing])
    best = distinct[0].home if distinct else sightings[0]
    in_view = next(own for each, own in zip(sightings, things, strict=True) if each is best)
    finding = _with_chances(best.finding, np.array([chances[thing] for thing in in_view]))
    doubts = [doubt for doubt in finding.doubts if doubt.cause != Cause.RIVAL_OUT_OF_VIEW]
    rival = next((thing for thing in distinct if thing not in in_view), None)
    if rival and chances[rival] > max(_RIVAL * chances[distinct[0]], _WORTH_NAMING):
        doubts.append(_rival(distinct[0], rival))
    finding = replace(finding, doubts=tuple(doubts))
    return Joint(best._replace(finding=finding), 1 - sum(chances.values()))


def _chances(things: Sequence[_Thing]) -> dict[_Thing, float]:
    """The chance that a thing has been moved since its view goes to none, and not to its rivals."""
    odds = np.array([thing.odds for thing in things])
    chances = odds / (1 + odds.sum())
    if odds.any():
        finding = things[int(odds.argmax())].home.finding
        if not (finding.scene.shows_the_arm or finding.mention.noun):
            chances = chances**_CARRIED * chances.sum() / (chances**_CARRIED).sum()
    chances *= [0.5 ** (thing.home.age / _HALF_LIFE) for thing in things]
    return dict(zip(things, chances.tolist(), strict=True))


def _odds(sighting: Sighting, denied: Sequence[Bodies]) -> Array:
    belief = sighting.finding.belief
    odds = belief.chances / max(belief.none, _LEAST_NONE)
    if sighting.finding.mention.noun and misses_the_pick(sighting.finding):
        # It is likely only because its view has no other thing of that name.
        odds /= max(odds.max(), 1)
    for bodies in denied:
        boxes = sighting.view.viewpoint.boxes(bodies)
        odds[(pairwise_iou(boxes, belief.objects.xyxy) >= _SAME_THING).any(axis=0)] = 0
    return odds


def _matched(
    older: Sighting, things: list[_Thing], newer: Sighting, known: list[_Thing]
) -> list[_Thing]:
    """Return an older view's things, as the newer one's where it shows them again.

    One that the newer view shows to be gone loses its odds. One that its edge cuts stays at home
    in the older view, which may have all of it.
    """
    shown, twins = _seen_again(older, newer)
    own = [row for row, thing in enumerate(things) if thing.home is older and thing not in known]
    shared = [row for row in own if row in twins and shown[row] >= _WHOLE]
    then = sum(things[row].odds for row in shared)
    now = sum(known[twins[row]].odds for row in shared)
    # Odds against a tiny "none" are rough. Things that both views believe in set one scale.
    is_anchored = now >= 1 and then >= _ANCHOR * sum(thing.odds for thing in things) > 0
    matched = list(things)
    for row in own:
        thing = things[row]
        thing.odds *= now / then if is_anchored else 1
        if row in twins:
            matched[row] = twin = known[twins[row]]
            if shown[row] < _WHOLE and twin.home is newer and twin.odds:
                twin.odds, twin.home, twin.row = max(twin.odds, thing.odds), older, row
        elif shown[row] >= _MOSTLY:
            thing.odds = 0
    return matched


def _seen_again(older: Sighting, newer: Sighting) -> tuple[Array, dict[int, int]]:
    """Return the share of each object's place that the newer view shows, and its row there."""
    bodies, viewpoint, depth = older.bodies, newer.view.viewpoint, newer.finding.scene.depth
    boxes = viewpoint.boxes(bodies)
    clipped = np.clip(boxes, 0, viewpoint.size * 2)
    shown = box_areas(clipped) / np.maximum(box_areas(boxes), 1e-9)
    if depth:
        bulk = bodies.extents.max(axis=1) / 2
        shown[viewpoint.behind(bodies.centres, depth) > _IN_FRONT + bulk] = 0
    overlaps = pairwise_iou(clipped, newer.finding.belief.objects.xyxy) * (shown > 0)[:, None]
    pairs = zip(*linear_sum_assignment(np.square(overlaps), maximize=True), strict=True)
    return shown, {row: twin for row, twin in pairs if overlaps[row, twin] >= _SAME_THING}


def _with_chances(finding: Finding, chances: Array) -> Finding:
    """The ensemble's pick stays first, unless the other views have changed which is likeliest."""
    before = finding.belief.chances
    rows = np.flatnonzero((chances > 0) | (before == 0)).tolist()
    if rows and (rows[0] or chances.argmax() != before.argmax()):
        rows.sort(key=lambda row: -chances[row])
    members = [at for at, row in enumerate(rows) if row in finding.members]
    belief = replace(finding.belief, chances=chances)[rows]
    return replace(
        finding, belief=belief, members=tuple(members) if members[1:] and 0 in members else ()
    )


def _rival(best: _Thing, rival: _Thing) -> Reason:
    places = np.array([thing.home.bodies.centres[thing.row] for thing in (best, rival)])
    x, _, z = best.home.view.viewpoint.local(places).T
    side = "right" if np.diff(np.arctan2(x, z))[0] > 0 else "left"
    return Cause.RIVAL_OUT_OF_VIEW.of(rival.home.finding.belief.objects.labels[rival.row], side)
