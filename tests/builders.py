"""Small inputs that several test modules need."""

import io
import json
from types import SimpleNamespace

import numpy as np
from PIL import Image

from cape_model import Gesture, Mention, Utterance


def header(seconds):
    sec, nanosec = divmod(round(seconds * 1e9), 10**9)
    return SimpleNamespace(stamp=SimpleNamespace(sec=sec, nanosec=nanosec), frame_id="camera")


def raw_image(samples, encoding, *, height=None, padding=0, big_endian=False, stamp=1.0):
    samples = np.asarray(samples)
    ordered = samples.astype(samples.dtype.newbyteorder(">" if big_endian else "<"))
    rows = np.frombuffer(ordered.tobytes(), np.uint8).reshape(len(samples), -1)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=99)
    return SimpleNamespace(
        header=header(stamp),
        width=samples.shape[1],
        height=height or len(samples),
        step=rows.shape[1],
        encoding=encoding,
        is_bigendian=big_endian,
        data=rows.tobytes(),
    )


def compressed_image(pixels, kind="png", stamp=1.0):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind)
    return SimpleNamespace(header=header(stamp), format=kind, data=file.getvalue())


def gesture_at(x, y=100.0, *, arm="right", confidence=0.9):
    """A point whose wrist is at (x, y)."""
    return Gesture(
        eye=(0.0, 0.0),
        elbow=(x / 2, y),
        wrist=(x, y),
        fingertip=(x + 10, y + 5),
        arm=arm,
        confidence=confidence,
    )


def pointing_at(box):
    """A straight arm from an eye at (200, 80)."""
    eye = np.array([200.0, 80])
    aim = (box.centre - eye) / np.linalg.norm(box.centre - eye)
    elbow, wrist, tip = (tuple(eye + length * aim) for length in (70, 115, 150))
    return Gesture(eye=tuple(eye), elbow=elbow, wrist=wrist, fingertip=tip, arm="right")


def asking_for(noun="", **more):
    """A request, as a parser gives it."""
    mention = Mention(noun=noun, english=noun, description=noun, **more)
    return Utterance(text=f"that {noun or 'one'}", mentions=(mention,))


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_rows(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
