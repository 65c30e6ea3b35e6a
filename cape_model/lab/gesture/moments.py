"""Measures which moment a sentence gets, by its time alone: no detector runs."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cape_model.config import Config
from cape_model.core.images import Pixels, size_of
from cape_model.gesture.tracker import Pointing
from cape_model.lab.gesture.people import RISE, VideoPoint, video_frames
from cape_model.lab.gesture.who_points import Tally
from cape_model.moments.frame_gate import FrameGate
from cape_model.moments.keyframes import Keyframe, Keyframer
from cape_model.moments.points import Moment
from cape_model.moments.recent import RecentPast
from cape_model.pipeline.requests import Request, RequestQueue
from cape_model.recording.bag import Bag
from cape_model.recording.camera import Frame, UnstampedImage
from cape_model.recording.transcripts import Transcript
from cape_model.recording.transforms import TransformTree

DELAYS = {"early": -0.3, "1_s_late": 1.0, "2_s_late": 2.0}
"""Seconds from the end of a point to its text."""

_STILL = 10  # Frames for which a video's last one stays up.


def score_video(
    path: Path, points: Sequence[VideoPoint], keyframer: Keyframer, tallies: dict[str, Tally]
) -> None:
    """Count the sentences whose likeliest frame lies in the point that was meant."""
    keyframes = [keyframer.process(frame_of(pixels), time) for time, pixels in _lingering(path)]
    for keyframe in keyframes:
        case, is_out = f"{path.stem} {keyframe.time:.1f} s", bool(keyframe.pointing.gesture)
        if keyframe.time < points[0].point_start - RISE:
            resting = tallies.setdefault("resting_frames", Tally())
            resting.add(case, happened=is_out, is_wanted=False)
        is_sent = bool(keyframe.frame)
        tallies.setdefault("images_sent", Tally()).add(case, happened=is_sent, is_wanted=is_sent)
    last = keyframes[-_STILL - 1].time
    for name, delay in DELAYS.items():
        requests = _requests(keyframes, [point.point_end + delay for point in points])
        for point, request in zip(points, requests, strict=True):
            end = math.inf if point.point_end > last - 0.2 else point.point_end
            fits = [point.point_start <= c.time <= end for c in request.candidates]
            is_first = [c is request.moment for c in request.candidates]
            case = f"{path.stem} {point.point_start:g} s"
            right = any(fit and first for fit, first in zip(fits, is_first, strict=True))
            tallies.setdefault(f"moment_{name}", Tally()).add(case, happened=right)
            tallies.setdefault(f"candidate_{name}", Tally()).add(case, happened=any(fits))
            if meant := [c for c, fit in zip(request.candidates, fits, strict=True) if fit]:
                meant[0].use()  # Each sentence is scored as if those before it had come out right.
            elif request.candidates:
                max(request.candidates, key=lambda candidate: candidate.prior).use()


def score_bag(path: Path, keyframer: Keyframer) -> Tally:
    """Count a bag's transcripts that get a point which is sure by its looks."""
    bag, gate, tally = Bag(path), FrameGate(keyframer.settings), Tally()
    keyframes = []
    for record in bag.records([bag.camera_topic(None)]):
        frame = Frame(record.message())
        if (time := gate.admit(frame, record.time / 1e9)) is not None:
            keyframes.append(keyframer.process(frame, time))
    times = [record.time / 1e9 for record in bag.records([bag.transcript_topic(None) or ""])]

    def is_sure(moment: Moment) -> bool:
        return Pointing(moment.gesture).is_a_point(keyframer.settings().pose)

    for time, request in zip(times, _requests(keyframes, times), strict=True):
        tally.add(f"{time - bag.start / 1e9:.0f} s", happened=any(map(is_sure, request.candidates)))
        for candidate in request.candidates:
            candidate.use()
    return tally


def _requests(keyframes: Iterable[Keyframe], times: Sequence[float]) -> Iterator[Request]:
    past = RecentPast(Config, TransformTree(), with_depth=False)
    queue = RequestQueue(Config, past, live=False)
    events = [*((k.time, k) for k in keyframes), *((time, None) for time in times)]
    for now, keyframe in sorted(events, key=lambda event: event[0]):
        yield from queue.due(now)
        if keyframe:
            past.timeline.add(keyframe)
        else:
            queue.submit(Request(0, Transcript("that one", now)))
        yield from queue.due(now)
    yield from queue.due(math.inf)


def _lingering(path: Path) -> Iterator[tuple[float, Pixels]]:
    for time, pixels in video_frames(path):
        yield time, pixels
    yield from ((time + (n + 1) / 10, pixels) for n in range(_STILL))


def frame_of(pixels: Pixels) -> Frame:
    """Wrap pixels as the frame of a camera that does not stamp them."""
    return Frame(UnstampedImage(size_of(pixels), lambda: pixels))
