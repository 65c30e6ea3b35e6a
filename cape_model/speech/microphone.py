"""A microphone of this computer, through PortAudio."""

from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import Any

from cape_model.core.errors import CapeError, first_line
from cape_model.recording.audio import Resampler, Sound
from cape_model.speech import extra

_BLOCK = 0.032  # Seconds: one step of the voice detector.


class Microphone:
    """Records from when it is made until it is closed."""

    def __init__(self, name: str, now: Callable[[], float]) -> None:
        device = find_microphone(name)
        import sounddevice

        self.name, self._rate = device["name"], round(device["default_samplerate"])
        self._resampler, self._blocks = Resampler(), SimpleQueue[tuple[float, Any]]()
        try:
            self._stream = sounddevice.InputStream(
                self._rate,
                round(_BLOCK * self._rate),
                device["index"],
                channels=1,
                callback=lambda block, *_: self._blocks.put((now() - _BLOCK, block.flatten())),
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            raise CapeError(f"microphone '{name}': {first_line(error)}") from error

    def sounds(self) -> Iterator[Sound]:
        """Yield what has come since the last call."""
        for _ in range(self._blocks.qsize()):
            time, values = self._blocks.get()
            yield Sound(time, self._resampler.of_values(values, 1, self._rate))

    def close(self) -> None:
        """Give the device back."""
        self._stream.close()


def why_no_microphone(name: str) -> str:
    """Say what keeps a microphone from being used, if anything does."""
    try:
        find_microphone(name)
    except CapeError as error:
        return str(error)
    return ""


def find_microphone(name: str) -> dict[str, Any]:
    """Describe `default`, or a device by its number or a part of its name. Raises `CapeError`."""
    extra.require()
    try:
        import sounddevice
    except OSError as error:
        raise CapeError("a microphone needs PortAudio: apt install libportaudio2") from error
    wanted = None if name == "default" else int(name) if name.isdecimal() else name
    try:
        return sounddevice.query_devices(wanted, "input")
    except (ValueError, OverflowError, sounddevice.PortAudioError) as error:
        inputs = [d for d in sounddevice.query_devices() if d["max_input_channels"]]
        listed = ", ".join(f"{d['index']} ({d['name']})" for d in inputs) or "none"
        raise CapeError(f"no one microphone is '{name}'; this computer has {listed}") from error
