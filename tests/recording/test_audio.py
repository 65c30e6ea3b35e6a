from types import SimpleNamespace as Message

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import CapeError
from cape_model.recording.audio import RATE, AudioReader, read_sound_track
from tests.builders import header
from tests.voices import mp3_frames, pcm, write_wav


def tone(rate=RATE):
    """One second at 440 Hz."""
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)).astype(np.float32)


def assert_is_the_tone(sounds):
    samples = np.concatenate([sound.samples for sound in sounds])
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx(RATE, rel=0.1)
    peak = np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
    assert (peak, samples.std()) == (pytest.approx(440, abs=2), pytest.approx(0.35, abs=0.04))
    assert abs(samples.mean()) < 0.01


def stamped(values, channels=1, rate=RATE, stamp=0):
    data = {f"{kind}_data": [] for kind in ("float32", "int32", "int16", "int8", "uint8")}
    audio = Message(
        audio_data=Message(**data | {f"{values.dtype}_data": values}),
        info=Message(channels=channels, rate=rate),
    )
    return Message(header=header(stamp), audio=audio)


def info(coding, sample_format="S16LE", channels=1, rate=RATE):
    return Message(
        coding_format=coding, sample_format=sample_format, channels=channels, sample_rate=rate
    )


@pytest.mark.parametrize(("channels", "rate"), [(1, RATE), (2, 44_100), (6, 8000)])
@pytest.mark.parametrize(
    ("kind", "scale", "zero"),
    [("f4", 1, 0), ("i4", 2**31, 0), ("i2", 2**15, 0), ("i1", 128, 0), ("u1", 128, 128)],
)
def test_each_format_of_audio_stamped(kind, scale, zero, channels, rate):
    values, reader = np.repeat(tone(rate) * scale + zero, channels).astype(kind), AudioReader()
    assert_is_the_tone(reader.read(stamped(v, channels, rate), 9) for v in np.split(values, 10))


@pytest.mark.parametrize("coding", ["mp3", "wave"])
def test_audio_captures_defaults_need_no_info(coding):
    parts = mp3_frames(tone())[1:] if coding == "mp3" else np.split(pcm(tone()), 100)
    reader = AudioReader()
    assert_is_the_tone(reader.read(Message(data=bytes(part)), 9) for part in parts)


def test_audio_info_says_what_the_bytes_are():
    reader, parts = AudioReader(), np.split(np.repeat(tone(48_000), 2), 100)
    reader.describe(info("wave", "F32LE", 2, 48_000))
    messages = (Message(header=header(0), audio=Message(data=bytes(part))) for part in parts)
    assert_is_the_tone(reader.read(message, 9) for message in messages)


@pytest.mark.parametrize(("stamp", "time"), [(97, 97), (100, 99), (0, 99), (5, 99), (5000, 99)])
def test_a_stamp_counts_only_if_it_can_be_on_our_clock(stamp, time):
    assert AudioReader().read(stamped(tone(), stamp=stamp), 100).time == time


@given(st.binary(max_size=900), st.sampled_from(["", "mp3", "wave", "flac"]), st.integers(0, 3))
def test_any_bytes_give_sound_or_a_cause(data, coding, channels):
    reader = AudioReader()
    reader.describe(info(coding, "F32LE", channels, 22_050))
    try:
        assert (np.abs(reader.read(Message(data=data), 9).samples) <= 1).all()
    except CapeError as error:
        assert "sound" in str(error)


def test_a_file_and_what_is_none(tmp_path):
    assert_is_the_tone(read_sound_track(write_wav(tmp_path / "12:30.wav", tone())))
    (tmp_path / "notes.wav").write_text("bring me that cup")
    for name in ("notes.wav", "absent.wav"):
        with pytest.raises(CapeError, match=f"{name}: cannot be read as sound"):
            list(read_sound_track(tmp_path / name))
