"""Our messages as plain nested values, for rclpy and for bag files alike."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from cape_model.core.answer import Answer, Candidate, Missing, Pointed, Status
from cape_model.core.geometry import Box, Ray
from cape_model.core.keypoints import KEYPOINTS, Gesture, Line, Side
from cape_model.core.utterance import Mention, Utterance
from cape_model.recording.camera import Frame

ANSWER_TYPE = "cape_ros/msg/ReferentBox"

Fields = dict[str, Any]

_ARMS: tuple[Side | None, ...] = (None, "left", "right")
_SCORES = ("detector_score", "pointing_score", "scorer_score")
_VECTORS = ("position", "size", "position_stddev")


class Envelope(NamedTuple):
    """What an answer's messages say of its request."""

    id: int
    follows: int
    heard: float
    """When the transcript arrived."""
    utterance: Utterance | None
    frame: Frame | None
    held: tuple[float, float] | None


def time_fields(seconds: float) -> Fields:
    """A `Time`, to the microsecond, which is all that a float holds of today's date."""
    sec, microseconds = divmod(round(seconds * 1e6), 1_000_000)
    return {"sec": sec, "nanosec": microseconds * 1000}


def stamp_fields(nanoseconds: int) -> Fields:
    """A `Time`."""
    return dict(zip(("sec", "nanosec"), divmod(nanoseconds, 10**9), strict=True))


def header_fields(header: Any) -> Fields:
    """A copy of a `Header`."""
    stamp = {"sec": int(header.stamp.sec), "nanosec": int(header.stamp.nanosec)}
    return {"stamp": stamp, "frame_id": header.frame_id}


def xyz_fields(values: Sequence[float]) -> Fields:
    """A `Point` or a `Vector3`. z may be left out."""
    return dict(zip("xyz", map(float, values), strict=False))


def ray_fields(ray: Ray | None) -> Fields:
    """What a `Pointing` and a `Referent` say of their ray."""
    if ray is None:
        return {}
    origin, direction = map(xyz_fields, ray)
    return {"has_ray": True, "ray_origin": origin, "ray_direction": direction}


def pointing_fields(
    header: Fields,
    gesture: Gesture | None,
    held: tuple[float, float] | None,
    ray: Ray | None = None,
) -> Fields:
    """A `Pointing`."""
    fields: Fields = {"header": header, "is_pointing": gesture is not None}
    if gesture:
        fields |= {"confidence": gesture.confidence, "arm": _ARMS.index(gesture.arm)}
        fields["person_id"] = gesture.person_id
        fields |= {key: xyz_fields(xy or [math.nan] * 2) for key, xy in gesture.keypoints.items()}
    if held:
        fields |= {"held_from": time_fields(held[0]), "held_until": time_fields(held[1])}
    return fields | ray_fields(ray)


def answer_fields(request: Envelope, answer: Answer, latency: float) -> Fields:
    """A `ReferentBox`."""
    header = header_fields(request.frame.message.header) if request.frame else {}
    width, height = answer.image_size or (0, 0)
    extra = {
        "act": answer.act,
        "follows": request.follows,
        "question": answer.question,
        "options": len(answer.options),
        "showing": int(bool(answer.gesture and answer.gesture.is_showing)),
        **beyond_fields(answer),
    }
    if pointed := answer.pointed:
        extra |= {"point_stamp": pointed.stamp, "point": json.dumps(asdict(pointed.gesture))}
    return {
        "header": header,
        "id": request.id,
        "status": int(answer.status),
        "detail": answer.detail,
        "missing": int(answer.missing),
        "transcript": answer.sentence,
        "transcript_stamp": time_fields(request.heard),
        "image_width": width,
        "image_height": height,
        "referent": candidate_fields(answer.referent) if answer.referent else {},
        "alternatives": [candidate_fields(candidate) for candidate in answer.alternatives],
        "pointing": pointing_fields(header, answer.gesture, request.held, answer.ray),
        "detector": answer.detector,
        "ensemble": answer.ensemble,
        "latency": latency,
        "extra": extra_fields(extra),
    }


