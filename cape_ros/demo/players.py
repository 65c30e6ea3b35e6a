"""Plays the drawn scene, a bag, a photo, a video or a webcam into the nodes, in real time."""

import array
import itertools
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from sensor_msgs.msg import CompressedImage, Image

from cape_model.core.errors import CapeError
from cape_model.core.images import Pixels, size_of
from cape_model.drawing import drawn_scene as scene
from cape_model.recording.bag import Bag
from cape_model.recording.transcripts import TranscriptReader
from cape_model.recording.video import Video
from cape_ros.demo.client import Client


def raw_message(pixels: Pixels) -> Image:
    """Make an unstamped rgb8 image."""
    width, height = size_of(pixels)
    data = array.array("B", pixels.tobytes())
    return Image(width=width, height=height, step=3 * width, encoding="rgb8", data=data)


def jpeg_message(pixels: Pixels) -> CompressedImage:
    """Make an unstamped JPEG image."""
    encoded = cv2.imencode(".jpg", np.ascontiguousarray(pixels[..., ::-1]))[1]
    return CompressedImage(format="jpeg", data=array.array("B", encoded.tobytes()))


def show(client: Client, image: Any) -> float:
    """Stamp an image and publish it as the camera. Returns the stamp."""
    now = client.node.get_clock().now()
    image.header.stamp, image.header.frame_id = now.to_msg(), "camera"
    client.send(client.config.image_topic, image)
    return now.nanoseconds / 1e9


def sleep_until(deadline: float) -> None:
    """Sleep until a time of `time.monotonic`."""
    time.sleep(max(deadline - time.monotonic(), 0))


def play_scene(
    client: Client, camera: Callable[[Pixels], float] | None = None
) -> dict[float, float]:
    """Play the drawn scene. Returns the scene's time for each frame's stamp."""
    frames = list(scene.frames())
    if camera is None:
        client.open(client.config.image_topic, Image)
    unspoken, stamps, start = list(scene.EPISODES), {}, time.monotonic()
    for at, pixels in frames:
        sleep_until(start + at)
        stamps[camera(pixels) if camera else show(client, raw_message(pixels))] = at
        if unspoken and at >= unspoken[0].spoken:
            client.say(unspoken.pop(0).sentence)
    return stamps


def play_bag(client: Client, bag: Bag, camera: str, transcripts: str) -> None:
    """Play a bag's camera and transcripts."""
    kind = CompressedImage if "Compressed" in bag.topics[camera] else Image
    client.open(client.config.image_topic, kind)
    reader, start = TranscriptReader(), None
    for record in bag.records([camera, transcripts]):
        start = start or time.monotonic() - record.time / 1e9
        sleep_until(start + record.time / 1e9)
        if record.topic == camera:
            client.send(client.config.image_topic, record.cdr())
        elif transcript := reader.read(record.message(), record.time / 1e9):
            client.say(transcript.text)


def still(pixels: Pixels) -> Iterator[tuple[Any, float]]:
    """Repeat a photo, each time with the seconds to show it for."""
    return itertools.repeat((jpeg_message(pixels), 0.1))


def moving(source: Path | int) -> Iterator[tuple[Any, float]]:
    """Open a webcam, or a video that starts over at its end."""
    if isinstance(source, Path) and not source.is_char_device():
        return _looped(Video(source))
    capture = cv2.VideoCapture(source if isinstance(source, int) else str(source))
    if not capture.read()[0]:
        raise CapeError(f"webcam {source}: cannot be read")
    reads = itertools.takewhile(lambda read: read[0], (capture.read() for _ in itertools.count()))
    return ((jpeg_message(pixels[..., ::-1]), 0.0) for _, pixels in reads)


def _looped(video: Video) -> Iterator[tuple[Any, float]]:
    while True:
        for frame, following in itertools.pairwise(video.frames()):
            yield jpeg_message(frame.pixels()), following.time - frame.time


def play_typed(client: Client, frames: Iterable[tuple[Any, float]], lines: Iterable[str]) -> None:
    """Keep the camera running, and say each line as it is typed."""
    client.open(client.config.image_topic, CompressedImage)
    done = threading.Event()

    def run_camera() -> None:
        for image, period in frames:
            shown = time.monotonic()
            show(client, image)
            if done.wait(max(shown + period - time.monotonic(), 0)):
                return

    camera = threading.Thread(target=run_camera, daemon=True)
    camera.start()
    try:
        client.wait(lambda: client.frames_analysed >= 5, "the pose node to see the camera")
        for line in filter(None, map(str.strip, lines)):
            client.say(line)
            client.wait(lambda: len(client.answers) >= client.sentences_sent, "the answer")
    finally:
        done.set()
        camera.join()
