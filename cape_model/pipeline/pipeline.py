"""The one way from events to answers, under both the referent node and replay."""

import itertools
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cape_model.config import Config
from cape_model.core.answer import Answer, Status
from cape_model.core.limits import MAX_WAITING_TRANSCRIPTS
from cape_model.core.reasons import Cause
from cape_model.pipeline.answerer import Answerer, failed
from cape_model.pipeline.depth_stream import DepthStream
from cape_model.pipeline.keyframes import Keyframe
from cape_model.pipeline.mute import Mute
from cape_model.pipeline.placer import ByMasks, Placer
from cape_model.pipeline.requests import Request, RequestQueue
from cape_model.pipeline.timeline import Moment
from cape_model.pipeline.worker import Inline, Worker
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from cape_model.recording.transforms import Transforms, TransformTree


@dataclass(frozen=True)
class Answered:
    """A request, with the moment that it was answered from, and its answer."""

    request: Request
    answer: Answer
    work: float = 0.0
    """Seconds that the models took."""
    by_masks: ByMasks | None = None

    @classmethod
    def of(cls, settled: Request) -> "Answered":
        """Take a request that has its answer already."""
        assert settled.settled
        return cls(settled, settled.settled)


class Pipeline:
    """Takes events with their times, and calls `deliver` exactly once for each sentence.

    When `live`, no method blocks: the parser and the models each have a thread, and `deliver` may
    be called from either. Otherwise all work is done before a method returns.

    Transforms come from `lookup`, or without one from what `add_transforms` is given.
    """

    def __init__(
        self,
        answerer: Answerer,
        deliver: Callable[[Answered], None],
        *,
        live: bool,
        with_depth: bool = False,
        ids: Iterator[int] | None = None,
        lookup: Transforms | None = None,
    ) -> None:
        self._answerer, self._deliver, self._is_live = answerer, deliver, live
        answerer.forget()
        self._ids = ids or itertools.count(1)
        timing = answerer.resolver.config.timeline
        self._transforms = TransformTree()
        self.placer = Placer(answerer.resolver.config, lookup or self._transforms, live=live)
        self.depth = DepthStream(timing, self.placer) if with_depth else None
        self._awaiting_transform: deque[Request] = deque()
        self.mute = Mute(timing)
        self._queue = RequestQueue(timing, live=live, depth=self.depth)
        self._lock, self._now = threading.RLock(), -math.inf
        self._unanswered: dict[int, Request] = {}
        worker: Any = Worker if live else Inline
        self._parsing, self._answering = worker(self._parse), worker(self._answer)

    @property
    def unanswered(self) -> int:
        """How many sentences are still to be worked on."""
        with self._lock:
            return sum(not request.is_withdrawn for request in self._unanswered.values())

    def configure(self, config: Config) -> None:
        """Take changed settings."""
        self._answerer.resolver.config = self.placer.config = config
        self._queue.timeline.config = self.mute.config = config.timeline
        if self.depth:
            self.depth.config = config.timeline

    def see(self, keyframe: Keyframe, now: float) -> None:
        """Take a keyframe. When live, an arm that is out starts a look."""
        with self._lock:
            keyframe = self.placer.see(keyframe)
            self._queue.timeline.add(keyframe)
            if self.depth and keyframe.frame:
                self.depth.keep_for(keyframe.frame)
            self.tick(now)
            newest = self._queue.timeline.pointing_now()
        if not self._is_live:
            return
        if keyframe.image_size != self._answerer.image_size:
            self._answering.when_idle(partial(self._answerer.warm_up, keyframe.image_size))
        elif newest and self._answerer.resolver.config.speed.look_ahead:
            looks = self._answerer.looks
            looks.upcoming = newest if newest.held else None
            look = looks.ahead if newest.held else looks.begin
            self._answering.when_idle(partial(look, newest, self._answering.next_job))

    def add_depth(self, frame: Frame, now: float) -> None:
        """Take a depth image."""
        if self.depth:
            with self._lock:
                self.depth.add(frame, now)

    def add_camera_info(self, message: Any) -> None:
        """Take the colour camera's `CameraInfo`."""
        if self.depth:
            self.depth.add_camera_info(message)

    def add_transforms(self, message: Any, *, is_static: bool) -> None:
        """Take a `TFMessage`."""
        self._transforms.add(message, is_static=is_static)

    def hear(self, transcript: Transcript) -> None:
        """Take a recogniser's transcript."""
        request = Request(next(self._ids), transcript, is_spoken=True)
        if self.mute.covers(transcript.time):
            request = request.settle(Status.REJECTED, "the input is muted while the robot speaks")
        self._admit(request)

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

    def withdraw(self, ids: range) -> None:
        """Take no reply to these requests."""
        self._answerer.conversation.withdraw(ids)

    def tick(self, now: float) -> None:
        """Let time pass. At `math.inf` no sentence waits any longer."""
        with self._lock:
            self._now = now
            waiting = self._awaiting_transform
            waiting.extend(self._queue.due(now))
            while waiting and not self.placer.should_wait(waiting[0], now):
                request = waiting.popleft()
                if request.settled and not (request.may_be_a_reply or self._answering.unfinished):
                    self._answer(request)  # A recogniser's silence must not cost us a look.
                else:
                    self._answering.put(request)

    def has_frame(self, now: float) -> bool:
        """Say whether a transcript would find a recent frame."""
        return self._queue.timeline.has_frame(now)

    def close(self) -> None:
        """Finish the answer in hand, and turn away the sentences that still wait."""
        unparsed = self._parsing.stop()
        due = [*self._answering.stop(), *self._awaiting_transform, *self._queue.due(math.inf)]
        for request in [*due, *unparsed]:
            detail = "the node was stopped before it could answer"
            self._answer(request.settle(Status.ERROR, detail))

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
        request = (
            request
            if request.settled or request.is_withdrawn
            else self._answerer.understand(request)
        )
        with self._lock:
            self._queue.submit(request)
            self.tick(self._now)

    def _from_looks(self, request: Request) -> Request:
        """Move each candidate point to the frame that has been looked at, where that will do."""
        candidates = list(request.candidates if self._is_live else ())
        for index, point in enumerate(candidates):
            with suppress(Exception):  # The answer will meet the same fault, and report it.
                if (moment := self._answerer.looks.moment_for(point.moment)) is not point.moment:
                    depth = self._queue.depth_for(moment)
                    if not (depth and depth.lack and point.depth and not point.depth.lack):
                        candidates[index] = replace(point, moment=moment, depth=depth)
        return replace(request, candidates=tuple(candidates)) if candidates else request

    def _answer(self, request: Request) -> None:
        started = time.perf_counter()
        if request.is_withdrawn:
            request = request.settle(Status.ERROR, "its goal has ended")
        try:
            request, answer = self._answerer.answer(self._from_looks(request))
            answer, by_masks = self.placer.place(request, answer)
            done = Answered(request, answer, time.perf_counter() - started, by_masks)
        except Exception as error:
            done = Answered.of(failed(request, error))
        with self._lock:
            del self._unanswered[request.id]
        self._deliver(done)
