"""Synthesised speech, and sound in the forms that ROS carries it in."""

import io
import shutil
import subprocess
import tempfile
import wave
from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest

from cape_model.recording.audio import RATE, read_sound_track


def samples_of(path):
    return np.concatenate([sound.samples for sound in read_sound_track(path)])


@cache
def spoken(text, language="en-us"):
    """espeak-ng's voice, with no silence around it."""
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spoken.wav")
        subprocess.run(["espeak-ng", "-v", language, "-s", "150", "-w", path, text], check=True)
        samples = samples_of(path)
    loud = np.flatnonzero(np.abs(samples) > 0.01)
    return samples[loud[0] : loud[-1]]


def track(seconds, *parts):
    """A quiet room, with each of the (start, samples) in it."""
    sound = np.random.default_rng(0).normal(0, 0.001, round(seconds * RATE)).astype(np.float32)
    for start, samples in parts:
        sound[round(start * RATE) :][: len(samples)] += samples
    return sound


def pcm(samples):
    return (samples.clip(-1, 1) * 32767).astype("<i2")


def chunks(samples, size=512):
    """Yield the time at which each chunk is whole, and the chunk."""
    for start in range(0, len(samples), size):
        part = samples[start : start + size]
        yield (start + len(part)) / RATE, part


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(pcm(samples).tobytes())
    return path


def encode(container, stream, samples):
    frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
    frame.rate, frame.pts = RATE, 0
    packets = [*stream.encode(frame), *stream.encode(None)]
    data = [bytes(packet) for packet in packets]
    container.mux(packets)
    return data


def mp3_frames(samples):
    """As audio_capture sends them by default."""
    with av.open(io.BytesIO(), "w", "mp3") as container:
        return encode(container, container.add_stream("mp3", RATE, layout="mono"), samples)
