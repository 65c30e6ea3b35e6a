from types import SimpleNamespace as Message

import pytest

from cape_model.recording.transcripts import Transcript, TranscriptReader
from tests.builders import header


def live(stamp, incremental="", final=""):
    return Message(header=header(stamp), incremental=incremental, final=final)


WORDS = [Message(start_time=0.5, end_time=1), Message(start_time=1, end_time=2)]


@pytest.mark.parametrize(
    ("message", "text", "speech"),
    [
        (Message(data="that cup"), "that cup", None),
        (Message(text="That cup.", audio_time=2, transcription_time=1), "That cup.", (97, 99)),
        (Message(text="That cup.", audio_time=0, transcription_time=0), "That cup.", None),
        (Message(transcript=[], confidence=[]), "", None),
        (Message(transcript=["that cap", "that cup"], confidence=[0.2, 0.7]), "that cup", None),
        (
            Message(transcript=["a"], confidence=[], sentences=[Message(words=WORDS)]),
            "a",
            (98.5, 100),
        ),
        (live(99, final="that cup"), "that cup", (98.2, 99)),
        (live(0, final="that cup"), "that cup", None),
        (live(5000, final="that cup"), "that cup", None),
    ],
)
def test_each_recogniser(message, text, speech):
    assert TranscriptReader().read(message, 100) == Transcript(text, 100, speech)


def test_partial_hypotheses_only_mark_the_start():
    reader = TranscriptReader()
    assert [reader.read(live(at, incremental="that"), at) for at in (95, 96)] == [None, None]
    assert reader.read(live(97, final="that cup"), 100).speech == (95, 97)
    assert reader.read(live(101, final="it"), 101).speech == (100.6, 101)
