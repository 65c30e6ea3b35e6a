"""Hears a live stream, with the recogniser on a thread of its own."""

import time
from collections.abc import Callable
from functools import lru_cache, partial

from cape_model.config import SpeechConfig
from cape_model.core.limits import MAX_WAITING_TRANSCRIPTS
from cape_model.pipeline.worker import Worker
from cape_model.recording.audio import Sound
from cape_model.recording.transcripts import Word
from cape_model.speech.phrases import Phrase, PhraseFinder


class Listener:
    """Calls `deliver` with each phrase and its words. No method but `close` blocks.

    The recogniser starts as soon as the voice stops, and so works through the pause that tells
    whether the sentence is over.
    """

    def __init__(
        self,
        config: SpeechConfig,
        recognise: Callable[[Phrase], list[Word]],
        deliver: Callable[[Phrase, list[Word]], None],
    ) -> None:
        self._finder, self._deliver = PhraseFinder(config), deliver
        self._recognise = lru_cache(maxsize=1)(partial(self._timed, recognise))
        self.seconds = 0.0
        """What the recogniser took for the last phrase."""
        self._worker = Worker(self._send, capacity=MAX_WAITING_TRANSCRIPTS)

    @property
    def waiting(self) -> int:
        """How many phrases are yet to be recognised."""
        return self._worker.unfinished

    def feed(self, sound: Sound, *, muted: bool) -> None:
        """Take the next sound."""
        before = self._finder.draft
        for phrase in self._finder.feed(sound, muted=muted):
            self._worker.put(phrase)
        if (draft := self._finder.draft) and draft is not before:
            self._worker.when_idle(partial(self._begin, draft))

    def finish(self) -> None:
        """End the phrase in hand, because no more sound comes."""
        for phrase in self._finder.finish():
            self._worker.put(phrase)

    def close(self) -> None:
        """Stop, and drop what is not recognised yet."""
        self._worker.stop()

    def _timed(self, recognise: Callable[[Phrase], list[Word]], phrase: Phrase) -> list[Word]:
        started = time.monotonic()
        words = recognise(phrase)
        self.seconds = time.monotonic() - started
        return words

    def _begin(self, draft: Phrase) -> None:
        if draft is self._finder.draft:
            self._recognise(draft)

    def _send(self, phrase: Phrase) -> None:
        if words := self._recognise(phrase):
            self._deliver(phrase, words)
