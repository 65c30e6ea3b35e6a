"""The looks that are made before a sentence comes, and which of them a request can use."""

import logging
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from cape_model.core.errors import first_line
from cape_model.core.images import Pixels
from cape_model.core.keypoints import Gesture
from cape_model.core.scene import Look, Scene
from cape_model.moments import look_reuse
from cape_model.moments.points import Moment
from cape_model.resolver import Resolver
from cape_model.runtime.interruption import giving_way

_log = logging.getLogger(__name__)

# These are set, not fitted.
_VIEWS = 6  # As many as a request weighs by default, so that its correction finds them all.
_LOOKS = 3  # One for each of a sentence's candidate points.
_STANDS_IN = 6.0  # Seconds for which a look's own frame may answer. TF remembers ten.
_VERDICTS = 8  # Comparisons kept. A point is answered from one of its last two frames.
_EARLY = 3.5  # Seconds for which the boxes of a rising arm's frame serve the point that follows.

Waiting = Callable[[], Sequence[Moment] | None]
"""Gives the moments of the request that waits for the models, or None if none does."""


class _Kept:
    """A look. Frames are compared with it as they come, so no sentence waits for that."""

    def __init__(self, moment: Moment, look: Look[Any]) -> None:
        self.moment, self.look = moment, look
        self._verdicts: deque[tuple[object, bool]] = deque(maxlen=_VERDICTS)

    def serves(self, stamp: int, gesture: Gesture | None, pixels: Callable[[], Pixels]) -> bool:
        return self._judged(look_reuse.can_serve, stamp, gesture, pixels)

    def stands_in(self, asked: Moment, age: float) -> bool:
        return _is_of_the_point(self.moment, asked, age) and self._judged(
            look_reuse.shows_the_point, asked.frame.stamp, asked.gesture, asked.frame.pixels
        )

    def _judged(
        self,
        judge: Callable[..., bool],
        stamp: int,
        gesture: Gesture | None,
        pixels: Callable[[], Pixels],
    ) -> bool:
        question = judge, stamp, gesture
        for earlier, verdict in self._verdicts:
            if stamp and earlier == question:
                return verdict
        verdict = judge(self.look.image, self.look.gesture, pixels(), gesture)
        self._verdicts.append((question, verdict))
        return verdict


