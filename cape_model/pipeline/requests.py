"""Transcripts on their way to a moment."""

import math
import time
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any

from cape_model.config import Settings
from cape_model.core.answer import Answer, Status
from cape_model.core.limits import MAX_TRANSCRIPT_CHARACTERS
from cape_model.core.reasons import Reason
from cape_model.core.scene import Scene
from cape_model.core.utterance import Utterance
from cape_model.dialogue import statements
from cape_model.dialogue.conversation import Exchange
from cape_model.dialogue.errand import Errand
from cape_model.moments.points import Moment
from cape_model.moments.recent import RecentPast
from cape_model.moments.views import View
from cape_model.recording.camera import Frame
from cape_model.recording.messages import Envelope
from cape_model.recording.transcripts import Transcript


@dataclass(frozen=True)
class Request:
    """A transcript on its way to an answer."""

    id: int
    transcript: Transcript
    moment: Moment | None = None
    """The likeliest, until the request is answered; then the one that it was answered from."""
    settled: Answer | None = None
    """The answer, where it takes no model to give it."""
    follows: int = 0
    """The id of the request that this one replies to or corrects."""
    brings_image: bool = False
    """Its moment is the caller's own image, in which the gesture is yet to be found."""
    utterance: Utterance | None = None
    """The transcript, once it is parsed."""
    candidates: tuple[Moment, ...] = ()
    """The points that it may mean, in the order of time."""
    exchange: Exchange | None = None
    """What is believed, from when its own frame is weighed until it is answered."""
    scenes: tuple[Scene, ...] = ()
    """Once it is answered, each mention's. Their `source` is their moment."""
    caller: Any = None
    """Whoever awaits the answer, if it is not for the topic."""
    is_spoken: bool = False
    """It is part of the conversation on the transcript topic: it may be a reply, or get one."""
    searched: float = 0.0
    """Seconds from the transcript to the end of a search beyond the picture."""
    work: float = 0.0
    """Seconds that the models have spent on it."""
    received: float = field(default_factory=time.monotonic)
    """For measuring latency, which simulated time cannot."""

    @property
    def needs_moment(self) -> bool:
        """Whether it is yet to be given a frame."""
        return not (self.settled or self.moment or self.follows or self.is_withdrawn)

    @property
    def may_be_a_reply(self) -> bool:
        """A bare "yes", "no" or "what?" is refused only if no question turns out to be open."""
        said, settled = self.utterance, self.settled
        if said is None or (settled and settled.status != Status.REJECTED):
            return False
        return not settled or said.act in ("confirm", "correction") or said.wants_repeat

    @property
    def open_points(self) -> list[Moment]:
        """The candidates that no earlier sentence has taken while this one waited."""
        return [point for point in self.candidates if point.is_open]

    @property
    def is_withdrawn(self) -> bool:
        """It is the sentence of a goal that has ended."""
        return isinstance(self.caller, Errand) and self.caller.is_over

    @property
    def envelope(self) -> Envelope:
        """What its messages say of it."""
        frame, held = (self.moment.frame, self.moment.held) if self.moment else (None, None)
        return Envelope(self.id, self.follows, self.transcript.time, self.utterance, frame, held)

    @property
    def time(self) -> float:
        """When it can be answered."""
        return self.transcript.time + self.searched

    @property
    def pointing_frame(self) -> Frame | None:
        """The camera's own image of the point, if the answer comes from another view."""
        view = self.moment
        if isinstance(view, View) and view.origin and view.gesture:
            return replace(view.origin.frame, quarters=0)
        return None

    def without_a_point(self) -> Moment:
        """Return the moment to answer from if there is no open point."""
        if not self.candidates:
            assert self.moment
            return self.moment
        last = self.candidates[-1]
        return Moment(last.frame, last.time, depth=last.depth)

    def as_recorded(self) -> "Request":
        """Return it with the camera's own image again, as its placed answer's boxes are."""
        if not (self.moment and self.moment.frame.quarters):
            return self
        frame = replace(self.moment.frame, quarters=0)
        return replace(self, moment=replace(self.moment, frame=frame, gesture=None))

    def declining(self) -> "Request":
        """Return a bare "no" as the reply to an offer, which the robot acknowledges."""
        assert self.settled and self.utterance
        statement = statements.declined(self.utterance.language)
        return replace(self, settled=replace(self.settled, statement=statement))

    def settle(self, status: Status, why: Reason | str) -> "Request":
        """Return a copy that has this answer, with no box."""
        sentence = self.transcript.text[:MAX_TRANSCRIPT_CHARACTERS]
        act = self.utterance.act if self.utterance else "none"
        reasons = (why,) if isinstance(why, Reason) else ()
        answer = Answer(status=status, sentence=sentence, act=act, detail=str(why), reasons=reasons)
        statement = statements.without_a_thing(self.utterance, status, reasons)
        return replace(self, settled=replace(answer, statement=statement), exchange=None)


class RequestQueue:
    """Holds requests until their moment is known, and then until its transform is.

    A transcript takes its candidate points as soon as it can, however busy the models are, so that
    a later point cannot take the place of the one that was meant.
    """

    def __init__(self, settings: Settings, past: RecentPast, *, live: bool) -> None:
        self._settings, self._past = settings, past
        # Simulated time stops when a bag ends, and the last transcript is still owed its answer.
        self._real_seconds_of_grace = 1.0 if live else math.inf
        self._for_a_moment: deque[Request] = deque()
        self._for_a_transform: deque[Request] = deque()

    def submit(self, request: Request) -> None:
        """Queue a request."""
        self._for_a_moment.append(request)

    def due(self, now: float) -> list[Request]:
        """Return, in order of arrival, the requests that need wait no longer."""
        ready = []
        while self._for_a_moment and not self._awaits_a_moment(self._for_a_moment[0], now):
            self._for_a_transform.append(self._with_moment(self._for_a_moment.popleft(), now))
        while self._for_a_transform and not self._awaits_a_transform(self._for_a_transform[0], now):
            ready.append(self._for_a_transform.popleft())
        return ready

    def _is_overdue(self, request: Request, patience: float) -> bool:
        return time.monotonic() - request.received > patience + self._real_seconds_of_grace

    def _awaits_a_moment(self, request: Request, now: float) -> bool:
        if not request.needs_moment or self._is_overdue(
            request, self._settings().timeline.max_wait
        ):
            return False
        return self._past.timeline.should_wait(request.transcript, now)

    def _awaits_a_transform(self, request: Request, now: float) -> bool:
        config, moment = self._settings(), request.moment
        patience = config.space.transform_wait
        if not (config.target_frame and moment and now < moment.time + patience):
            return False
        is_overdue = self._is_overdue(request, config.timeline.max_wait + patience)
        return not is_overdue and self._past.poses.lacks_transform(moment.frame)

    def _with_moment(self, request: Request, now: float) -> Request:
        if not request.needs_moment:
            return request
        if points := self._past.points_for(request.transcript):
            likeliest = max(points, key=lambda point: point.prior)
            return replace(request, moment=likeliest, candidates=points)
        newest = self._past.timeline.newest_frame  # In a burst, the parser may have taken seconds.
        if moment := newest(request.transcript.time) or newest(now):
            return replace(request, moment=self._past.with_depth(moment))
        max_age = self._settings().timeline.max_age
        return request.settle(Status.NO_IMAGE, f"no camera frame from the last {max_age:g} s")
