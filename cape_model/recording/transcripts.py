"""Reads the messages of speech recognisers, by their fields, so that none need be installed."""

from dataclasses import dataclass
from typing import Any

from cape_model.recording.camera import nanoseconds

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
TRANSCRIPT_TYPES = ("std_msgs/msg/String", *DEFINITIONS)

_LONGEST_UTTERANCE = 30.0
_SECONDS_A_WORD = 0.4


@dataclass(frozen=True)
class Transcript:
    """A final transcript, with times on the clock of the keyframes."""

    text: str
    time: float
    """When it arrived."""
    speech: tuple[float, float] | None = None
    """When the speech began and ended, if the recogniser says."""


class TranscriptReader:
    """Reads one topic's messages in order."""

    def __init__(self) -> None:
        self._first_partial: float | None = None

    def read(self, message: Any, arrival: float) -> Transcript | None:
        """Return the transcript, or None for a partial hypothesis."""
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


def _best_candidate(message: Any, arrival: float) -> Transcript:
    texts, confidences = list(message.transcript), list(message.confidence)
    if not texts:
        return Transcript("", arrival)
    best = confidences.index(max(confidences)) if len(confidences) == len(texts) else 0
    # Word times count from the start of a recording that has no stamp: they give only the length.
    words = [word for s in getattr(message, "sentences", [])[best : best + 1] for word in s.words]
    length = words[-1].end_time - words[0].start_time if words else 0
    return Transcript(texts[best], arrival, (arrival - length, arrival) if length > 0 else None)
