"""Sound from a file, or from either fork of `audio_common_msgs`, as one channel at 16 kHz."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cape_model.core.errors import CapeError
from cape_model.recording.camera import nanoseconds

_log = logging.getLogger(__name__)

RATE = 16_000
Samples = NDArray[np.float32]
"""From -1 to 1."""

AUDIO_TYPES = (
    "audio_common_msgs/msg/AudioStamped",  # mgonzs13's fork. The others are ros-drivers'.
    "audio_common_msgs/msg/AudioDataStamped",
    "audio_common_msgs/msg/AudioData",
)
AUDIO_INFO_TOPIC, AUDIO_INFO_TYPE = "audio_info", "audio_common_msgs/msg/AudioInfo"

# For bags from before Iron, whose sqlite3 files hold no definitions.
AUDIO_DEFINITIONS = {
    AUDIO_TYPES[0]: (
        f"std_msgs/Header header\nAudio audio\n{'=' * 80}\nMSG: audio_common_msgs/Audio\n"
        f"Samples audio_data\nFormat info\n{'=' * 80}\nMSG: audio_common_msgs/Samples\n"
        "float32[] float32_data\nint32[] int32_data\nint16[] int16_data\nint8[] int8_data\n"
        f"uint8[] uint8_data\n{'=' * 80}\nMSG: audio_common_msgs/Format\n"
        "uint8 format\nint32 channels\nint32 rate\nint32 chunk"
    ),
    AUDIO_TYPES[1]: (
        f"std_msgs/Header header\nAudioData audio\n{'=' * 80}\nMSG: audio_common_msgs/AudioData\n"
        "uint8[] data"
    ),
    AUDIO_TYPES[2]: "uint8[] data",
    AUDIO_INFO_TYPE: (
        "uint8 channels\nuint32 sample_rate\nstring sample_format\nuint32 bitrate\n"
        "string coding_format"
    ),
}

_FIELDS = ("float32_data", "int32_data", "int16_data", "int8_data", "uint8_data")
_SAMPLE_FORMATS = {"S8": "i1", "U8": "u1", "S16LE": "<i2", "S32LE": "<i4", "F32LE": "<f4"}
_MP3_STARTS = (b"ID3", *(bytes([0xFF, second]) for second in b"\xe2\xe3\xf2\xf3\xfa\xfb"))
_RATES = range(4_000, 384_001)
_LATEST = 5.0  # Seconds from a stamp to its arrival that one shared clock explains. It is set.


class Sound(NamedTuple):
    """A stretch of sound, and the time of its first sample."""

    time: float
    samples: Samples


class Resampler:
    """Makes one stream into `Samples`."""

    def __init__(self) -> None:
        self._format: tuple[str, str, int] | None = None

    def of_frames(self, frames: Iterable[Any]) -> Samples:
        """Take FFmpeg's frames, whose format may change on the way."""
        import av

        parts = [np.empty(0, np.float32)]
        for frame in frames:
            if (format := (frame.format.name, frame.layout.name, frame.rate)) != self._format:
                self._format, self._resampler = format, av.AudioResampler("flt", "mono", RATE)
            parts += [part.to_ndarray()[0] for part in self._resampler.resample(frame)]
        return np.nan_to_num(np.concatenate(parts)).clip(-1, 1)

    def of_values(self, values: NDArray[Any], channels: int, rate: int) -> Samples:
        """Take integers or floats, with the channels interleaved."""
        import av

        if channels < 1 or len(values) % channels or rate not in _RATES:
            raise CapeError(
                f"{len(values)} values are no sound of {channels} channels at {rate} Hz"
            )
        mono = values.reshape(-1, channels).mean(axis=1, dtype=np.float32)
        if values.dtype.kind != "f":
            mono /= 2 ** (8 * values.itemsize - 1)
            mono -= values.dtype.kind == "u"
        if rate == RATE or not len(mono):
            return np.nan_to_num(mono).clip(-1, 1)
        frame = av.AudioFrame.from_ndarray(mono[None], "flt", "mono")
        frame.rate = rate
        return self.of_frames([frame])


