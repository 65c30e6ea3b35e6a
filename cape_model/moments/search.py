"""The search for a thing that is not in its sentence's own picture."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cape_model.config import Config
from cape_model.core.answer import Status
from cape_model.core.errors import CapeError
from cape_model.core.finding import Finding, Weigh
from cape_model.core.geometry import Array
from cape_model.core.reasons import Cause
from cape_model.core.scene import Scene
from cape_model.dialogue.concluding import MAY_BE_OUTSIDE
from cape_model.gesture.aiming import unit
from cape_model.moments.sightings import Joint, Sighting, together
from cape_model.moments.views import View, ViewMemory
from cape_model.ranking.aim import misses_the_pick
from cape_model.ranking.verdicts import judge
from cape_model.space.trail import Arm, Trail
from cape_model.space.viewpoint import Bodies, Viewpoint

# These are set, not fitted.
_IF_IT_LEADS_OUT = 0.05  # The chance of none that is enough while the ray's end has not been seen.
_WORTH_A_CHECK = 0.05  # The chance from which a remembered thing is looked for in newer views.
_MUCH = 0.5  # Views that add this share go first: most of the others then add nothing.
_OF_A_TRAIL, _OF_A_PICTURE = 0.06, 0.2  # The least share that a view must add.
_WORTH_A_TURN = 0.15  # The share of the trail that a further turn of the camera must add.
_TURNS = 3  # With 70 degrees each, they follow any ray to its end.
_EDGE, _WELL_INSIDE = 0.04, 0.1  # Shares of a picture. A thing at its edge is cut.
_OUT_OF_SIGHT = 0.4  # Metres behind what a picture shows.
_ANOTHER_ANGLE = 0.5  # Metres between two cameras, of which one may see what the other cannot.
_GRID = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 5)] * 2), axis=-1).reshape(-1, 2)
_GRID_DEPTH = 2.0  # Metres at which a picture's content is taken to lie, before it is decoded.


@dataclass(frozen=True, eq=False)
class LookAt:
    """A place to which the camera should turn."""

    frame: str
    point: Array
    has_come: Callable[[], bool]
    """Says whether there is a new view to weigh."""


def may_be_elsewhere(finding: Finding, config: Config) -> bool:
    """Say whether a finding leaves enough doubt for other views to be worth the wait."""
    mention, gesture = finding.mention, finding.scene.gesture
    if mention.kind != "object" or not (gesture or mention.noun):
        return False
    is_doubtful = finding.belief.none >= _IF_IT_LEADS_OUT and not _is_sure(finding, config)
    return is_doubtful or _has_a_rival(finding) or bool(misses_the_pick(finding))


class Search:
    """One mention's way through the remembered views, and then those that the camera turns to."""

    def __init__(
        self,
        own: Sighting,
        memory: ViewMemory,
        config: Config,
        weigh: Weigh,
        denied: Sequence[Bodies] = (),
    ) -> None:
        self._own, self._memory, self._config = own, memory, config
        self._weigh, self._denied = weigh, denied
        self._origin = own.view.origin or own.view
        scene = own.finding.scene
        self._arm = own.view.arm if own.view.origin else Arm.of(scene, own.view.viewpoint)
        self._trail = Trail.of(self._arm) if self._arm and scene.gesture else None
        self._sightings: list[Sighting] = []
        self._tried = {own.view.frame.stamp}
        self._fresh = [v.viewpoint for v in (self._origin, own.view) if self._is_fresh(v)]
        """Where the camera has looked since the sentence, even if the view was of no use."""
        self._joint = self._add(own)
        self.is_unfinished = False
        """The camera did not get to a place."""

    @property
    def finding(self) -> Finding:
        """The best so far. If nothing fits anywhere, it is the sentence's own."""
        finding = self._joint.best.finding
        if not self._sightings[1:]:
            return self._own.finding
        if finding.belief.chances.max(initial=0) < self._config.answer.min_confidence:
            finding = self._own.finding
        share = 1.0 if finding.scene.gesture else 0.0
        return replace(finding, belief=replace(finding.belief, outside_share=share))

    def steps(self, *, may_turn: bool) -> Iterator[LookAt | None]:
        """Weigh one view in each step, or yield a place for as long as it is waited for."""
        own = self._own.finding
        chance = own.belief.outside if own.scene.gesture else own.belief.none
        if own.scene.gesture and not self._trail:
            return
        is_absent = judge(own, self._config.answer).status == Status.NOT_FOUND
        is_likely = chance >= MAY_BE_OUTSIDE or self._leads_out or is_absent
        if not (is_likely or _has_a_rival(own) or misses_the_pick(own)):
            return
        yield from self._remembered(self._config.search.max_views)
        for _ in range(_TURNS * may_turn):
            if not self._is_open or (place := self._next_place()) is None:
                return
            if not (yield from self._turn_to(place)):
                yield from self._remembered(1)  # The camera may have swept past without a stop.
                self.is_unfinished = self._is_open
                return

    @property
    def _leads_out(self) -> bool:
        """Whether the ray ends where no view that has been weighed shows it."""
        trail, seen = self._trail, [view.viewpoint for view, _, _ in self._sightings]
        return trail is not None and not any(each.frames(trail.goal) for each in seen)

    @property
    def _is_open(self) -> bool:
        least = _IF_IT_LEADS_OUT if self._leads_out else MAY_BE_OUTSIDE
        best = self._joint.best.finding
        is_doubtful = self._joint.none >= least and not _is_sure(best, self._config)
        return is_doubtful or bool(misses_the_pick(best))

    def _remembered(self, most: int) -> Iterator[None]:
        """A point may mean a thing in any view on its way. Words alone take the first that fits."""
        enough = len(self._sightings) + most
        is_thorough = self._trail or _has_a_rival(self._own.finding)
        while len(self._sightings) < enough and (is_thorough or self._is_open):
            if (view := self._most_telling(self._untried())) is None:
                return
            yield from self._visit(view)

    def _turn_to(self, place: Array) -> Generator[LookAt | None, None, bool]:
        """Wait for a steady frame of the place. Others on the way are weighed as they come."""

        def arrival() -> View | None:
            new = [view for view in self._untried() if view.is_steady and self._is_fresh(view)]
            there = (view for view in new if view.viewpoint.frames(place, _WELL_INSIDE))
            return next(there, None) or self._most_telling(new)

        look_at = LookAt(self._own.view.frame.fixed_frame, place, lambda: arrival() is not None)
        while self._is_open:
            yield look_at
            if (view := arrival()) is None:
                return False
            yield from self._visit(view)
            if view.viewpoint.frames(place, _WELL_INSIDE):
                break
        return True

    def _visit(self, first: View) -> Iterator[None]:
        """Weigh a view, and any newer one of its best thing's place: the thing may have gone."""
        view: View | None = first
        for _ in range(1 + self._config.search.max_views):
            if view is None:
                return
            yield None
            self._tried.add(view.frame.stamp)
            if self._is_fresh(view):
                self._fresh.append(view.viewpoint)
            if sighting := self._sighting(view):
                self._joint = self._add(sighting)
            view = self._newer_view_of_the_best()

    def _sighting(self, view: View) -> Sighting | None:
        """Run the detectors, unless the view has no depth or a wall hides the trail from it."""
        assert view.depth
        origin, scene = self._origin, None
        with suppress(CapeError):
            image = view.frame.pixels()
            scene = Scene(image, depth=view.depth.view(image, None), stamp=view.frame.stamp)
        if scene is None or (self._trail and not _shows(view, scene, self._trail.spots, 0).any()):
            return None
        if self._arm and self._trail:
            scene = self._arm.projected(scene, view.viewpoint)
        frame = replace(view.frame, as_of=max(view.frame.stamp, origin.frame.stamp))
        view = replace(view, frame=frame, gesture=scene.gesture, held=origin.held)
        view = replace(view, origin=origin, arm=self._arm)
        finding = self._weigh(replace(scene, source=view), self._own.finding.mention)
        return Sighting(view, finding, max(origin.time - view.time, 0))

    def _add(self, sighting: Sighting) -> Joint:
        if self._trail and (depth := sighting.finding.scene.depth):
            self._trail = self._trail.stopped_by(sighting.view.viewpoint, depth)
        own, *others = [*self._sightings, sighting]
        self._sightings = [own, *sorted(others, key=lambda other: -other.view.time)]
        return together(self._sightings, self._denied)

    def _untried(self) -> list[View]:
        oldest = self._origin.time - self._config.search.max_age
        recent = (view for view in self._memory.views if view.time >= oldest)
        return [view for view in recent if view.frame.stamp not in self._tried]

    def _is_fresh(self, view: View) -> bool:
        return view.time >= self._origin.time

    def _newer_view_of_the_best(self) -> View | None:
        best = self._joint.best
        if best.view is self._own.view or best.finding.confidence < _WORTH_A_CHECK:
            return None
        place = best.bodies.centres[0]
        newer = (view for view in self._untried() if view.time > best.view.time)
        return next((view for view in newer if view.viewpoint.frames(place, _WELL_INSIDE)), None)

    def _most_telling(self, views: Sequence[View]) -> View | None:
        """Return the newest view that shows much that is not known yet, or else a little."""
        gains = [self._gain(view) for view in views]
        shares = (_MUCH, _OF_A_TRAIL if self._trail else _OF_A_PICTURE)
        telling = (v for least in shares for v, g in zip(views, gains, strict=True) if g >= least)
        return next(telling, None)

    def _gain(self, view: View) -> float:
        """Return the share of the trail, or of the view itself, that no view as new has shown."""
        viewpoint = view.viewpoint
        if self._trail:
            spots, weights = self._trail.spots, self._trail.weights
        else:
            spots = viewpoint.points(_GRID * viewpoint.size, _GRID_DEPTH)
            weights = np.full(len(spots), 1 / len(spots))
        is_new = viewpoint.frames(spots, _EDGE)
        for other, finding, _ in self._sightings if is_new.any() else ():
            if self._is_fresh(view) and not self._is_fresh(other):
                continue
            if np.linalg.norm(other.viewpoint.place - viewpoint.place) < _ANOTHER_ANGLE:
                is_new &= ~other.viewpoint.frames(spots, _EDGE)
            else:
                is_new &= ~_shows(other, finding.scene, spots, _EDGE)
        return float(weights[is_new].sum())

    def _next_place(self) -> Array | None:
        """First the ray's end, then wherever a picture would hold most of what is left."""
        if not self._trail:
            return None
        fresh = self._fresh
        if not any(seen.frames(self._trail.goal, _WELL_INSIDE) for seen in fresh):
            return self._trail.goal
        spots = self._trail.spots
        is_left = ~np.any([seen.frames(spots, _EDGE) for seen in fresh], axis=0)
        spots, weights = spots[is_left], self._trail.weights[is_left]
        gains = [weights[_facing(fresh[-1], spot).frames(spots, _EDGE)].sum() for spot in spots]
        return spots[np.argmax(gains)] if max(gains, default=0) >= _WORTH_A_TURN else None


