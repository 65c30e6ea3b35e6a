"""The one way from events to answers, under both the referent node and replay.

A sentence goes through `hear`, `_admit`, `_parse`, `tick` and `_answer`, in that order. One whose
thing is out of the picture comes back through the last two for each view that it weighs.
"""

import itertools
import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from cape_model.config import Config
from cape_model.core.answer import Status
from cape_model.core.limits import MAX_WAITING_TRANSCRIPTS
from cape_model.core.reasons import Cause
from cape_model.moments.keyframes import Keyframe
from cape_model.moments.points import Moment
from cape_model.moments.recent import RecentPast
from cape_model.pipeline.answered import Answered
from cape_model.pipeline.answerer import Answerer, failed
from cape_model.pipeline.mute import Mute
from cape_model.pipeline.placer import Placer
from cape_model.pipeline.requests import Request, RequestQueue
from cape_model.pipeline.searches import Searches
from cape_model.pipeline.worker import Inline, Worker
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from cape_model.recording.transforms import Transforms, TransformTree


class Pipeline:
    """Takes events with their times, and calls `deliver` exactly once for each sentence.

    When `live`, no method blocks: the parser and the models each have a thread, and `deliver` may
    be called from either. Otherwise all work is done before a method returns.
    """

    def __init__(
        self,
        answerer: Answerer,
        deliver: Callable[[Answered], None],
        *,
        live: bool,
        with_depth: bool = False,
        ids: Iterator[int] | None = None,
        transforms: Transforms | None = None,
    ) -> None:
        answerer.forget()
        self._answerer, self._deliver = answerer, deliver
        self._ids = ids or itertools.count(1)
        self.past = RecentPast(self.settings, transforms or TransformTree(), with_depth=with_depth)
        self.placer, self.mute = Placer(self.settings, self.past.poses), Mute(self.settings)
        self._queue = RequestQueue(self.settings, self.past, live=live)
        self.searches = Searches(self.settings, self.past.memory, answerer, live=live)
        self._lock, self._now = threading.RLock(), -math.inf
        self._unanswered: dict[int, Request] = {}
        worker: Any = Worker if live else Inline
        self._parsing, self._answering = worker(self._parse), worker(self._answer)

    def settings(self) -> Config:
        """Every part reads them from here as it needs them, so a change holds at once."""
        return self._answerer.resolver.config

    @property
    def unanswered(self) -> int:
        """How many sentences are still to be worked on."""
        with self._lock:
            return sum(not request.is_withdrawn for request in self._unanswered.values())

    def see(self, keyframe: Keyframe, now: float) -> None:
        """Take a keyframe. While the models are idle, an arm that is out starts a look."""
        with self._lock:
            self.past.see(keyframe)
            self.tick(now)
            pointing = self.past.timeline.pointing_now()
        if chore := self._answerer.chore(keyframe.image_size, pointing, self._waiting_moments):
            self._answering.when_idle(chore)

    def hear(self, transcript: Transcript) -> None:
        """Take a recogniser's transcript."""
        self._admit(Request(next(self._ids), self.mute.marked(transcript), is_spoken=True))

    def ask(
        self,
        transcript: Transcript,
        caller: Any,
        frame: Frame | None = None,
        follows: int = 0,
        *,
        is_spoken: bool = False,
    ) -> None:
        """Take a program's sentence, which muting does not concern."""
        moment = Moment(frame, transcript.time) if frame else None
        request = Request(next(self._ids), transcript, moment, follows=follows, caller=caller)
        if frame and follows:
            request = request.settle(Status.REJECTED, "give an image or `follows`, not both")
        self._admit(replace(request, brings_image=bool(frame), is_spoken=is_spoken))

    def _admit(self, request: Request) -> None:
        with self._lock:
            self._now = request.transcript.time
            self._unanswered[request.id] = request
            if self.unanswered <= MAX_WAITING_TRANSCRIPTS:
                self._parsing.put(request)
            else:
                is_full = Cause.QUEUE_FULL.of(MAX_WAITING_TRANSCRIPTS)
                self._answer(request.settle(Status.REJECTED, is_full))

    def _parse(self, request: Request) -> None:
        if not (request.settled or request.is_withdrawn):
            request = self._answerer.understand(request)
        with self._lock:
            self.searches.hear(request)
            self._queue.submit(request)
            self.tick(self._now)

    def tick(self, now: float) -> None:
        """Let time pass. At `math.inf` no sentence waits any longer."""
        with self._lock:
            self._now = now
            if self.past.memory:
                self.past.memory.tick(now)
            for request in self.searches.due(now):
                self._answering.put(request)
            for request in self._queue.due(now):
                if request.settled and not (request.may_be_a_reply or self._answering.unfinished):
                    self._answer(request)  # A recogniser's silence must not cost us a look.
                else:
                    self._answering.put(request)

    def _answer(self, request: Request) -> None:
        started = time.perf_counter()
        if request.is_withdrawn:
            request = request.settle(Status.ERROR, "its goal has ended")
        try:
            request = request if request.exchange else self._weighed(request)
            if (ready := self.searches.step(request)) is None:
                with self._lock:
                    self.searches.park(request.id, time.perf_counter() - started)
                    return self.tick(self._now)
            request, answer = self._answerer.conclude(ready)
            answer, by_masks = self.placer.place(request, answer)
            request = replace(request, work=request.work + time.perf_counter() - started)
            done = Answered(request.as_recorded(), answer, by_masks)
        except Exception as error:
            done = Answered.of(failed(request, error))
        with self._lock:
            del self._unanswered[request.id]
        self._deliver(done)

    def _weighed(self, request: Request) -> Request:
        looks = self._answerer.looks
        points = (looks.seen_already(point, self.past.with_depth) for point in request.candidates)
        return self._answerer.weigh(replace(request, candidates=tuple(points)))

    def withdraw(self, ids: range) -> None:
        """Take no reply to these requests, and search for them no longer."""
        self.searches.call_off(ids.stop if ids else 0)
        self._answerer.conversation.withdraw(ids)

    def close(self) -> None:
        """Finish the answer in hand, and turn away the sentences that still wait."""
        unparsed, unweighed = self._parsing.stop(), self._answering.stop()
        for request in [
            *self.searches.abandon(),
            *unweighed,
            *self._queue.due(math.inf),
            *unparsed,
        ]:
            stopped = request.settle(Status.ERROR, "the node was stopped before it could answer")
            self._answer(replace(stopped, candidates=()))

    def _waiting_moments(self) -> list[Moment] | None:
        request: Request | None = self._answering.next_job()
        if self._answering.is_stopping or (request and request.exchange):
            return []  # No look ahead is of use to these.
        if request is None:
            return None
        return [*request.candidates] or [*filter(None, [request.moment])]
