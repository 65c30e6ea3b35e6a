"""A ROS 2 or ROS 1 bag, read with no ROS."""

import heapq
import itertools
import logging
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from cape_model.core.errors import CapeError, first_line, suggestion
from cape_model.recording.audio import AUDIO_DEFINITIONS, AUDIO_TYPES
from cape_model.recording.bag_files import BagFiles, unpacked_message
from cape_model.recording.camera import IMAGE_TYPES, is_depth, is_sixteen_bit_grey
from cape_model.recording.clock import Clock
from cape_model.recording.storage import Entry
from cape_model.recording.transcripts import DEFINITIONS, TRANSCRIPT_TYPES
from cape_model.recording.typestore import typestore_with_our_messages

_log = logging.getLogger(__name__)

_OUR_PICTURES = ("referent_overlay", "referent_mask", "heatmap_h2f", "heatmap_w2f")
_NOT_HEARD = ("robot_description", "referent_question", "referent_speech")
_NAMED_DEPTH = re.compile(r"depth(?![_-]?cam)|range|distance", re.IGNORECASE)
_NAMED_INFRARED = re.compile(
    r"(?<![a-z])(ir|infra(red)?|thermal|confidence)(?![a-z])", re.IGNORECASE
)
_GREY = ("infrared", "unclear")

REPLAY_START = "/replay_start"
"""In a bag that replay wrote, one message at the start of the recording, which may be time 0."""


@dataclass(frozen=True)
class Record:
    """One message of a bag."""

    time: int
    """When it was recorded, in nanoseconds."""
    topic: str
    data: bytes
    bag: "Bag"

    def message(self) -> Any:
        """Deserialise, or raise `CapeError`."""
        return self.bag.deserialise(self.topic, self.data)

    def cdr(self) -> bytes:
        """Return the message as ROS 2 sends it."""
        if self.bag.encodings[self.topic] == "cdr":
            return unpacked_message(self.data)
        return bytes(self.bag.typestore.ros1_to_cdr(self.data, self.bag.topics[self.topic]))


