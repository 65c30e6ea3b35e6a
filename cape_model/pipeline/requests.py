"""Transcripts on their way to a moment."""

import math
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from cape_model.config import TimelineConfig
from cape_model.core.answer import Answer, Status
from cape_model.core.limits import MAX_TRANSCRIPT_CHARACTERS
from cape_model.core.reasons import Reason
from cape_model.core.utterance import Utterance
from cape_model.dialogue.errand import Errand
from cape_model.pipeline.points import Moment
from cape_model.pipeline.timeline import CandidatePoint, Timeline
from cape_model.recording.transcripts import Transcript

if TYPE_CHECKING:  # The overlay node needs no depth, and these bring 25 MB of SciPy.
    from cape_model.pipeline.depth_stream import DepthChoice, DepthStream


@dataclass(frozen=True)
class Request:
    """A transcript on its way to an answer."""

    id: int
    transcript: Transcript
    moment: Moment | None = None
    """The likeliest, until the request is answered; then the one that it was answered from."""
    settled: Answer | None = None
    """The answer, where it takes no model to give it."""
    depth: "DepthChoice | None" = None
    """None if no depth was asked for."""
    follows: int = 0
    """The id of the request that this one replies to or corrects."""
    brings_image: bool = False
    """Its moment is the caller's own image, in which the gesture is yet to be found."""
    utterance: Utterance | None = None
    """The transcript, once it is parsed."""
    candidates: tuple[CandidatePoint, ...] = ()
    """The points that it may mean, in the order of time."""
    caller: Any = None
    """Whoever awaits the answer, if it is not for the topic."""
    other_points: Mapping[int, CandidatePoint] = field(default_factory=dict)
    """By mention, for those that were answered from another moment."""
    is_spoken: bool = False
    """It is part of the conversation on the transcript topic: it may be a reply, or get one."""
    received: float = field(default_factory=time.monotonic)
    """For measuring latency, which simulated time cannot."""

    @property
    def needs_moment(self) -> bool:
        return not (self.settled or self.moment or self.follows or self.is_withdrawn)

    @property
    def may_be_a_reply(self) -> bool:
        """A bare "yes", "no" or "what?" is refused only if no question turns out to be open."""
        said, settled = self.utterance, self.settled
        if said is None or (settled and settled.status != Status.REJECTED):
            return False
        return not settled or said.act in ("confirm", "correction") or said.wants_repeat

    @property
    def open_points(self) -> list[CandidatePoint]:
        """The candidates that no earlier sentence has taken while this one waited."""
        return [point for point in self.candidates if point.is_open]

    @property
    def is_withdrawn(self) -> bool:
        """It is the sentence of a goal that has ended."""
        return isinstance(self.caller, Errand) and self.caller.is_over

    def without_a_point(self) -> CandidatePoint:
        """Return the frame to answer from if there is no open point."""
        if not self.candidates:
            assert self.moment
            return CandidatePoint(moment=self.moment, depth=self.depth)
        last = self.candidates[-1]
        return CandidatePoint(moment=Moment(last.moment.frame, last.moment.time), depth=last.depth)

    def settle(self, status: Status, why: Reason | str) -> "Request":
        """Return a copy that has this answer, with no box."""
        sentence = self.transcript.text[:MAX_TRANSCRIPT_CHARACTERS]
        act = self.utterance.act if self.utterance else "none"
        reasons = (why,) if isinstance(why, Reason) else ()
        answer = Answer(status=status, sentence=sentence, act=act, detail=str(why), reasons=reasons)
        return replace(self, settled=answer)


class RequestQueue:
    """Holds transcripts until their moment is known.

    A transcript takes its candidate points as soon as it can, however busy the models are, so that
    a later point cannot take the place of the one that was meant.
    """

    def __init__(
        self, config: TimelineConfig, *, live: bool, depth: "DepthStream | None" = None
    ) -> None:
        self.timeline, self.depth = Timeline(config), depth
        self._grace = 1.0 if live else math.inf
        self._waiting: deque[Request] = deque()

    def submit(self, request: Request) -> None:
        """Queue a request."""
        self._waiting.append(request)

    def due(self, now: float) -> list[Request]:
        """Return, in order of arrival, the requests that need wait no longer."""
        ready = []
        while self._waiting and not self._must_wait(self._waiting[0], now):
            ready.append(self._with_moment(self._waiting.popleft(), now))
        return ready

    def _must_wait(self, request: Request, now: float) -> bool:
        # Simulated time stops when a bag ends, and the last transcript is still owed its answer.
        overdue = time.monotonic() - request.received > self.timeline.config.max_wait + self._grace
        if not request.needs_moment or overdue:
            return False
        return self.timeline.should_wait(request.transcript, now)

    def depth_for(self, moment: Moment) -> "DepthChoice | None":
        """Choose the depth frame that goes with a moment."""
        held = moment.held and (moment.held[0] - moment.time, moment.held[1] - moment.time)
        return self.depth.choose(moment.frame, held) if self.depth else None

    def _with_moment(self, request: Request, now: float) -> Request:
        if not request.needs_moment:
            return request
        found = self.timeline.candidates(request.transcript)
        if candidates := tuple(replace(c, depth=self.depth_for(c.moment)) for c in found):
            best = max(candidates, key=lambda candidate: candidate.prior)
            return replace(request, moment=best.moment, depth=best.depth, candidates=candidates)
        newest = self.timeline.newest_frame  # In a burst, the parser may have taken seconds.
        if moment := newest(request.transcript.time) or newest(now):
            return replace(request, moment=moment, depth=self.depth_for(moment))
        max_age = self.timeline.config.max_age
        return request.settle(Status.NO_IMAGE, f"no camera frame from the last {max_age:g} s")
