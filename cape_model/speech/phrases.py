"""Cuts a stream of sound into phrases, at the pauses that Silero's voice detector finds."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from cape_model.config import SpeechConfig
from cape_model.recording.audio import RATE, Samples, Sound
from cape_model.speech import extra

_WINDOW = 512  # Samples that the detector takes at once.
_STEP = _WINDOW / RATE
_HYSTERESIS = 0.15  # Silero's own: a voice goes on until its score is this far under the threshold.
_LONGEST = 29.0  # Seconds. Whisper takes 30.
# These are set, not fitted. They count windows.
_LEAD_IN = 8  # Kept from before the voice, since the detector is late for a soft first sound.
_BREATH = 7  # A gap that may be the end. A false start at a shorter one would hold the true one up.
_END_OF_A_CUT = 9  # A gap that ends speech which ran out of a muted time. Words have shorter ones.
_LEAST_VOICE = 5  # Less is a click or a knock. A quick "no" has more.
_ONE_WORD = 25  # The most voice that is recognised from a muted time.


@dataclass(frozen=True, eq=False)
class Phrase:
    """What was said between two pauses."""

    sound: Sound
    voice: tuple[float, float]
    """When the voice began and ended."""
    is_muted: bool = False


class PhraseFinder:
    """Takes one stream of sound, and gives each phrase once its pause is long enough.

    Speech that runs into or out of a muted time is muted whole: half of "don't touch that" is a
    request. It is dropped, unless it is short enough to be a "stop".
    """

    def __init__(self, config: SpeechConfig) -> None:
        self._config, self._detector = config, _load_detector()
        self.draft: Phrase | None = None
        """The very phrase that will be given, unless the speaker goes on."""
        self._unread: Samples = np.empty(0, np.float32)
        self._windows: list[Samples] = []
        self._voiced = self._quiet = 0
        self._is_muted = False
        self._now = -np.inf

    def feed(self, sound: Sound, *, muted: bool = False) -> list[Phrase]:
        """Return the phrases that this sound completes."""
        import torch

        phrases = self.finish() if abs(sound.time - self._now) > 2 * self._config.pause else []
        start = sound.time - len(self._unread) / RATE
        samples = np.concatenate([self._unread, sound.samples])
        whole = len(samples) - len(samples) % _WINDOW
        self._unread = samples[whole:]
        for index, window in enumerate(samples[:whole].reshape(-1, _WINDOW), 1):
            self._now = start + index * _STEP
            with torch.no_grad():
                score = self._detector(torch.from_numpy(window), RATE).item()
            phrases += self._take(window, score, muted=muted)
        return phrases

    def finish(self) -> list[Phrase]:
        """End the phrase in hand, as when the sound has stopped."""
        phrase = self.draft or self._phrase()
        self._forget()
        return [phrase] if phrase else []

    def _take(self, window: Samples, score: float, *, muted: bool) -> list[Phrase]:
        threshold = self._config.voice_threshold - (0 if self._quiet else _HYSTERESIS)
        is_voice = score >= threshold
        self._quiet = 0 if is_voice else self._quiet + 1
        if muted and self.draft:  # It was over before the robot began.
            return self.finish()

        self._windows.append(window)
        if is_voice:
            self._voiced, self.draft = self._voiced + 1, None
        elif not self._voiced:
            del self._windows[:-_LEAD_IN]
        elif self._quiet == _BREATH and not (muted or self._is_muted):
            self.draft = self._phrase()
        self._is_muted |= muted and self._voiced > 0
        pause = _END_OF_A_CUT * _STEP if self._is_muted and not muted else self._config.pause
        is_over = self._voiced and self._quiet * _STEP >= pause
        return self.finish() if is_over or len(self._windows) * _STEP >= _LONGEST else []

    def _phrase(self) -> Phrase | None:
        if self._voiced < _LEAST_VOICE or (self._is_muted and self._voiced > _ONE_WORD):
            return None
        start = self._now - len(self._windows) * _STEP
        end = self._now - self._quiet * _STEP
        voice = min(start + _LEAD_IN * _STEP, end - self._voiced * _STEP), end
        return Phrase(Sound(start, np.concatenate(self._windows)), voice, self._is_muted)

    def _forget(self) -> None:
        self._windows, self._voiced, self.draft, self._is_muted = [], 0, None, False


def _load_detector() -> Any:
    """Its TorchScript form, since ONNX Runtime reports usage."""
    extra.require()
    import torch

    threads = torch.get_num_threads()
    from silero_vad import load_silero_vad

    torch.set_num_threads(threads)  # The import leaves the whole process one.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # That TorchScript is deprecated.
        return load_silero_vad()