def extra_fields(values: Fields) -> list[Fields]:
    """An `extra`, without the values that are empty."""
    return [{"key": key, "value": str(value)} for key, value in values.items() if value]


def beyond_fields(answer: Answer) -> Fields:
    """What an `extra` says of a thing out of the picture."""
    return {"seen_ago": seconds_text(answer.seen_ago), "point_leaves": answer.point_leaves}


def seconds_text(seconds: float | None) -> str:
    """A duration in an `extra`."""
    return "" if seconds is None else f"{seconds:.2f}"


def candidate_fields(candidate: Candidate) -> Fields:
    scores = {name: getattr(candidate, name) for name in _SCORES}
    return {
        **{name: float(edge) for name, edge in candidate.box._asdict().items()},
        "label": candidate.label,
        "confidence": candidate.confidence,
        "line": int(candidate.line),
        **{name: math.nan if score is None else score for name, score in scores.items()},
        "outline": {"points": [xyz_fields(point) for point in candidate.outline]},
        "has_position": candidate.position is not None,
        **{name: xyz_fields(getattr(candidate, name) or ()) for name in _VECTORS},
    }


def gesture_from(message: Any, *, is_showing: bool = False) -> Gesture | None:
    """Read a `Pointing`."""
    if not message.is_pointing:
        return None
    points = {name: getattr(message, name) for name in KEYPOINTS}
    known: Fields = {name: (p.x, p.y) for name, p in points.items() if not math.isnan(p.x)}
    known |= {"person_id": message.person_id, "is_showing": is_showing}
    make: Any = Gesture if "eye" in known else Gesture.of_hand
    return make(arm=_ARMS[message.arm], confidence=message.confidence, **known)


def answer_from(message: Any) -> Answer:
    """Read a `ReferentBox`."""
    has_box = message.status in (Status.RESOLVED, Status.AMBIGUOUS)
    pointing, extra = message.pointing, {pair.key: pair.value for pair in message.extra}
    return Answer(
        status=Status(message.status),
        sentence=message.transcript,
        act=extra.get("act", "request" if has_box else "none"),
        detail=message.detail,
        referent=_candidate_from(message.referent) if has_box else None,
        alternatives=tuple(map(_candidate_from, message.alternatives)),
        missing=Missing(message.missing),
        gesture=gesture_from(pointing, is_showing="showing" in extra),
        ray=Ray(_xyz(pointing.ray_origin), _xyz(pointing.ray_direction))
        if pointing.has_ray
        else None,
        image_size=(message.image_width, message.image_height) if message.image_width else None,
        detector=message.detector,
        ensemble=message.ensemble,
        question=extra.get("question", ""),
        options=(Mention(),) * int(extra.get("options", 0)),
        seen_ago=float(extra["seen_ago"]) if "seen_ago" in extra else None,
        pointed=_pointed_from(extra),
        point_leaves=extra.get("point_leaves", ""),
    )


def _pointed_from(extra: dict[str, str]) -> Pointed | None:
    if "point" not in extra:
        return None
    fields: Any = json.loads(extra["point"])
    points = {name: tuple(fields[name]) for name in KEYPOINTS if fields[name]}
    return Pointed(int(extra["point_stamp"]), Gesture(**fields | points))


def _candidate_from(message: Any) -> Candidate:
    scores = {name: getattr(message, name) for name in _SCORES}
    known: Fields = {name: score for name, score in scores.items() if not math.isnan(score)}
    known |= {name: _xyz(getattr(message, name)) for name in _VECTORS if message.has_position}
    return Candidate(
        box=Box(message.x_min, message.y_min, message.x_max, message.y_max),
        label=message.label,
        confidence=message.confidence,
        line=Line(message.line),
        outline=tuple((point.x, point.y) for point in message.outline.points),
        **known,
    )


def _xyz(message: Any) -> tuple[float, float, float]:
    return message.x, message.y, message.z