class Bag:
    """A folder of storage files, or one of them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._files = BagFiles(path)
        contents = [storage.contents for storage in self._files.storages]
        self.counts = +sum((part.counts for part in contents), Counter[str]())
        self.topics = {t: kind for p in contents for t, kind in p.types.items() if t in self.counts}
        self.encodings = {t: encoding for p in contents for t, encoding in p.encodings.items()}
        if not self.topics:
            empty = (
                ", ".join(sorted({topic for part in contents for topic in part.types})) or "none"
            )
            raise CapeError(f"{path}: holds no messages; its topics are {empty}")
        if not (encodings := {self.encodings[topic] for topic in self.topics}) & {"cdr", "ros1"}:
            raise CapeError(
                f"{path}: not a ROS bag: its messages are {', '.join(sorted(encodings))}"
            )
        times = {
            t: np.concatenate([p.times[t] for p in contents if t in p.times]) for t in self.topics
        }
        self.clock = Clock(times, starts_at_zero=REPLAY_START in self.topics)
        self.start = self.clock.start
        self._firsts = {topic: int(own.min()) for topic, own in times.items()}
        self._has_runs = self.clock.restarts and "cdr" in encodings
        self._warn_of_clock()
        self.typestore = (
            typestore_with_our_messages()
            if "cdr" in encodings
            else get_typestore(Stores.ROS1_NOETIC)
        )
        own = {kind: text for part in contents for kind, text in part.definitions.items()}
        self._definitions = DEFINITIONS | AUDIO_DEFINITIONS | own

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        """Yield the messages of some topics in the order in which they were recorded."""
        for time, topic, data in self._entries(topics):
            yield Record(time, topic, data, self)

    def first_time(self, topic: str) -> int:
        """Return when a topic's first message was recorded, in nanoseconds."""
        return self.clock.mended(self._firsts[topic])

    def _entries(self, topics: Collection[str]) -> Iterator[Entry]:
        if self._has_runs:
            parts = (
                storage.entries(self.topics, as_written=True) for storage in self._files.storages
            )
            runs = self.clock.one_after_another(itertools.chain.from_iterable(parts))
            return (entry for entry in runs if entry.topic in topics)
        streams = [storage.entries(topics) for storage in self._files.storages]
        merged = heapq.merge(*streams, key=lambda entry: entry.time)
        return (entry._replace(time=self.clock.mended(entry.time)) for entry in merged)

    def _warn_of_clock(self) -> None:
        if self.clock.moved:
            text = "%s: %d messages were recorded at time 0 or on another clock; it starts at %.3f"
            _log.warning(text, self.path, self.clock.moved, self.start / 1e9)
        if self.clock.restarts:
            runs = "are played one after another" if self._has_runs else "are mixed; split the bag"
            _log.warning("%s: its clock starts over, and the runs %s", self.path, runs)

    def deserialise(self, topic: str, data: bytes) -> Any:
        """Make a message of a topic's bytes, or raise `CapeError`."""
        kind, store = self.topics[topic], self.typestore
        try:
            if kind not in store.types:
                types = get_types_from_msg(self._definitions[kind], kind)
                store.register({name: t for name, t in types.items() if name not in store.types})
            if self.encodings[topic] == "ros1":
                return store.deserialize_ros1(data, kind)
            return store.deserialize_cdr(unpacked_message(data), kind)
        except Exception as error:  # The generated readers raise whatever the bytes lead them to.
            raise CapeError(f"a message on {topic} is no {kind}: {first_line(error)}") from error

    def describe_topics(self) -> str:
        """List the topics, for a message."""
        listed = (f"{t} ({self.topics[t]}, {self.counts[t]} messages)" for t in sorted(self.topics))
        return f"it has {', '.join(listed)}"

    def of_types(self, types: Collection[str]) -> list[str]:
        """List the topics that have one of these types."""
        return sorted(topic for topic, kind in self.topics.items() if kind in types)

    def image_topics(self, *, depth: bool) -> list[str]:
        """List the colour or the depth topics, told apart by their first message and their name."""
        kinds = self._image_kinds
        if not depth and (colour := [topic for topic in kinds if kinds[topic] == "colour"]):
            return colour
        return [topic for topic in kinds if kinds[topic] in (("depth",) if depth else _GREY)]

    def unclear_topics(self) -> list[str]:
        """List the `mono16` topics whose names do not say whether they are depth or a camera."""
        return [topic for topic, kind in self._image_kinds.items() if kind == "unclear"]

    @cached_property
    def _image_kinds(self) -> dict[str, str]:
        topics = [t for t in self.of_types(IMAGE_TYPES) if not t.endswith(_OUR_PICTURES)]
        return {topic: self._image_kind(topic) for topic in topics}

    def _image_kind(self, topic: str) -> str:
        try:
            message = next(self.records([topic])).message()
        except (CapeError, StopIteration):
            return "depth" if "depth" in topic else "colour"
        is_infrared = _NAMED_INFRARED.search(topic) and not re.search("depth.*_to_", topic)
        if is_depth(message):
            return "other" if is_infrared else "depth"
        if not is_sixteen_bit_grey(message):
            return "colour"
        return "infrared" if is_infrared else "depth" if _NAMED_DEPTH.search(topic) else "unclear"

    def camera_topic(self, named: str | None = None) -> str:
        """Find the colour camera."""
        if named == "none":
            raise CapeError(f"{self.path}: the camera cannot be left out")
        found = self.image_topics(depth=False)
        found = [
            topic
            for topic in found
            if topic.removesuffix("/compressed") not in set(found) - {topic}
        ]
        # image_transport's zstd copies, of depth too, cannot be read and do not say what they hold.
        found = [topic for topic in found if not topic.endswith("/zstd")] or found
        if topic := self.choose("camera", "image_topic", IMAGE_TYPES, found, named):
            return topic
        raise CapeError(f"{self.path}: no colour camera; {self.describe_topics()}")

    def transcript_topic(self, named: str | None = None) -> str | None:
        """Find the transcripts, if there are any."""
        found = [t for t in self.of_types(TRANSCRIPT_TYPES) if not t.endswith(_NOT_HEARD)]
        return self.choose("transcript", "transcript_topic", TRANSCRIPT_TYPES, found, named)

    def audio_topic(self, named: str | None = None) -> str | None:
        """Find the sound, if there is any. audio_capture sends it both with and without stamps."""
        found = self.of_types(AUDIO_TYPES)
        found = [topic for topic in found if f"{topic}_stamped" not in found]
        return self.choose("audio", "audio_topic", AUDIO_TYPES, found, named)

    def choose(
        self, role: str, setting: str, types: Collection[str], found: list[str], named: str | None
    ) -> str | None:
        """Return the topic that was named, else the only one found, else None, as for "none"."""
        if named == "none":
            return None
        if named:
            spellings = [named, f"/{named}", named.lstrip("/"), f"/{named.lstrip('/')}/compressed"]
            topic = next((name for name in spellings if name in self.topics), None)
            if topic is None:
                hint = suggestion(named, self.topics) or f"; {self.describe_topics()}"
                raise CapeError(f"{self.path}: no topic {named}{hint}")
            if self.topics[topic] not in types:
                raise CapeError(f"{self.path}: {topic} is a {self.topics[topic]}, no {role} topic")
            return topic
        if len(found) > 1:
            option = f"--{setting.replace('_', '-')}, or {setting} in the configuration"
            raise CapeError(f"{self.path}: {role} topics {', '.join(found)}; choose with {option}")
        return found[0] if found else None
