"""The result of one sentence."""

import enum
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from cape_model.core.belief import Belief
from cape_model.core.geometry import Box, Point, Ray, Size, Triple
from cape_model.core.keypoints import Gesture, Line
from cape_model.core.reasons import Cause, Reason, in_words
from cape_model.core.utterance import Act, Kind, Mention, Role


class Status(enum.IntEnum):
    """How a sentence came out. The values are those of `cape_ros/ReferentBox`."""

    NOT_FOUND = 0
    RESOLVED = 1
    AMBIGUOUS = 2
    NO_IMAGE = 3
    REJECTED = 4
    ERROR = 5


class Missing(enum.IntFlag):
    """What an answer was made without. The values are those of `cape_ros/ReferentBox`."""

    NOTHING = 0
    POINTING = 1
    WORDS = 2
    SCORER = 4
    DEPTH = 8


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A box that may be the referent. A score that played no part is None."""

    box: Box
    label: str
    confidence: float
    line: Line = Line.NONE
    detector_score: float | None = None
    pointing_score: float | None = None
    scorer_score: float | None = None
    position: Triple | None = None
    """Metres in the camera's optical frame, as are the next two. None without depth."""
    size: Triple | None = None
    position_stddev: Triple | None = None
    outline: tuple[Point, ...] = ()
    """Pixels. Empty unless `space.outline` is set."""

    def to_json(self) -> dict[str, Any]:
        """Return plain values for `json.dumps`."""
        return {
            "box": [round(edge, 1) for edge in self.box],
            "label": self.label,
            "confidence": round(self.confidence, 4),
            "position": self.position and [round(axis, 3) for axis in self.position],
            "size": self.size and [round(axis, 3) for axis in self.size],
            "outline": [[round(x, 1), round(y, 1)] for x, y in self.outline],
            "line": str(self.line.name).lower(),
            "detector_score": _rounded(self.detector_score),
            "pointing_score": _rounded(self.pointing_score),
            "scorer_score": _rounded(self.scorer_score),
        }


Quaternion = tuple[float, float, float, float]
"""x, y, z, w."""


@dataclass(frozen=True)
class Cuboid:
    """An oriented box, in metres."""

    centre: Triple
    size: Triple
    orientation: Quaternion = (0.0, 0.0, 0.0, 1.0)
    size_stddev: Triple = (0.0, 0.0, 0.0)


@dataclass(frozen=True, kw_only=True)
class Referent:
    """One member of what a mention refers to. All that is in metres is in `frame`."""

    status: Status
    role: Role | Literal["mentioned"] = "target"
    """`mentioned` in a sentence that asks for nothing."""
    kind: Kind = "object"
    mention: int = 0
    """Its mention's index in the utterance. The members of a set share one."""
    words: str = ""
    """What the speaker called it."""
    reasons: tuple[Reason, ...] = ()
    """Why it is unsure, and what it was made without."""
    confidence: float = 0.0
    candidate: Candidate | None = None
    """Its box, as `/referent_box` would give it. A place has none."""
    alternatives: tuple[Candidate, ...] = field(default=(), repr=False)
    stamp: int = 0
    """Of the image that it was seen in, in nanoseconds."""
    camera_frame: str = ""
    frame: str = ""
    position: Triple | None = None
    covariance: tuple[float, ...] = field(default=(0.0,) * 9, repr=False)
    """Of the position: 3 by 3, row by row."""
    cuboid: Cuboid | None = None
    from_mask: bool = False
    """The position and the cuboid come from the object's own pixels, and not from its box."""
    ray: Ray | None = None
    track_id: int = 0
    seen_ago: float | None = None
    """Seconds since its image, if that is not the sentence's own."""

    @property
    def detail(self) -> str:
        """The reasons in words."""
        return in_words(self.reasons)

    def noting(self, *reasons: Reason) -> "Referent":
        """Return a copy with more reasons."""
        return replace(self, reasons=(*self.reasons, *reasons))

    @property
    def position_stddev(self) -> Triple:
        """Along the frame's axes."""
        x, y, z = (max(variance, 0.0) ** 0.5 for variance in self.covariance[::4])
        return x, y, z

    def to_json(self) -> dict[str, Any]:
        """Return plain values for `json.dumps`."""
        cuboid, ray = self.cuboid and vars(self.cuboid), self.ray and self.ray._asdict()
        return {
            "role": self.role,
            "kind": self.kind,
            "mention": self.mention,
            "status": self.status.name.lower(),
            "box": self.candidate and [round(edge, 1) for edge in self.candidate.box],
            "label": self.candidate and self.candidate.label,
            "confidence": round(self.confidence, 4),
            "frame": self.frame,
            "position": self.position and _each_rounded(self.position),
            "position_stddev": self.position and _each_rounded(self.position_stddev),
            "cuboid": cuboid and {name: _each_rounded(values) for name, values in cuboid.items()},
            "from_mask": self.from_mask,
            "seen_ago": _rounded(self.seen_ago),
            "ray": ray and {name: _each_rounded(values) for name, values in ray.items()},
            "detail": self.detail,
        }


