"""Bags and videos as one stream of events."""

import logging
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple, Protocol

import cv2

from cape_model.core.errors import CapeError
from cape_model.pipeline.mute import MUTE_TOPIC
from cape_model.recording.bag import Bag, is_bag
from cape_model.recording.camera import IMAGE_TYPES
from cape_model.recording.depth import CAMERA_INFO_TYPES, camera_info_topic_of

_log = logging.getLogger(__name__)

Role = Literal["image", "depth", "camera_info", "transcript", "mute"]


class Event(NamedTuple):
    """A message, and when it arrived in seconds."""

    time: float
    role: Role
    message: Any


class Recording(Protocol):
    """What can be replayed."""

    start: float
    length: int
    """The number of events, for a progress bar."""
    roles: set[Role]

    def events(self) -> Iterator[Event]:
        """Yield the events in order of time."""


class BagRecording:
    """The topics of a bag that the nodes would subscribe to."""

    def __init__(self, bag: Bag, named: dict[str, str]) -> None:
        camera = bag.camera_topic(named.get("image_topic"))
        found: dict[Role, str | None] = {
            "image": camera,
            "transcript": bag.transcript_topic(named.get("transcript_topic")),
        }
        found |= _depth_topics(bag, camera, named)
        found["mute"] = _mute_topic(bag, found["transcript"] or "")
        self._bag = bag
        self._roles = {topic: role for role, topic in found.items() if topic}
        self.start, self.roles = bag.start / 1e9, set(self._roles.values())
        self.length = sum(bag.counts[topic] for topic in self._roles)
        for topic, role in self._roles.items():
            _log.info("%s: %s, %d messages", role.replace("_", " "), topic, bag.counts[topic])

    def events(self) -> Iterator[Event]:
        damaged = set()
        for record in self._bag.records(self._roles):
            try:
                yield Event(record.time / 1e9, self._roles[record.topic], record.message())
            except CapeError as error:
                if record.topic not in damaged:
                    _log.warning("Skipping what cannot be read; the first: %s", error)
                damaged.add(record.topic)


def _mute_topic(bag: Bag, transcripts: str) -> str | None:
    """Of several robots' switches, take the one in the transcripts' namespace."""
    topics = [t for t in bag.of_types(["std_msgs/msg/Bool"]) if t.split("/")[-1] == MUTE_TOPIC]
    own = [topic for topic in topics if transcripts.startswith(topic.removesuffix(MUTE_TOPIC))]
    return max(own, key=len) if own else topics[0] if len(topics) == 1 else None


def _depth_topics(bag: Bag, camera: str, named: dict[str, str]) -> dict[Role, str | None]:
    """Of several depth topics take the aligned one, and of several infos the camera's own."""
    depths = bag.image_topics(depth=True)
    depths = [topic for topic in depths if "aligned" in topic or "registered" in topic] or depths
    depths = [t for t in depths if t.removesuffix("/compressedDepth") not in set(depths) - {t}]
    depth = bag.choose("depth", "depth_topic", IMAGE_TYPES, depths, named.get("depth_topic"))
    if depth is None:
        return {}
    infos = bag.of_types(CAMERA_INFO_TYPES)
    own = camera_info_topic_of(camera)
    infos, setting = [own] if own in infos else infos, "camera_info_topic"
    info = bag.choose("camera info", setting, CAMERA_INFO_TYPES, infos, named.get(setting))
    return {"depth": depth, "camera_info": info}


class VideoRecording:
    """A video file, as a camera whose clock starts at zero."""

    start = 0.0

    def __init__(self, path: Path) -> None:
        self._capture = cv2.VideoCapture(str(path))
        if not self._capture.isOpened() or self._capture.get(cv2.CAP_PROP_FRAME_COUNT) < 2:
            raise CapeError(f"{path}: neither a bag nor a video that can be read")
        self.length = int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT))
        self.roles: set[Role] = {"image"}

    def events(self) -> Iterator[Event]:
        while (read := self._capture.read())[0]:
            height, width = read[1].shape[:2]
            image = SimpleNamespace(
                header=SimpleNamespace(stamp=SimpleNamespace(sec=0, nanosec=0), frame_id="camera"),
                **{"width": width, "height": height, "step": 3 * width, "is_bigendian": False},
                encoding="bgr8",
                data=read[1].tobytes(),
            )
            yield Event(self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, "image", image)


def open_recording(path: Path, named: dict[str, str]) -> Recording:
    """Open a bag or a video. `named` holds the topics that the user chose, by setting."""
    if is_bag(path) or not path.exists():
        return BagRecording(Bag(path), named)
    return VideoRecording(path)
