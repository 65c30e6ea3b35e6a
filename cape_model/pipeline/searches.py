"""Requests whose thing is being looked for beyond the picture, while later ones are answered."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from cape_model.config import Settings
from cape_model.core.answer import Status
from cape_model.core.finding import Finding, Rival
from cape_model.core.geometry import Box
from cape_model.core.reasons import Cause
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.dialogue.conversation import Exchange
from cape_model.moments.search import LookAt, Search, may_be_elsewhere
from cape_model.moments.sightings import Sighting, bodies_in
from cape_model.moments.views import ViewMemory
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.requests import Request
from cape_model.ranking.mentions import weigh_mentions

# A client stops its robot on a prohibition, which must not wait. A remark is not for the robot.
_NOT_SEARCHED = ("prohibition", "remark")
_GRACE = 2.0  # Live, a wait ends after this many times its length even if simulated time stands.

Head = Callable[[LookAt], bool]
"""Asks the camera to turn, and says whether anything is there to do it."""


@dataclass(eq=False)
class _Open:
    request: Request
    """With the exchange as it stands."""
    steps: Iterator[LookAt | None]
    now: float
    look_at: LookAt | None = None
    is_waiting: bool = False
    is_in_hand: bool = True
    has_waited: bool = False
    deadline: float = math.inf
    real_deadline: float = math.inf


class Searches:
    """`step` is for the thread that answers. The pipeline's lock guards the others."""

    def __init__(
        self, settings: Settings, memory: ViewMemory | None, answerer: Answerer, *, live: bool
    ) -> None:
        self._settings, self._memory, self._answerer = settings, memory, answerer
        self._is_live, self._now = live, -math.inf
        self.head: Head = lambda _: False
        self._open: dict[int, _Open] = {}
        self._called_off = self._corrected = 0
        """The ids of the newest sentences that end the spoken searches before them."""
        self._newest: tuple[int, object] = 0, None

    def hear(self, request: Request) -> None:
        """Take a sentence as soon as it is parsed."""
        said = request.utterance if request.is_spoken else None
        if said and said.act in ("cancel", "prohibition"):
            self.call_off(request.id)
        elif said and said.act == "correction":
            self._corrected = request.id
        if said and said.mentions:
            self._newest = request.id, request.transcript.sentence

    def call_off(self, before: int) -> None:
        """End the spoken searches with lower ids."""
        self._called_off = max(self._called_off, before)

    def due(self, now: float) -> list[Request]:
        """Return the requests whose search can go on, or must end."""
        self._now = now
        ready = [each for each in list(self._open.values()) if self._is_due(each)]
        for each in ready:
            each.is_in_hand = True
        return [each.request for each in ready]

    def abandon(self) -> list[Request]:
        """Give up those that wait."""
        waiting = [each.request for each in self._open.values() if not each.is_in_hand]
        self._open.clear()
        return waiting

    def step(self, request: Request) -> Request | None:
        """Weigh at most one more view. Return the request once it is ready to be concluded."""
        search = self._open.pop(request.id, None)
        is_new = search is None
        if request.settled or not (search := search or self._begin(request)):
            return request
        if search.is_waiting and not self._is_live:  # A recording may have a gap here.
            search.now = min(self._now, search.deadline)
        elif self._is_live and math.isfinite(self._now):
            search.now = self._now
        searched = 0.0 if is_new else max(search.now - request.transcript.time, 0)
        search.request = replace(search.request, searched=searched)
        if self._goes_on(request):
            return search.request.settle(Status.REJECTED, "the sentence goes on in a later piece")
        if self._is_called_off(request):
            return search.request.settle(Status.NOT_FOUND, Cause.SEARCH_CALLED_OFF.of())
        if self._is_corrected(request):
            return search.request
        for look_at in search.steps:
            self._wait(search, look_at)
            if look_at is None or self._now < search.deadline:
                if is_new:
                    self._answerer.put_aside(request)
                self._open[request.id] = search
                return None
        return search.request

    def park(self, request_id: int, work: float) -> None:
        """Leave a request that `step` has kept until it is due. That step took `work` seconds."""
        search = self._open[request_id]
        search.request = replace(search.request, work=search.request.work + work)
        search.is_in_hand = False

    def _begin(self, request: Request) -> _Open | None:
        exchange, said = request.exchange, request.utterance
        if not (self._memory and exchange and said) or request.brings_image:
            return None
        if exchange.opening.act in _NOT_SEARCHED or said.act == "confirm" or said.wants_repeat:
            return None
        if not (unsure := self._unsure(request)):
            return None
        search = _Open(request, iter(()), self._now if math.isfinite(self._now) else request.time)
        search.steps = self._steps(search, unsure)
        return search

    def _unsure(self, request: Request) -> list[tuple[int, Sighting]]:
        """A reply is about one of the findings, and "it" is not looked for again."""
        assert request.exchange and self._memory
        exchange, unsure = request.exchange, []
        for index, finding in enumerate(exchange.findings):
            is_new = finding is exchange.finding if request.follows else not _is_it(finding)
            if is_new and may_be_elsewhere(finding, self._settings()):
                scene = finding.scene
                if scene.depth and (view := self._memory.view_of(scene.source, scene.size)):
                    unsure.append((index, Sighting(view, finding)))
        return unsure

    def _steps(self, search: _Open, unsure: list[tuple[int, Sighting]]) -> Iterator[LookAt | None]:
        exchange = search.request.exchange
        assert self._memory and exchange
        for index, own in unsure:
            is_boxed = own.finding is exchange.finding
            if is_boxed and exchange.ruled_out:
                boxes = bodies_in(own.view, own.finding.scene, np.array(exchange.ruled_out))
                exchange = replace(exchange, denied=(*exchange.denied, boxes))
            denied = exchange.denied if is_boxed else ()
            one = Search(own, self._memory, self._settings(), self._weigh, denied)
            for look_at in one.steps(may_turn=search.request.is_spoken):
                so_far = _with(exchange, index, one.finding)
                search.request = replace(search.request, exchange=so_far)
                yield look_at
            finding = one.finding
            if one.is_unfinished and search.has_waited:
                finding = finding.noting(Cause.CAMERA_DID_NOT_TURN.of())
            exchange = _with(exchange, index, finding)
            search.request = replace(search.request, exchange=exchange)

    def _weigh(self, scene: Scene, mention: Mention) -> Finding:
        weigh = self._answerer.weigh_scene
        if mention.plural:
            return weigh_mentions(
                [replace(mention, is_it=False)], [Rival(1, lambda: scene)], weigh
            )[0]
        return weigh(scene, mention)

    def _wait(self, search: _Open, look_at: LookAt | None) -> None:
        search.is_waiting = look_at is not None
        if look_at and look_at is not search.look_at:
            seconds = self._settings().search.wait * self.head(look_at)
            search.look_at, search.has_waited = look_at, seconds > 0
            search.deadline = search.now + seconds
            if self._is_live:
                search.real_deadline = time.monotonic() + _GRACE * seconds

    def _is_due(self, search: _Open) -> bool:
        request = search.request
        if search.is_in_hand:
            return False
        if not (search.is_waiting and search.look_at):
            return True
        if self._is_called_off(request) or self._is_corrected(request) or self._goes_on(request):
            return True
        is_late = self._now >= search.deadline or time.monotonic() > search.real_deadline
        return is_late or search.look_at.has_come()

    def _goes_on(self, request: Request) -> bool:
        return request.id < self._newest[0] and request.transcript.sentence is self._newest[1]

    def _is_corrected(self, request: Request) -> bool:
        return request.is_spoken and request.id < self._corrected

    def _is_called_off(self, request: Request) -> bool:
        return request.is_withdrawn or (request.is_spoken and request.id < self._called_off)


def _is_it(finding: Finding) -> bool:
    causes = {reason.cause for reason in (*finding.notes, *finding.doubts)}
    return not causes.isdisjoint((Cause.FOLLOWS, Cause.NOTHING_SETTLED))


def _with(exchange: Exchange, index: int, finding: Finding) -> Exchange:
    """Replace a finding. One from another view takes over what was ruled out, and followed."""
    before, ruled_out = exchange.findings[index], exchange.ruled_out
    if finding.scene is not before.scene:
        follows = (note for note in before.notes if note.cause == Cause.FOLLOWS)
        finding = finding.noting(*follows)
        if before is exchange.finding:
            boxes = map(finding.scene.source.viewpoint.boxes, exchange.denied)
            ruled_out = tuple(Box(*box) for each in boxes for box in each.tolist())
    findings = (*exchange.findings[:index], finding, *exchange.findings[index + 1 :])
    return replace(exchange, findings=findings, ruled_out=ruled_out)