class Looks:
    """Use it from the thread that answers. Only `upcoming` may be set from another."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._kept: deque[_Kept] = deque(maxlen=_LOOKS)
        self._of_views: deque[tuple[int, Look[Any]]] = deque(maxlen=_VIEWS)
        self._early: Moment | None = None
        self.upcoming: Moment | None = None
        """The newest moment in which a point is held."""
        self.made = 0

    def begin(self, rising: Moment, waiting: Waiting) -> None:
        """Run the detectors while an arm goes out. They need to know nothing of where it stops."""
        if not self._resolver.traits.remembers_images or _within(self._early, rising, _EARLY):
            return

        def wanted() -> Sequence[Moment]:
            held = self.upcoming
            return waiting() or ([held] if held and held.time > rising.time else [])

        def look() -> None:
            self._resolver.look(rising.frame.pixels())
            self._early = rising

        _unless_in_the_way(look, waiting, wanted, lambda held: _leads_to(rising, held))

    def ahead(self, held: Moment, waiting: Waiting) -> None:
        """Look at a held point, unless a recent look will do.

        The look is dropped as soon as a request is `waiting` that it would not serve.
        """

        def look() -> None:
            if not (self._serving(held) or self._standing_in(held, _STANDS_IN / 2)):
                self._make(held, self._early_for(held) or held)

        def is_needed(asked: Moment) -> bool:
            would_do = _serves(held, asked) or _stands_in(held, asked, _STANDS_IN)
            return would_do and not self._standing_in(asked, _STANDS_IN)

        _unless_in_the_way(look, waiting, lambda: waiting() or (), is_needed)

    def moment_for(self, asked: Moment) -> Moment:
        """Return the moment to answer from: `asked`, or an earlier one of the same point.

        A look belongs to its frame. Where the rest of the picture has changed since, and nothing
        along the point, that frame is still a true picture of what was meant.
        """
        if self._serving(asked):
            return asked
        if earlier := self._standing_in(asked, _STANDS_IN):
            return replace(asked, frame=earlier.frame, time=earlier.time, gesture=earlier.gesture)
        if early := self._early_for(asked):
            self._make(asked, early)
        return asked

    def seen_already(self, asked: Moment, with_depth: Callable[[Moment], Moment]) -> Moment:
        """Return `moment_for` with its own depth, unless only `asked` still has depth."""
        with suppress(Exception):  # The answer will meet the same fault, and report it.
            if (moment := self.moment_for(asked)) is not asked:
                moment = with_depth(moment)
                asked_has_depth = asked.depth and not asked.depth.lack
                if not (asked_has_depth and moment.depth and moment.depth.lack):
                    return moment
        return asked

    def find(self, scene: Scene) -> Look[Any] | None:
        """Return a look that can answer for this very image."""
        for kept in reversed(self._kept):
            if kept.serves(scene.stamp, scene.gesture, lambda: scene.image):
                return replace(kept.look, image=scene.image, gesture=scene.gesture)
        return None

    def at_a_view(self, scene: Scene) -> Look[Any]:
        """Return the look at a remembered view, which serves any point and any words."""
        look = next((look for stamp, look in self._of_views if stamp == scene.stamp), None)
        if look is None or not np.array_equal(look.image, scene.image):
            look = self._resolver.look(scene.image)
            self._of_views.append((scene.stamp, look))
        return look

    def clear(self) -> None:
        """Drop them all."""
        self._of_views.clear()
        self._kept.clear()
        self._early = self.upcoming = None

    def _early_for(self, held: Moment) -> Moment | None:
        return self._early if self._early and _leads_to(self._early, held) else None

    def _make(self, held: Moment, source: Moment) -> None:
        """The detectors remember their last image, so after `begin` only the crops are left."""
        look = self._resolver.look(source.frame.pixels(), held.gesture)
        if self._kept and look_reuse.is_same_gesture(self._kept[-1].look.gesture, held.gesture):
            self._kept.pop()
        self._kept.append(_Kept(held, replace(look, image=held.frame.pixels())))
        self._early, self.made = None, self.made + 1

    def _serving(self, asked: Moment) -> bool:
        frame, newest_first = asked.frame, reversed(self._kept)
        return any(kept.serves(frame.stamp, asked.gesture, frame.pixels) for kept in newest_first)

    def _standing_in(self, asked: Moment, age: float) -> Moment | None:
        return next((k.moment for k in reversed(self._kept) if k.stands_in(asked, age)), None)


def _unless_in_the_way(
    look: Callable[[], None],
    waiting: Waiting,
    wanted: Callable[[], Sequence[Moment]],
    is_of_use: Callable[[Moment], bool],
) -> None:
    """Make a look, and drop it once something is waiting or wanted for which it is of no use."""
    judged: dict[float, bool] = {}

    def helps(moment: Moment) -> bool:
        if moment.time not in judged:
            judged[moment.time] = is_of_use(moment)
        return judged[moment.time]

    def must_give_way() -> bool:
        is_asked, moments = waiting() is not None, wanted()
        return (is_asked or bool(moments)) and not any(map(helps, moments))

    try:
        with giving_way(must_give_way):
            look()
    except Exception as error:  # A request that meets the same fault will report it.
        _warn_once(f"Could not look ahead, so answers will be slower: {first_line(error)}")


@lru_cache(16)
def _warn_once(message: str) -> None:
    """A held arm would repeat it ten times a second."""
    _log.warning("%s", message)


def _within(first: Moment | None, second: Moment, seconds: float) -> bool:
    return first is not None and 0 <= second.time - first.time <= seconds


def _serves(seen: Moment, asked: Moment) -> bool:
    return look_reuse.can_serve(
        seen.frame.pixels(), seen.gesture, asked.frame.pixels(), asked.gesture
    )


def _is_of_the_point(seen: Moment, asked: Moment, age: float) -> bool:
    return (asked.held is None or seen.time >= asked.held[0]) and abs(asked.time - seen.time) <= age


def _stands_in(seen: Moment, asked: Moment, age: float) -> bool:
    return _is_of_the_point(seen, asked, age) and look_reuse.shows_the_point(
        seen.frame.pixels(), seen.gesture, asked.frame.pixels(), asked.gesture
    )


def _leads_to(rising: Moment, held: Moment) -> bool:
    if not (held.gesture and _within(rising, held, _EARLY)):
        return False
    return look_reuse.is_same_along(rising.frame.pixels(), held.frame.pixels(), held.gesture)
