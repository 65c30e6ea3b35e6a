"""The result of one sentence."""

import enum
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from cape_model.core.belief import Belief
from cape_model.core.geometry import Box, Point, Ray, Size, Triple
from cape_model.core.keypoints import Gesture, Line
from cape_model.core.reasons import Cause, Reason
from cape_model.core.utterance import Act, Mention

if TYPE_CHECKING:
    from cape_model.core.referent import Referent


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
    options: tuple[Mention, ...] = field(default=(), repr=False)
    """What the question calls the referent and the first alternatives, one each."""
    referents: tuple["Referent", ...] = ()
    """Every thing and place that the sentence refers to."""
    considered: tuple[Box, ...] = field(default=(), repr=False)
    """Every box that the detector proposed."""
    belief: Belief | None = field(default=None, repr=False, compare=False)
    """What the answer was drawn from. An answer that is read from a message has none."""

    @property
    def is_unclear(self) -> bool:
        """Whether the sentence may or may not be a request."""
        return Cause.UNCLEAR_ACT.of() in self.reasons

    @property
    def awaits_consent(self) -> bool:
        """Whether its question is "Shall I remember it?"."""
        return any(reason.cause == Cause.AWAITS_CONSENT for reason in self.reasons)

    @property
    def depth_lack(self) -> str:
        """Why it has no position, although there was to be depth."""
        return next((str(r) for r in self.reasons if r.cause == Cause.NO_POSITION), "")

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
            "referents": [referent.to_json() for referent in self.referents],
            "detail": self.detail,
            "missing": [str(flag.name).lower() for flag in Missing if flag & self.missing],
            "image_size": self.image_size and list(self.image_size),
            "detector": self.detector,
            "ensemble": self.ensemble,
        }


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4)