def _has_a_rival(finding: Finding) -> bool:
    return any(doubt.cause == Cause.RIVAL_OUT_OF_VIEW for doubt in finding.doubts)


def _is_sure(finding: Finding, config: Config) -> bool:
    """No further picture can check the words that no picture can, or sharpen the point."""
    verdict = judge(finding, config.answer)
    has_a_box = verdict.status != Status.NOT_FOUND
    lasting = Cause.UNCHECKED, Cause.POINT_IN_ANOTHER_VIEW
    return has_a_box and all(reason.cause in lasting for reason in verdict.reasons)


def _shows(view: View, scene: Scene, spots: Array, margin: float) -> NDArray[np.bool_]:
    is_framed = view.viewpoint.frames(spots, margin)
    if scene.depth is None:
        return is_framed
    return is_framed & ~(view.viewpoint.behind(spots, scene.depth) > _OUT_OF_SIGHT)


def _facing(viewpoint: Viewpoint, spot: Array) -> Viewpoint:
    """Return the camera as it would stand if it panned and tilted to a spot."""
    forward = unit(spot - viewpoint.place)
    right, pose = unit(np.cross(forward, (0, 0, 1))), viewpoint.pose.copy()
    pose[:3, :3] = np.column_stack([right, np.cross(forward, right), forward])
    return replace(viewpoint, pose=pose)
