"""Each thing or place that a sentence refers to, and where it is for the robot."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from cape_model.core.geometry import Ray, Triple
from cape_model.core.utterance import Kind, Role

if TYPE_CHECKING:
    from cape_model.core.answer import Candidate, Status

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

    status: "Status"
    role: Role | Literal["mentioned"] = "target"
    """`mentioned` in a sentence that asks for nothing."""
    kind: Kind = "object"
    mention: int = 0
    """Its mention's index in the utterance. The members of a set share one."""
    words: str = ""
    """What the speaker called it."""
    detail: str = ""
    confidence: float = 0.0
    candidate: "Candidate | None" = None
    """Its box, as `/referent_box` would give it. A place has none."""
    alternatives: tuple["Candidate", ...] = field(default=(), repr=False)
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
            "position": self.position and _rounded(self.position),
            "position_stddev": self.position and _rounded(self.position_stddev),
            "cuboid": cuboid and {name: _rounded(values) for name, values in cuboid.items()},
            "from_mask": self.from_mask,
            "ray": ray and {name: _rounded(values) for name, values in ray.items()},
            "detail": self.detail,
        }


def _rounded(values: tuple[float, ...]) -> list[float]:
    return [round(value, 4) for value in values]
