"""Reads the messages of speech recognisers, by their fields, so that none need be installed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from cape_model.core.utterance import Mention
from cape_model.recording.camera import nanoseconds

WORDS_TOPIC, WORDS_TYPE = "speech/words", "cape_ros/msg/Transcript"
"""What our own recogniser publishes."""

# For bags from before Iron, whose sqlite3 files hold no definitions.
DEFINITIONS = {
    "hri_msgs/msg/LiveSpeech": (
        "std_msgs/Header header\nstring incremental\nstring final\nfloat64 confidence\n"
        "string locale"
    ),
    "whisper_msgs/msg/Transcription": "string text\nfloat32 audio_time\nfloat32 transcription_time",
    "speech_recognition_msgs/msg/SpeechRecognitionCandidates": (
        "string[] transcript\nfloat32[] confidence"
    ),
}
TRANSCRIPT_TYPES = ("std_msgs/msg/String", *DEFINITIONS, WORDS_TYPE)

_LONGEST_UTTERANCE = 30.0
_SECONDS_A_WORD = 0.4  # 150 words a minute.


class Word(NamedTuple):
    """A word as it is written, with any space before it, and when it was said."""

    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Transcript:
    """A final transcript, with times on the clock of the keyframes."""

    text: str
    time: float
    """When it arrived."""
    speech: tuple[float, float] | None = None
    """When the speech began and ended, if the recogniser says."""
    words: tuple[Word, ...] = ()
    """From our own recogniser."""
    mentioned: tuple[float, ...] = ()
    """When each mention was said, once that is known."""
    sentence: object = field(default_factory=object, compare=False, repr=False)
    """Is the same for all pieces of one sentence."""
    is_muted: bool = False
    """It was said while the robot spoke."""

    @staticmethod
    def of_words(words: Sequence[Word], arrival: float, *, is_muted: bool = False) -> "Transcript":
        """Make the transcript of timed words."""
        text = "".join(word.text for word in words).strip()
        speech = (words[0].start, words[-1].end) if words else None
        return Transcript(text, arrival, speech, tuple(words), is_muted=is_muted)

    @property
    def seconds(self) -> float:
        """How long it took to say, or would take."""
        if self.speech:
            return self.speech[1] - self.speech[0]
        return _SECONDS_A_WORD * len(self.text.split())

    def timing(self, mentions: Sequence[Mention]) -> "Transcript":
        """Return a copy that says when these were mentioned, if its words have times."""
        if not self.words:
            return self
        ends = np.cumsum([len(word.text) for word in self.words])
        # Two characters on, so that a space or a comma more does not give the word before.
        found = np.searchsorted(ends[:-1], [m.position * ends[-1] + 2 for m in mentions])
        return replace(self, mentioned=tuple(self.words[index].start for index in found))


class TranscriptReader:
    """Reads one topic's messages in order."""

    def __init__(self) -> None:
        self._first_partial: float | None = None

    def read(self, message: Any, arrival: float) -> Transcript | None:
        """Return the transcript, or None for a partial hypothesis."""
        if isinstance(message, Transcript):  # Replay has heard it in the recording's sound.
            return message
        if hasattr(message, "word_starts"):
            return _timed_words(message, arrival)
        if hasattr(message, "incremental"):
            return self._live_speech(message, arrival)
        if hasattr(message, "audio_time"):
            end = arrival - message.transcription_time
            speech = (end - message.audio_time, end) if message.audio_time > 0 else None
            return Transcript(message.text, arrival, speech)
        if hasattr(message, "transcript"):
            return _best_candidate(message, arrival)
        return Transcript(message.data, arrival)

    def _live_speech(self, message: Any, arrival: float) -> Transcript | None:
        """The speech lasted from the first partial hypothesis to the final one's stamp."""
        stamp = nanoseconds(message.header.stamp) / 1e9
        is_stamped = stamp > 0 and 0 <= arrival - stamp <= _LONGEST_UTTERANCE
        time = stamp if is_stamped else arrival
        start = self._first_partial
        if start is not None and not 0 <= time - start <= _LONGEST_UTTERANCE:
            start = None
        if not message.final:
            self._first_partial = time if start is None and message.incremental else start
            return None
        self._first_partial = None
        if start is None and not is_stamped:
            return Transcript(message.final, arrival)
        by_length = time - _SECONDS_A_WORD * len(message.final.split())
        return Transcript(message.final, arrival, (by_length if start is None else start, time))


def _timed_words(message: Any, arrival: float) -> Transcript:
    """A stamp that cannot be on our clock, as in a bag that is played, is taken for the arrival."""
    sent = nanoseconds(message.header.stamp) / 1e9
    sent = sent if abs(arrival - sent) <= _LONGEST_UTTERANCE else arrival
    timed = zip(message.words, message.word_starts, message.word_ends, strict=False)
    words = [Word(text, sent + float(start), sent + float(end)) for text, start, end in timed]
    return replace(Transcript.of_words(words, arrival, is_muted=message.muted), text=message.text)


def _best_candidate(message: Any, arrival: float) -> Transcript:
    texts, confidences = list(message.transcript), list(message.confidence)
    if not texts:
        return Transcript("", arrival)
    best = confidences.index(max(confidences)) if len(confidences) == len(texts) else 0
    # Word times count from the start of a recording that has no stamp: they give only the length.
    words = [word for s in getattr(message, "sentences", [])[best : best + 1] for word in s.words]
    length = words[-1].end_time - words[0].start_time if words else 0
    return Transcript(texts[best], arrival, (arrival - length, arrival) if length > 0 else None)
