"""Runs events through what the pose and referent nodes run, on the recording's clock."""

import logging
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

from cape_model.answer import Answer
from cape_model.data.camera import Frame
from cape_model.data.transcripts import TranscriptReader
from cape_model.errors import CapeError
from cape_model.gesture.keypoints import Gesture
from cape_model.replay.recordings import Event
from cape_model.resolver import Resolver
from cape_model.stream.answerer import Answerer
from cape_model.stream.gate import FrameGate
from cape_model.stream.keyframes import Keyframe, Keyframer
from cape_model.stream.requests import Request, RequestQueue

_log = logging.getLogger(__name__)

_NEARBY = 6.0  # Seconds before a transcript in which another point might have been the one meant.


@dataclass(frozen=True)
class Replayed:
    """One transcript's answer."""

    request: Request
    answer: Answer
    wait: float
    """Seconds of the recording for which the transcript waited for its moment."""
    work: float
    """Seconds that the models took on this machine."""
    other_points: tuple[Gesture, ...] = ()
    """Points shortly before the transcript that no sentence took."""


def replay(events: Iterable[Event], resolver: Resolver, *, with_depth: bool) -> Iterator[Replayed]:
    """Yield each answer as soon as it is due."""
    config = resolver.config
    gate, reader, answerer = FrameGate(config.pose), TranscriptReader(), Answerer(resolver)
    queue = RequestQueue(config.timeline, live=False, with_depth=with_depth)
    points: dict[float, Keyframe] = {}
    taken: deque[float] = deque(maxlen=64)
    bad_frames: list[str] = []
    skipped = 0

    def answered(request: Request, now: float) -> Replayed:
        started = time.perf_counter()
        request, answer = answerer.answer(request)
        if request.moment and request.moment.held:
            taken.append(request.moment.held[0])
        others = [k.pointing.gesture for start, k in points.items() if start not in taken]
        wait = min(now - request.transcript.time, config.timeline.max_wait)
        work = time.perf_counter() - started
        return Replayed(request, answer, wait, work, tuple(filter(None, others)))

    with closing(Keyframer(config.pose)) as keyframer:
        for now, role, message in events:
            yield from (answered(request, now) for request in queue.due(now))
            if role == "transcript":
                transcript = reader.read(message, now)
                if transcript and (refused := queue.submit(queue.hear(transcript))):
                    yield answered(refused, now)
            elif role == "image" and (at := gate.admit(Frame(message), now)) is not None:
                try:
                    keyframe = keyframer.process(Frame(message), at)
                except CapeError as error:
                    skipped, bad_frames = skipped + 1, bad_frames or [str(error)]
                    continue
                queue.timeline.add(keyframe)
                if (start := keyframe.pointing.held_from) is not None:
                    points[start] = Keyframe(at, keyframe.pointing)
                points = {start: k for start, k in points.items() if at - k.time <= _NEARBY}
            elif role == "mute":
                queue.mute.switch(now, on=message.data)
            elif role == "depth" and queue.depth:
                queue.depth.add(Frame(message), now)
            elif role == "camera_info" and queue.depth:
                queue.depth.add_camera_info(message)
            yield from (answered(request, now) for request in queue.due(now))
    yield from (answered(request, math.inf) for request in queue.due(math.inf))
    if skipped:
        _log.warning("%d camera frames could not be decoded; the first: %s", skipped, bad_frames[0])
