"""Bag labels: when each sentence came, and which box it meant."""

from collections.abc import Iterator, Sequence
from types import SimpleNamespace

from pydantic import NonNegativeFloat

from cape_model.core.words import words_of
from cape_model.datasets.manifest import Labelled
from cape_model.replay.recordings import Event

MAX_GAP = 1.0
"""Seconds by which a label's time may differ from its transcript's."""


class Label(Labelled):
    """One line of a labels file."""

    time: NonNegativeFloat
    """Seconds from the recording's start to the transcript."""
    sentence: str
    position: tuple[float, float, float] | None = None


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


def as_transcripts(labels: Sequence[Label], start: float) -> Iterator[Event]:
    """Let the labels stand in for a recogniser."""
    for label in sorted(labels, key=lambda label: label.time):
        yield Event(start + label.time, "transcript", SimpleNamespace(data=label.sentence))
