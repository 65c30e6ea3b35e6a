"""Sees to it that every transcript gets exactly one answer."""

import itertools
import math
import time
from collections import deque
from dataclasses import dataclass, field, replace

from cape_model.answer import Answer, Status
from cape_model.config import TimelineConfig
from cape_model.data.camera import Frame
from cape_model.data.transcripts import Transcript
from cape_model.limits import MAX_WAITING_TRANSCRIPTS
from cape_model.sentence import parse
from cape_model.stream.depth import DepthChoice, DepthStream
from cape_model.stream.mute import Mute
from cape_model.stream.timeline import Moment, Timeline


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
    follows: int = 0
    """The id of the request whose candidates this one ranks again."""
    brings_image: bool = False
    """Its moment is the caller's own image, in which the gesture is yet to be found."""
    received: float = field(default_factory=time.monotonic)
    """For measuring latency, which simulated time cannot."""

    @property
    def needs_moment(self) -> bool:
        return not (self.settled or self.moment or self.follows)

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
        self.timeline, self.mute = Timeline(config), Mute(config)
        self._waiting: deque[Request] = deque()
        self._ids = itertools.count(1)

    def configure(self, config: TimelineConfig) -> None:
        """Take changed settings."""
        self.timeline.config = self.mute.config = config
        if self.depth:
            self.depth.config = config

    def hear(self, transcript: Transcript) -> Request:
        """Make the request for a recogniser's transcript."""
        request = self.ask(transcript)
        if self.mute.covers(transcript.time):
            return request.settle(Status.REJECTED, "the input is muted while the robot speaks")
        return request

    def ask(self, transcript: Transcript, frame: Frame | None = None, follows: int = 0) -> Request:
        """Make the request for a program's sentence, which muting does not concern."""
        moment = Moment(frame, transcript.time) if frame else None
        request = Request(
            next(self._ids), transcript, moment, follows=follows, brings_image=bool(frame)
        )
        refusal = (
            "give an image or `follows`, not both"
            if frame and follows
            else parse(transcript.text).refusal
        )
        return request.settle(Status.REJECTED, refusal) if refusal else request

    def submit(self, request: Request, in_progress: int = 0) -> Request | None:
        """Queue a request, or return it refused if too many wait here and `in_progress`."""
        if len(self._waiting) + in_progress >= MAX_WAITING_TRANSCRIPTS:
            detail = f"{MAX_WAITING_TRANSCRIPTS} transcripts are waiting already"
            return request.settle(Status.REJECTED, detail)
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
        if not request.needs_moment or overdue:
            return False
        return self.timeline.should_wait(request.transcript, now)

    def _depth_for(self, moment: Moment) -> DepthChoice | None:
        """Choose the depth frame that goes with a moment."""
        held = moment.held and (moment.held[0] - moment.time, moment.held[1] - moment.time)
        return self.depth.choose(moment.frame, held) if self.depth else None

    def _with_moment(self, request: Request) -> Request:
        if not request.needs_moment:
            return request
        if moment := self.timeline.claim(request.transcript):
            return replace(request, moment=moment, depth=self._depth_for(moment))
        max_age = self.timeline.config.max_age
        return request.settle(Status.NO_IMAGE, f"no camera frame from the last {max_age:g} s")
