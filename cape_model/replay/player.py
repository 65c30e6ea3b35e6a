"""Runs events through what the pose and referent nodes run, on the recording's clock."""

import logging
import math
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from cape_model.config import Config
from cape_model.core.answer import Answer
from cape_model.core.errors import CapeError
from cape_model.core.keypoints import Gesture
from cape_model.evaluation.cases import Span, Timing
from cape_model.moments.depth_stream import DepthStream
from cape_model.moments.frame_gate import FrameGate
from cape_model.moments.keyframes import Keyframer
from cape_model.moments.poses import CameraPoses
from cape_model.moments.upright import Uprighter
from cape_model.moments.views import View
from cape_model.pipeline.answered import Answered
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.pipeline import Pipeline
from cape_model.pipeline.requests import Request
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import TranscriptReader
from cape_model.recording.transforms import TransformTree
from cape_model.replay.point_log import PointLog
from cape_model.replay.recordings import Event
from cape_model.resolver import Resolver

_log = logging.getLogger(__name__)

_EVENTS_AHEAD = 96


@dataclass(frozen=True)
class Replayed:
    """One transcript's answer."""

    request: Request
    answer: Answer
    wait: float
    """Seconds of the recording for which the transcript waited: for its moment, or the camera."""
    work: float
    """Seconds that the models took on this machine."""
    other_points: tuple[Gesture, ...] = ()
    """Points shortly before the transcript that it might have meant."""
    frame_time: float | None = None
    held: Span | None = None
    points: tuple[Span, ...] = ()
    """All that were seen lately."""

    def timing(self, start: float) -> Timing:
        """Return its times, counted from the recording's start."""

        def span(times: Span) -> Span:
            return round(times[0] - start, 3), round(times[1] - start, 3)

        frame = None if self.frame_time is None else round(self.frame_time - start, 3)
        heard, points = self.request.transcript.time - start, tuple(map(span, self.points))
        return Timing(heard, frame, self.held and span(self.held), points)


def replay(
    events: Iterable[Event], resolver: Resolver, *, with_depth: bool, look_around: bool = False
) -> Iterator[Replayed]:
    """Yield each answer as soon as it is due. With `look_around`, one may wait for the camera."""
    config = resolver.config
    reader, ready = TranscriptReader(), deque[Answered]()
    transforms = TransformTree()
    pipeline = Pipeline(
        Answerer(resolver), ready.append, live=False, with_depth=with_depth, transforms=transforms
    )
    pipeline.searches.head = lambda _: look_around
    points = PointLog(pipeline.settings)

    def due(now: float) -> Iterator[Replayed]:
        pipeline.tick(now)
        while ready:
            done = ready.popleft()
            request, moment = done.request, done.request.moment
            wait = min(now - request.transcript.time, config.timeline.max_wait)
            wait = max(wait, request.searched)
            others, seen = points.around(request)
            moment = (isinstance(moment, View) and moment.origin) or moment
            at, held = (moment.time, moment.held) if moment else (None, None)
            answer = (
                done.by_masks()[0] if done.by_masks and config.space.always_mask else done.answer
            )
            yield Replayed(request, answer, wait, request.work, others, at, held, seen)

    with closing(_ahead(analysed(events, config))) as keyframed:
        for now, role, message in keyframed:
            yield from due(now)
            if role == "transcript" and (transcript := reader.read(message, now)):
                pipeline.hear(transcript)
            elif role == "image" and message:
                pipeline.see(message, now)
                points.add(message.turned(0))
            elif role == "mute":
                pipeline.mute.switch(now, on=message.data)
            else:
                take_for_positions(Event(now, role, message), pipeline.past.depth, transforms)
            yield from due(now)
    yield from due(math.inf)


def take_for_positions(event: Event, depth: DepthStream | None, transforms: TransformTree) -> None:
    """Pass on an event if it is depth, a calibration or TF."""
    if event.role in ("tf", "tf_static"):
        transforms.add(event.message, is_static=event.role == "tf_static")
    elif depth and event.role == "depth":
        depth.add(Frame(event.message), event.time)
    elif depth and event.role == "camera_info":
        depth.add_camera_info(event.message)
    elif depth and event.role == "depth_info":
        depth.add_depth_info(event.message)


def analysed(events: Iterable[Event], config: Config) -> Generator[Event, None, None]:
    """Put each image's keyframe in its place, or None if the pose node would pass it over."""

    def settings() -> Config:
        return config

    gate, faults, transforms = FrameGate(settings), [], TransformTree()
    uprighter = Uprighter(settings, CameraPoses(settings, transforms))
    with closing(Keyframer(settings, uprighter=uprighter)) as keyframer:
        for event in events:
            take_for_positions(event, None, transforms)
            if event.role == "image":
                frame, keyframe = Frame(event.message), None
                if (time := gate.admit(frame, event.time)) is not None:
                    try:
                        keyframe = keyframer.process(frame, time)
                    except CapeError as error:
                        faults.append(str(error))
                event = event._replace(message=keyframe)
            yield event
    if faults:
        _log.warning("%d camera frames could not be decoded; the first: %s", len(faults), faults[0])


def _ahead(events: Generator[Event, None, None]) -> Generator[Event, None, None]:
    """Read on another thread, so that the pose model goes on while the detectors answer."""
    reader = ThreadPoolExecutor(1)
    coming = deque(reader.submit(next, events, None) for _ in range(_EVENTS_AHEAD))
    try:
        while (event := coming.popleft().result()) is not None:
            coming.append(reader.submit(next, events, None))
            yield event
    finally:
        for future in coming:
            future.cancel()
        reader.submit(events.close)  # SQLite lets only the thread that opened a bag close it.
        reader.shutdown()
