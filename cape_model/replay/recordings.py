"""Bags and videos as one stream of events."""

import logging
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from cape_model.core.errors import CapeError
from cape_model.pipeline.mute import MUTE_TOPIC
from cape_model.recording.bag import Bag
from cape_model.recording.bag_files import is_bag
from cape_model.recording.camera import IMAGE_TYPES, UnstampedImage
from cape_model.recording.depth import CAMERA_INFO_TYPES, camera_info_topic_of
from cape_model.recording.transforms import own_topic, transform_topics
from cape_model.recording.video import Video

_log = logging.getLogger(__name__)

_FASTEST_CAMERA = 2000  # Frames a second.

Role = Literal[
    "image", "depth", "camera_info", "depth_info", "transcript", "mute", "tf", "tf_static"
]


class Event(NamedTuple):
    """A message, and when it arrived in seconds."""

    time: float
    role: Role
    message: Any


class BagRecording:
    """The topics of a bag that the nodes would subscribe to."""

    def __init__(self, bag: Bag, named: dict[str, str], *, with_tf: bool = False) -> None:
        camera = bag.camera_topic(named.get("image_topic"))
        transcripts = named.get("transcript_topic")
        if not transcripts and named.get("audio_topic", "none") != "none":
            transcripts = "none"  # Audio that is named wins over transcripts that are not.
        found: dict[Role, str | None] = {
            "image": camera,
            "transcript": bag.transcript_topic(transcripts),
        }
        found |= _depth_topics(bag, camera, named)
        switches = bag.of_types(["std_msgs/msg/Bool"])
        found["mute"] = own_topic(MUTE_TOPIC, switches, found["transcript"] or "")
        for name, topic in transform_topics(bag.topics, camera).items():
            if with_tf or name == "tf_static":  # The other is most of a bag's messages.
                found[name] = topic
        _check_rate(bag, camera)
        self.bag, self.camera = bag, camera
        self._roles = {topic: role for role, topic in found.items() if topic}
        self.start, self.roles = bag.start / 1e9, set(self._roles.values())
        self.length: int | None = sum(bag.counts[topic] for topic in self._roles)
        for topic, role in self._roles.items():
            _log.info("%s: %s, %d messages", role.replace("_", " "), topic, bag.counts[topic])

    def events(self) -> Iterator[Event]:
        damaged = set()
        for record in self.bag.records(self._roles):
            try:
                yield Event(record.time / 1e9, self._roles[record.topic], record.message())
            except CapeError as error:
                if record.topic not in damaged:
                    _log.warning("Skipping what cannot be read; the first: %s", error)
                damaged.add(record.topic)


def _check_rate(bag: Bag, camera: str) -> None:
    frames, seconds = bag.counts[camera], (bag.clock.end - bag.start) / 1e9
    if frames >= 5 and seconds < frames / _FASTEST_CAMERA and not bag.clock.restarts:
        raise CapeError(
            f"{bag.path}: its clock stands still: {frames} frames were recorded in {seconds:g} s."
            " Was it recorded with --use-sim-time and no /clock, or with times not in nanoseconds?"
        )


def _depth_topics(bag: Bag, camera: str, named: dict[str, str]) -> dict[Role, str | None]:
    """Of several depth topics take the aligned one, and of several infos the camera's own."""
    depths = [topic for topic in bag.image_topics(depth=True) if topic != camera]
    depths = [topic for topic in depths if "aligned" in topic or "registered" in topic] or depths
    depths = [t for t in depths if t.removesuffix("/compressedDepth") not in set(depths) - {t}]
    depth = bag.choose("depth", "depth_topic", IMAGE_TYPES, depths, named.get("depth_topic"))
    if depth is None:
        unclear = [topic for topic in bag.unclear_topics() if topic != camera]
        if unclear and "depth_topic" not in named:
            text = "%s is mono16, and is left out; if it is depth, name it with --depth-topic"
            _log.warning(text, unclear[0])
        return {}
    infos, setting = bag.of_types(CAMERA_INFO_TYPES), "camera_info_topic"
    beside_camera, beside_depth = _nearest(infos, camera), _nearest(infos, depth)
    info = bag.choose("camera info", setting, CAMERA_INFO_TYPES, beside_camera, named.get(setting))
    has_own = len(beside_depth) == 1 and beside_depth != [info]
    return {"depth": depth, "camera_info": info, "depth_info": beside_depth[0] if has_own else None}


def _nearest(infos: list[str], image: str) -> list[str]:
    """List the `CameraInfo` topics that share the most namespaces with an image's."""
    if (beside := camera_info_topic_of(image)) in infos:
        return [beside]
    shared = {t: len(posixpath.commonpath([f"./{t}", f"./{image}"])) for t in infos}
    return [topic for topic in infos if shared[topic] == max(shared.values())]


class VideoRecording:
    """A video file, as a camera whose clock starts at zero."""

    start = 0.0

    def __init__(self, path: Path) -> None:
        self._video = Video(path)
        self.length = self._video.stated_frames
        self.roles: set[Role] = {"image"}

    def events(self) -> Iterator[Event]:
        for frame in self._video.frames():
            yield Event(frame.time, "image", UnstampedImage(frame.size, frame.pixels))


Recording = BagRecording | VideoRecording
"""Each has its `start`, its `roles`, its `events` in order of time, and perhaps their `length`."""


def open_recording(path: Path, named: dict[str, str], *, with_tf: bool) -> Recording:
    """Open a bag or a video. `named` holds the topics that the user chose, by setting."""
    if is_bag(path) or not path.exists():
        return BagRecording(Bag(path), named, with_tf=with_tf)
    return VideoRecording(path)
