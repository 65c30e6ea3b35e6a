"""Keeps the robot from answering its own voice."""

from dataclasses import replace

from cape_model.config import Settings
from cape_model.core.utterance import Utterance
from cape_model.core.words import words_of
from cape_model.recording.transcripts import Transcript

MUTE_TOPIC = "mute_transcripts"
_LONGEST = 60.0  # Seconds; a speech synthesiser that dies in mid-sentence must not deafen us.
_WORD_BYTES = 12  # Four Japanese characters: that language has no spaces to count words by.


class Mute:
    """A switch with a tail, because a recogniser delivers its text after the speech."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._on = False
        self._span = (0.0, 0.0)

    def switch(self, now: float, *, on: bool) -> None:
        """Take the switch's state, which may be repeated."""
        if on or self._on:
            self._span = now, now + (_LONGEST if on else self._settings().timeline.mute_tail)
        self._on = on

    def covers(self, time: float) -> bool:
        """Say whether a transcript that arrives at this time is taken for the robot's."""
        return self._span[0] <= time < self._span[1]

    def is_on(self, time: float) -> bool:
        """Say whether the robot speaks at this time."""
        return self._on and self.covers(time)

    def marked(self, transcript: Transcript) -> Transcript:
        """Say in a transcript whether it is muted. Our own recogniser has done so already."""
        if transcript.words:
            return transcript
        return replace(transcript, is_muted=self.covers(transcript.time))


def breaks_through(said: Utterance) -> bool:
    """A bare "stop" is obeyed while the robot speaks. Its own "please wait" is not."""
    words = set(words_of(said.text))
    return said.act == "cancel" and len(words) == 1 and len(words.pop().encode()) <= _WORD_BYTES
