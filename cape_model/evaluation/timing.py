"""When a sentence came, and which points were around it. Times are seconds from the start."""

from dataclasses import dataclass

Span = tuple[float, float]


@dataclass(frozen=True)
class Timing:
    """What the report needs to show a sentence's moment."""

    heard: float
    frame: float | None = None
    """Of the frame that was answered from."""
    held: Span | None = None
    """The point in that frame."""
    points: tuple[Span, ...] = ()
    """Every point that was seen since the sentence before, or shortly before this one."""
