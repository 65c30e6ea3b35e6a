"""Sees to it that every transcript gets exactly one answer."""

import itertools
import logging
import math
import time
from collections import deque
from dataclasses import dataclass, field, replace

from cape_model.answer import Answer, Status
from cape_model.config import TimelineConfig
from cape_model.data.transcripts import Transcript
from cape_model.errors import CapeError, first_line
from cape_model.images import size_of
from cape_model.limits import MAX_WAITING_TRANSCRIPTS
from cape_model.resolver import Resolver
from cape_model.sentence import parse
from cape_model.stream.depth import DepthChoice, DepthStream
from cape_model.stream.timeline import Moment, Timeline

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """A transcript on its way to an answer."""

    id: int
    transcript: Transcript
    moment: Moment | None = None
    settled: Answer | None = None
    """The answer, where it takes no model to give it."""
    depth: DepthChoice | None = None
    """None if no depth was asked for."""
    received: float = field(default_factory=time.monotonic)
    """For measuring latency, which simulated time cannot."""

    def settle(self, status: Status, detail: str) -> "Request":
        """Return a copy that has this answer, with no box."""
        sentence = parse(self.transcript.text).text
        return replace(self, settled=Answer(status=status, sentence=sentence, detail=detail))


class RequestQueue:
    """Holds transcripts until their moment is known.

    A transcript takes its moment as soon as it can, however busy the models are, so that a later
    point cannot take the place of the one that was meant.
    """

    def __init__(self, config: TimelineConfig, *, live: bool, with_depth: bool = False) -> None:
        self.depth = DepthStream(config) if with_depth else None
        self._grace = 1.0 if live else math.inf
        self.timeline = Timeline(config)
        self._waiting: deque[Request] = deque()
        self._ids = itertools.count(1)

    def submit(self, transcript: Transcript, in_progress: int = 0) -> Request | None:
        """Queue a transcript, or return it refused if too many wait here and `in_progress`."""
        request = Request(next(self._ids), transcript)
        if len(self._waiting) + in_progress >= MAX_WAITING_TRANSCRIPTS:
            detail = f"{MAX_WAITING_TRANSCRIPTS} transcripts are waiting already"
            return request.settle(Status.REJECTED, detail)
        if refusal := parse(transcript.text).refusal:
            request = request.settle(Status.REJECTED, refusal)
        self._waiting.append(request)
        return None

    def due(self, now: float) -> list[Request]:
        """Return, in order of arrival, the requests that need wait no longer."""
        ready = []
        while self._waiting and not self._must_wait(self._waiting[0], now):
            ready.append(self._with_moment(self._waiting.popleft()))
        return ready

    def _must_wait(self, request: Request, now: float) -> bool:
        # Simulated time stops when a bag ends, and the last transcript is still owed its answer.
        overdue = time.monotonic() - request.received > self.timeline.config.max_wait + self._grace
        if request.settled or overdue:
            return False
        return self.timeline.should_wait(request.transcript, now)

    def depth_for(self, moment: Moment) -> DepthChoice | None:
        """Choose the depth frame that goes with a moment."""
        held = moment.held and (moment.held[0] - moment.time, moment.held[1] - moment.time)
        return self.depth.choose(moment.frame, held) if self.depth else None

    def _with_moment(self, request: Request) -> Request:
        if request.settled:
            return request
        if moment := self.timeline.claim(request.transcript):
            return replace(request, moment=moment, depth=self.depth_for(moment))
        max_age = self.timeline.config.max_age
        return request.settle(Status.NO_IMAGE, f"no camera frame from the last {max_age:g} s")


def answer_request(resolver: Resolver, request: Request) -> Answer:
    """Run the models. Whatever goes wrong in them becomes an answer with the status `ERROR`."""
    if request.settled:
        return request.settled
    assert request.moment
    text = request.transcript.text
    try:
        image, gesture = request.moment.frame.pixels(), request.moment.gesture
        try:
            view, lack = request.depth.view(size_of(image)) if request.depth else None, ""
        except CapeError as error:
            view, lack = None, f"no position: {error}"
        answer = resolver.resolve(image, text, gesture, depth=view)
        return replace(answer, detail="; ".join(filter(None, [answer.detail, lack])))
    except Exception as error:
        _log.error("Could not answer %r", text, exc_info=not isinstance(error, CapeError))
        detail = f"{type(error).__name__}: {first_line(error)}"
        return Answer(status=Status.ERROR, sentence=text, detail=detail)