class Pointed(NamedTuple):
    """A gesture, and the stamp in nanoseconds of the camera's frame whose pixels it is in."""

    stamp: int
    gesture: Gesture


@dataclass(frozen=True, kw_only=True)
class Answer:
    """The referent of a sentence, or the reason why there is none.

    `referent` is set exactly when the status is `RESOLVED` or `AMBIGUOUS`.
    """

    status: Status
    sentence: str
    act: Act = "none"
    """What the sentence does. Only a request, or a reply to one, has a `referent`."""
    detail: str = ""
    reasons: tuple[Reason, ...] = field(default=(), repr=False)
    """What `detail` says, for programs. An answer that is read from a message has none."""
    referent: Candidate | None = None
    alternatives: tuple[Candidate, ...] = ()
    missing: Missing = Missing.NOTHING
    gesture: Gesture | None = None
    ray: Ray | None = None
    image_size: Size | None = None
    detector: str = ""
    ensemble: str = ""
    question: str = ""
    """What the robot might ask: which thing is meant, or whether to get or remember it."""
    statement: str = ""
    """What the robot might say if it asks nothing. Empty for talk that was not meant for it."""
    options: tuple[Mention, ...] = field(default=(), repr=False)
    """What the question calls the referent and the first alternatives, one each."""
    referents: tuple[Referent, ...] = ()
    """Every thing and place that the sentence refers to."""
    seen_ago: float | None = None
    """Seconds since the view that the box lies in, if that is not the sentence's own frame."""
    pointed: Pointed | None = None
    """The point in its own frame, if the box lies in another."""
    point_leaves: str = ""
    """`left`, `right`, `top` or `bottom`, if what is meant may lie beyond that edge."""
    considered: tuple[Box, ...] = field(default=(), repr=False)
    """Every box that the detector proposed."""
    belief: Belief | None = field(default=None, repr=False, compare=False)
    """What the answer was drawn from. An answer that is read from a message has none."""

    def reason(self, cause: Cause) -> Reason | None:
        """Return its first reason of that cause."""
        return next((reason for reason in self.reasons if reason.cause == cause), None)

    def noting(self, *reasons: Reason) -> "Answer":
        """Return a copy with more reasons. Its status stays."""
        joined = (*self.reasons, *reasons)
        return replace(self, reasons=joined, detail=in_words(joined)) if reasons else self

    @property
    def is_unclear(self) -> bool:
        """Whether the sentence may or may not be a request."""
        return self.reason(Cause.UNCLEAR_ACT) is not None

    @property
    def awaits_consent(self) -> bool:
        """Whether its question is "Shall I remember it?"."""
        return self.reason(Cause.AWAITS_CONSENT) is not None

    @property
    def depth_lack(self) -> str:
        """Why it has no position, although there was to be depth."""
        return str(self.reason(Cause.NO_POSITION) or "")

    @property
    def found(self) -> Candidate | None:
        """The box of the sentence's thing, whether that was asked for or only mentioned."""
        return self.of_its_thing().referent

    def of_its_thing(self) -> "Answer":
        """Return the answer as if a mentioned thing had been asked for, to draw or score that."""
        things = [r for r in self.referents if r.role == "mentioned" and r.kind == "object"]
        if not things:
            return self
        thing = things[0]
        return replace(
            self, status=thing.status, referent=thing.candidate, alternatives=thing.alternatives
        )

    def to_json(self) -> dict[str, Any]:
        """Return plain values for `json.dumps`, as `cape resolve --json` prints them."""
        nothing = {"box": None, "label": None, "confidence": 0.0, "position": None}
        return {
            "status": self.status.name.lower(),
            "sentence": self.sentence,
            "act": self.act,
            **(self.referent.to_json() if self.referent else nothing),
            "pointing": self.gesture.to_json() if self.gesture else None,
            "ray": self.ray
            and {k: [round(a, 3) for a in v] for k, v in self.ray._asdict().items()},
            "alternatives": [candidate.to_json() for candidate in self.alternatives],
            "question": self.question or None,
            "speech": self.question or self.statement or None,
            "seen_ago": _rounded(self.seen_ago),
            "point_leaves": self.point_leaves or None,
            "referents": [referent.to_json() for referent in self.referents],
            "detail": self.detail,
            "missing": [str(flag.name).lower() for flag in Missing if flag & self.missing],
            "image_size": self.image_size and list(self.image_size),
            "detector": self.detector,
            "ensemble": self.ensemble,
        }


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4)


def _each_rounded(values: tuple[float, ...]) -> list[float]:
    return [round(value, 4) for value in values]
