"""Holds the pick against the point itself, however sure the networks are of it.

They learn from photos in which the referent is nearly always in view, so they trust the only cup
there too much. On a robot the cup that is meant may be just outside.
"""

import numpy as np

from cape_model.core.finding import Finding
from cape_model.core.geometry import angle_between, are_apart
from cape_model.core.keypoints import Line
from cape_model.core.reasons import Cause, Reason
from cape_model.core.scene import Scene
from cape_model.gesture.heatmaps import exits

CLEAR_ARM = 0.7
"""The arm classifier's confidence below which a point settles nothing. Set, not fitted."""
MISS = 10.0
"""Degrees by which a line must pass a box for that to lie off it. Set, not fitted."""

_OFF_THE_RAY = 15.0  # Degrees in 3D. `room_3d`'s people pass nearer in 38 points of 40.
_PASSED, _ROOM_BEYOND = 6.0, 1.3  # Degrees, and the box's distances from the finger. Set.
_OFF_THE_LINES = 20.0  # Degrees in the picture, where foreshortening magnifies a miss. Set.


def off_the_point(scene: Scene) -> Reason:
    """Say where the point leaves the picture."""
    assert scene.gesture
    sides = exits(scene.gesture, Line.H2F, scene.size)
    return Cause.OFF_THE_POINT.of(min(sides, key=lambda name: sides[name]))


def misses_the_pick(finding: Finding) -> list[Reason]:
    """Return a reason if a clear point passes the first box by far, or on its way out."""
    scene, objects = finding.scene, finding.belief.objects
    if not _is_by_a_point(finding) or not scene.gesture or scene.gesture.confidence < CLEAR_ARM:
        return []
    if _lies_by_the_way_out(finding):
        return [off_the_point(scene)]
    if np.isfinite(miss := _miss_in_3d(finding)):
        return [Cause.OFF_THE_RAY.of(objects.labels[0], miss)] if miss > _OFF_THE_RAY else []
    return [off_the_point(scene)] if objects.misses[0] > _OFF_THE_LINES else []


def leads_to_another(finding: Finding) -> list[Reason]:
    """With no words, return a reason if the arm can as well be read as pointing at another thing.

    One line may miss the pick and run through that, or the finger may rest on it. In another view
    than the arm's own, depth and pose add errors as wide as a thing, so the point settles nothing.
    """
    mention, objects = finding.mention, finding.belief.objects
    if not _is_by_a_point(finding) or mention.noun or mention.colours or finding.qualifiers:
        return []
    if not finding.scene.shows_the_arm:
        return [Cause.POINT_IN_ANOTHER_VIEW.of()]
    misses = np.array([objects.column("h2f_miss"), objects.column("w2f_miss")])
    is_on_a_line = ((misses == 0) & (misses[:, :1] > MISS)).any(axis=0)
    is_touched = objects.column("tip_gap") == 0
    is_apart = are_apart(objects.xyxy)[0]
    is_in_reach = ~(objects.column("angle_3d") > _OFF_THE_RAY)
    is_rival = (is_on_a_line | is_touched) & is_apart & is_in_reach & objects.could_be_meant
    return [Cause.POSSIBLE_RIVAL.of(objects[is_rival].labels[0])] if is_rival.any() else []


def _is_by_a_point(finding: Finding) -> bool:
    """A reply has had the last word, and a thing that is held out lies on no line."""
    gesture, belief = finding.scene.gesture, finding.belief
    is_open = len(belief.objects) and not finding.has_a_reply
    return bool(gesture and not gesture.is_showing and is_open and not finding.members)


def _lies_by_the_way_out(finding: Finding) -> bool:
    """Both lines pass the first box and then soon leave, so a better one may lie just outside."""
    objects = finding.belief.objects[:1]
    room = np.fmin(objects.column("h2f_room"), objects.column("w2f_room"))
    is_last_in_view = room < _ROOM_BEYOND * objects.column("distance")
    return bool(finding.scene.shows_the_arm and is_last_in_view[0] and objects.misses[0] > _PASSED)


def _miss_in_3d(finding: Finding) -> float:
    """Return the degrees by which the ray, or else the forearm, passes the first thing's edge."""
    scene, objects = finding.scene, finding.belief.objects[:1]
    if scene.ray is None or objects.positions is None or objects.sizes is None:
        return np.nan
    offset = objects.positions[0] - scene.ray.origin
    radius = np.degrees(np.arctan2(objects.sizes[0, :2].max() / 2, np.linalg.norm(offset)))
    by_sight = angle_between(offset, scene.ray.direction) - radius
    by_forearm = np.hypot(objects.column("forearm_3d")[0], objects.column("w2f_miss")[0])
    return float(np.fmin(by_sight, by_forearm)) if np.isfinite(by_sight) else np.nan
