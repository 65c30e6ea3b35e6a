"""Between our values and ROS messages."""

import math
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point
from std_msgs.msg import Header

import cape_ros.msg as msg
from cape_model.answer import Answer, Candidate, Missing, Status
from cape_model.data.camera import Frame, is_compressed, nanoseconds
from cape_model.geometry import Box
from cape_model.gesture.keypoints import Gesture, Line, Side
from cape_model.gesture.tracker import Pointing
from cape_model.stream.keyframes import Keyframe
from cape_model.stream.requests import Request

_ARMS: tuple[Side | None, ...] = (None, "left", "right")
_KEYPOINTS = ("eye", "elbow", "wrist", "fingertip")
_SCORES = ("detector_score", "pointing_score", "scorer_score")


def to_time(seconds: float) -> Time:
    """Convert to a stamp."""
    sec, nanosec = divmod(round(seconds * 1e6) * 1000, 1_000_000_000)
    return Time(sec=sec, nanosec=nanosec)


def to_seconds(stamp: Time) -> float:
    """Convert from a stamp."""
    return nanoseconds(stamp) / 1e9


def pointing_message(
    header: Header, gesture: Gesture | None, held: tuple[float, float] | None
) -> Any:
    """Make a `Pointing`."""
    message = msg.Pointing(header=header, is_pointing=gesture is not None)
    if gesture:
        message.confidence, message.arm = gesture.confidence, _ARMS.index(gesture.arm)
        for name in _KEYPOINTS:
            x, y = getattr(gesture, name) or (math.nan, math.nan)
            setattr(message, name, Point(x=float(x), y=float(y)))
    if held:
        message.held_from, message.held_until = map(to_time, held)
    return message


def gesture_from(message: Any) -> Gesture | None:
    """Read a `Pointing`."""
    if not message.is_pointing:
        return None
    points = {name: getattr(message, name) for name in _KEYPOINTS}
    known = {name: (point.x, point.y) for name, point in points.items() if not math.isnan(point.x)}
    return Gesture(arm=_ARMS[message.arm], confidence=message.confidence, **known)


def keyframe_message(keyframe: Keyframe, header: Header) -> Any:
    """Make a `Keyframe`."""
    held_from = keyframe.pointing.held_from
    held = None if held_from is None else (held_from, keyframe.time)
    message = msg.Keyframe(
        time=to_time(keyframe.time),
        pointing=pointing_message(header, keyframe.pointing.gesture, held),
        image_width=keyframe.image_size[0],
        image_height=keyframe.image_size[1],
    )
    if keyframe.frame:
        image = keyframe.frame.message
        setattr(message, "compressed_image" if is_compressed(image) else "image", [image])
    return message


def keyframe_from(message: Any) -> Keyframe:
    """Read a `Keyframe`."""
    is_held = nanoseconds(message.pointing.held_until) > 0
    held_from = to_seconds(message.pointing.held_from) if is_held else None
    images = [*message.image, *message.compressed_image]
    return Keyframe(
        to_seconds(message.time),
        Pointing(gesture_from(message.pointing), held_from),
        Frame(images[0]) if images else None,
        (message.image_width, message.image_height),
    )


def answer_message(request: Request, answer: Answer, latency: float) -> Any:
    """Make a `ReferentBox`."""
    moment = request.moment
    header = moment.frame.message.header if moment else Header()
    width, height = answer.image_size or (0, 0)
    return msg.ReferentBox(
        header=header,
        id=request.id,
        status=int(answer.status),
        detail=answer.detail,
        missing=int(answer.missing),
        transcript=answer.sentence,
        transcript_stamp=to_time(request.transcript.time),
        image_width=width,
        image_height=height,
        referent=_candidate_message(answer.referent) if answer.referent else msg.Candidate(),
        alternatives=[_candidate_message(candidate) for candidate in answer.alternatives],
        pointing=pointing_message(header, answer.gesture, moment.held if moment else None),
        detector=answer.detector,
        ensemble=answer.ensemble,
        latency=latency,
    )


def answer_from(message: Any) -> Answer:
    """Read a `ReferentBox`."""
    has_box = message.status in (Status.RESOLVED, Status.AMBIGUOUS)
    return Answer(
        status=Status(message.status),
        sentence=message.transcript,
        detail=message.detail,
        referent=_candidate_from(message.referent) if has_box else None,
        alternatives=tuple(map(_candidate_from, message.alternatives)),
        missing=Missing(message.missing),
        gesture=gesture_from(message.pointing),
        image_size=(message.image_width, message.image_height) if message.image_width else None,
        detector=message.detector,
        ensemble=message.ensemble,
    )


def _candidate_message(candidate: Candidate) -> Any:
    scores = {name: getattr(candidate, name) for name in _SCORES}
    return msg.Candidate(
        **{name: float(edge) for name, edge in candidate.box._asdict().items()},
        label=candidate.label,
        confidence=candidate.confidence,
        line=int(candidate.line),
        **{name: math.nan if score is None else score for name, score in scores.items()},
    )


def _candidate_from(message: Any) -> Candidate:
    scores = {name: getattr(message, name) for name in _SCORES}
    return Candidate(
        box=Box(message.x_min, message.y_min, message.x_max, message.y_max),
        label=message.label,
        confidence=message.confidence,
        line=Line(message.line),
        **{name: score for name, score in scores.items() if not math.isnan(score)},
    )