class AudioReader:
    """Reads one topic's messages in order."""

    def __init__(self) -> None:
        self._resampler = Resampler()
        self._mp3: Any = None
        self._coding, self._sample_format, self._channels, self._rate = "", "S16LE", 1, RATE

    def describe(self, info: Any) -> None:
        """Take ros-drivers' `AudioInfo`, which says what its messages' bytes are."""
        if hasattr(info, "coding_format"):
            self._coding, self._sample_format = info.coding_format.lower(), info.sample_format
            self._channels, self._rate = info.channels, info.sample_rate

    def read(self, message: Any, arrival: float) -> Sound:
        """Return a message's sound on the clock of `arrival`, or raise `CapeError`."""
        audio = getattr(message, "audio", message)
        if hasattr(audio, "info"):
            values = max((np.asarray(getattr(audio.audio_data, f)) for f in _FIELDS), key=len)
            samples = self._resampler.of_values(values, audio.info.channels, audio.info.rate)
        elif hasattr(audio, "data"):
            samples = self._decoded(bytes(audio.data))
        else:
            raise CapeError("this AudioData does not say its rate; send it in an AudioStamped")
        latest = arrival - len(samples) / RATE
        stamp = nanoseconds(message.header.stamp) / 1e9 if hasattr(message, "header") else 0
        return Sound(stamp if stamp and 0 <= latest - stamp <= _LATEST else latest, samples)

    def _decoded(self, data: bytes) -> Samples:
        # audio_capture may have sent its one AudioInfo before anybody listened.
        if data and not self._coding:
            self._coding = "mp3" if data.startswith(_MP3_STARTS) else "wave"
            if self._coding == "wave":
                _log.warning("No %s yet: the sound is read as 16 kHz mono S16LE", AUDIO_INFO_TOPIC)
        if self._coding == "mp3":
            return self._resampler.of_frames(self._mp3_frames(data))
        kind = _SAMPLE_FORMATS.get(self._sample_format.upper())
        if self._coding not in ("", "wave") or kind is None:
            known = f"mp3, or wave as {', '.join(_SAMPLE_FORMATS)}"
            raise CapeError(f"the sound is {self._coding} {self._sample_format}; expected {known}")
        values = np.frombuffer(data, kind, len(data) // np.dtype(kind).itemsize)
        return self._resampler.of_values(values, self._channels, self._rate)

    def _mp3_frames(self, data: bytes) -> Iterator[Any]:
        import av

        self._mp3 = self._mp3 or av.CodecContext.create("mp3", "r")
        for packet in self._mp3.parse(data) if data else ():
            with suppress(av.FFmpegError):  # A tag, or a frame whose start was lost.
                yield from self._mp3.decode(packet)


def has_sound_track(path: Path) -> bool:
    """Say whether a file is a sound, or a video with one."""
    with _opened(path) as container:
        return bool(container.streams.audio)


def read_sound_track(path: Path) -> Iterator[Sound]:
    """Yield a file's sound, with times that count from its start as those of `Video` do."""
    import av

    with _opened(path) as container:
        stream = container.streams.best("audio")
        if stream is None or stream.codec_context is None:
            raise CapeError(f"{path}: it has no sound track in a known codec")
        resampler, start, time = Resampler(), (container.start_time or 0) / av.time_base, 0.0
        try:
            for frame in container.decode(stream):
                time = time if frame.time is None else max(time, frame.time - start)
                yield Sound(time, resampler.of_frames([frame]))
                time += frame.samples / frame.rate
        except av.FFmpegError as error:
            _log.warning("%s: its sound is damaged after %.1f s: %s", path, time, error.strerror)


def _opened(path: Path) -> Any:
    import av

    try:  # Absolute, or FFmpeg takes "12:30.wav" for a protocol.
        return av.open(str(path.absolute()), metadata_errors="ignore")
    except av.FFmpegError as error:
        raise CapeError(f"{path}: cannot be read as sound: {error.strerror}") from error
