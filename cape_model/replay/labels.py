"""Bag labels: when each sentence came, and which box it meant."""

import logging
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from pydantic import Field, NonNegativeFloat, model_validator

from cape_model.core.words import words_of
from cape_model.datasets.manifest import Labelled
from cape_model.recording.bag import Bag
from cape_model.replay.recordings import Event

_log = logging.getLogger(__name__)

_LAST_WORDS = 60.0  # Seconds after the last frame in which a label still belongs to the recording.
MAX_GAP = 1.0
"""Seconds by which a label's time may differ from its transcript's."""


class Label(Labelled):
    """One line of a labels file."""

    time: float = Field(ge=0, lt=2**31)
    """Seconds from the recording's start to the transcript."""
    sentence: str
    position: tuple[float, float, float] | None = None
    """In the camera's frame, or in `target_frame` if there is no box."""
    held: tuple[NonNegativeFloat, NonNegativeFloat] | None = None
    """From when to when the point that was meant is held, in seconds from the start."""

    @model_validator(mode="before")
    @classmethod
    def _by_position_alone(cls, row: Any) -> Any:
        return {"box": None, **row} if isinstance(row, dict) and row.get("position") else row

    def shifted(self, seconds: float) -> "Label":
        """Return the label with its times moved."""
        held = self.held and (self.held[0] + seconds, self.held[1] + seconds)
        return self.model_copy(update={"time": self.time + seconds, "held": held})


def match_labels(labels: Sequence[Label], heard: Sequence[tuple[float, str]]) -> dict[int, Label]:
    """Pair labels one to one with transcripts (time, text): same words first, then nearest."""
    pairs = sorted(
        (words_of(text) != words_of(label.sentence), abs(time - label.time), index, number)
        for index, (time, text) in enumerate(heard)
        for number, label in enumerate(labels)
        if abs(time - label.time) <= MAX_GAP
    )
    matched: dict[int, int] = {}
    for _, _, index, number in pairs:
        if index not in matched and number not in matched.values():
            matched[index] = number
    return {index: labels[number] for index, number in matched.items()}


def fit_to_transcripts(
    labels: Sequence[Label], bag: Bag, heard: Sequence[tuple[float, str]]
) -> list[Label]:
    """Count the labels from the bag's start, if they fit its transcripts only from another time."""

    def agreeing(tried: Sequence[Label]) -> int:
        pairs = match_labels(tried, heard).items()
        return sum(words_of(label.sentence) == words_of(heard[n][1]) for n, label in pairs)

    return _best_shift(labels, bag, agreeing)


def fit_to_frames(labels: Sequence[Label], bag: Bag, camera: str) -> list[Label]:
    """The same for a bag with no transcripts, by the time in which its camera runs."""
    first, last = (time - bag.start for time in (bag.first_time(camera), bag.clock.end))

    def all_inside(tried: Sequence[Label]) -> int:
        span = first / 1e9 - MAX_GAP, last / 1e9 + _LAST_WORDS
        return bag.clock.restarts or all(span[0] <= label.time <= span[1] for label in tried)

    return _best_shift(labels, bag, all_inside)


def _best_shift(
    labels: Sequence[Label], bag: Bag, score: Callable[[Sequence[Label]], int]
) -> list[Label]:
    """Where a bag's clock is odd, tools disagree about its start, and so do people's labels."""
    origins = {
        "the bag's start": bag.start,
        "when the bag's clock was set": bag.clock.main_start,
        "the bag's earliest message": bag.clock.first,
        "the zero of the bag's clock": 0,
    }
    if cameras := bag.image_topics(depth=False):
        origins["the first frame"] = min(map(bag.first_time, cameras))

    def counted_from(name: str) -> list[Label]:
        return [label.shifted((origins[name] - bag.start) / 1e9) for label in labels]

    best = max(origins, key=lambda name: score(counted_from(name)))
    if origins[best] != bag.start:
        _log.warning("The labels' times fit only when counted from %s, and are read so", best)
    return counted_from(best)


def as_transcripts(labels: Sequence[Label], start: float) -> Iterator[Event]:
    """Let the labels stand in for a recogniser."""
    for label in sorted(labels, key=lambda label: label.time):
        yield Event(start + label.time, "transcript", SimpleNamespace(data=label.sentence))
