"""Runs events through what the pose and referent nodes run, on the recording's clock."""

import logging
import math
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

from cape_model.core.answer import Answer
from cape_model.core.errors import CapeError
from cape_model.core.keypoints import Gesture
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.frame_gate import FrameGate
from cape_model.pipeline.keyframes import Keyframe, Keyframer
from cape_model.pipeline.pipeline import Answered, Pipeline
from cape_model.pipeline.requests import Request
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import TranscriptReader
from cape_model.replay.recordings import Event
from cape_model.resolver import Resolver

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
    gate, reader, ready = FrameGate(config.pose), TranscriptReader(), deque[Answered]()
    pipeline = Pipeline(Answerer(resolver), ready.append, live=False, with_depth=with_depth)
    points: dict[float, Keyframe] = {}
    taken: deque[float] = deque(maxlen=64)
    bad_frames: list[str] = []
    skipped = 0

    def due(now: float) -> Iterator[Replayed]:
        pipeline.tick(now)
        while ready:
            done = ready.popleft()
            if (moment := done.request.moment) and moment.held:
                taken.append(moment.held[0])
            others = [k.pointing.gesture for start, k in points.items() if start not in taken]
            wait = min(now - done.request.transcript.time, config.timeline.max_wait)
            yield Replayed(done.request, done.answer, wait, done.work, tuple(filter(None, others)))

    with closing(Keyframer(config.pose)) as keyframer:
        for now, role, message in events:
            yield from due(now)
            if role == "transcript" and (transcript := reader.read(message, now)):
                pipeline.hear(transcript)
            elif role == "image" and (at := gate.admit(Frame(message), now)) is not None:
                try:
                    keyframe = keyframer.process(Frame(message), at)
                except CapeError as error:
                    skipped, bad_frames = skipped + 1, bad_frames or [str(error)]
                    continue
                pipeline.see(keyframe, now)
                if (start := keyframe.pointing.held_from) is not None:
                    points[start] = Keyframe(at, keyframe.pointing)
                points = {start: k for start, k in points.items() if at - k.time <= _NEARBY}
            elif role == "mute":
                pipeline.mute.switch(now, on=message.data)
            elif role == "depth":
                pipeline.add_depth(Frame(message), now)
            elif role == "camera_info":
                pipeline.add_camera_info(message)
            yield from due(now)
    yield from due(math.inf)
    if skipped:
        _log.warning("%d camera frames could not be decoded; the first: %s", skipped, bad_frames[0])
