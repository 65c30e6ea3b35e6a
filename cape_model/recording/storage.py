"""The storage files of a bag: mcap, sqlite3 and ROS 1.

They are read directly, because `metadata.yaml` is often missing, stale or wrong, and a reader that
trusts it takes such a bag for empty. Definitions of types that nobody asks for are never parsed.
"""

import logging
import sqlite3
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mcap.data_stream import ReadDataStream
from mcap.reader import NonSeekingReader, SeekingReader
from mcap.records import MessageIndex
from rosbags import rosbag1

from cape_model.core.errors import CapeError, first_line

_log = logging.getLogger(__name__)

_RECORD_HEADER = 9  # Bytes of an mcap record: its kind and its length.


class Entry(NamedTuple):
    """One stored message."""

    time: int
    """When it was recorded, in nanoseconds."""
    topic: str
    data: bytes


@dataclass
class Contents:
    """What a storage file holds."""

    types: dict[str, str] = field(default_factory=dict)
    encodings: dict[str, str] = field(default_factory=dict)
    times: dict[str, "array[int]"] = field(default_factory=dict)
    """Of each message, in the order of the file. These three are by topic."""
    definitions: dict[str, str] = field(default_factory=dict)
    """By type, where the file holds them in the `.msg` format."""

    @property
    def counts(self) -> Counter[str]:
        """The number of messages, by topic."""
        return Counter({topic: len(times) for topic, times in self.times.items()})

    def note(self, topic: str, times: Iterable[int]) -> None:
        """Note messages. A time that no clock shows is no time."""
        self.times.setdefault(topic, array("q")).extend(t if 0 < t < 2**63 else 0 for t in times)


class Storage:
    """One file. A damaged one gives the messages before the damage, and a warning."""

    def __init__(self, path: Path, shown_as: Path) -> None:
        self.path, self.contents = path, Contents()
        self._damaged = False
        try:
            self._read_index()
        except Exception:  # Each library has several errors of its own for a file cut short.
            self._damaged, self.contents = True, Contents()
        if not self._damaged:
            return
        cause = "it has no index"
        try:
            for entry in self._scan():
                self.contents.note(entry.topic, [entry.time])
        except Exception as error:
            cause = first_line(error)
        if not self.contents.counts:
            raise CapeError(f"{shown_as}: cut short or damaged before its first message ({cause})")
        total = self.contents.counts.total()
        _log.warning(
            "%s was cut short or is damaged; reading its first %d messages", shown_as, total
        )

    def entries(self, topics: Collection[str], *, as_written: bool = False) -> Iterator[Entry]:
        """Yield the messages of some topics, in order of time or in that of the file."""
        found = 0
        try:
            for entry in self._scan() if self._damaged or as_written else self._indexed(topics):
                if entry.topic in topics:
                    found += 1
                    yield entry
        except Exception as error:
            if found < sum(self.contents.counts[topic] for topic in topics):
                cause = first_line(error)
                _log.warning("%s is damaged after %d messages: %s", self.path.name, found, cause)

    def _read_index(self) -> None:
        """Fill `contents` from the file's index, or raise."""
        raise NotImplementedError

    def _indexed(self, topics: Collection[str]) -> Iterator[Entry]:
        raise NotImplementedError

    def _scan(self) -> Iterator[Entry]:
        """Yield every message as it lies in the file, noting types, until the damage raises."""
        raise NotImplementedError


class Mcap(Storage):
    """An mcap file."""

    def _read_index(self) -> None:
        with self.path.open("rb") as file:
            summary = SeekingReader(file).get_summary()
        self._chunked = bool(summary and summary.chunk_indexes)
        chunks = summary.chunk_indexes if summary else []
        # The summary, the chunks and their indexes are all optional.
        if not (summary and chunks and all(chunk.message_index_offsets for chunk in chunks)):
            for entry in self._scan():
                self.contents.note(entry.topic, [entry.time])
            return
        for channel in summary.channels.values():
            self._note(summary.schemas.get(channel.schema_id), channel)
        with self.path.open("rb") as file:
            for chunk in sorted(chunks, key=lambda chunk: chunk.chunk_start_offset):
                for key, offset in chunk.message_index_offsets.items():
                    file.seek(offset + _RECORD_HEADER)
                    index = MessageIndex.read(ReadDataStream(file))
                    places = sorted(index.records, key=lambda time_and_place: time_and_place[1])
                    self.contents.note(summary.channels[key].topic, (time for time, _ in places))

    def _indexed(self, topics: Collection[str]) -> Iterator[Entry]:
        if not self._chunked:
            yield from self._scan()
            return
        with self.path.open("rb") as file:
            for _, channel, message in SeekingReader(file).iter_messages(topics):
                yield Entry(message.log_time, channel.topic, message.data)

    def _scan(self) -> Iterator[Entry]:
        with self.path.open("rb") as file:
            for schema, channel, message in NonSeekingReader(file).iter_messages(
                log_time_order=False
            ):
                if channel.topic not in self.contents.types:
                    self._note(schema, channel)
                yield Entry(message.log_time, channel.topic, message.data)

    def _note(self, schema: Any, channel: Any) -> None:
        self.contents.types[channel.topic] = schema.name if schema else "unknown"
        self.contents.encodings[channel.topic] = channel.message_encoding
        if schema and schema.encoding == "ros2msg":
            self.contents.definitions[schema.name] = schema.data.decode(errors="replace")


class Sqlite(Storage):
    """A db3 file."""

    def _connect(self) -> closing[sqlite3.Connection]:
        # After a crash the last messages are in the write-ahead log, which `immutable` would skip.
        log = self.path.with_name(f"{self.path.name}-wal")
        mode = "mode=ro" if log.exists() and log.stat().st_size else "immutable=1"
        return closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?{mode}", uri=True))

    def _read_topics(self, database: sqlite3.Connection) -> dict[int, str]:
        names = {}
        # The columns differ between releases; those of 2018 lack the format, and "msg/" in types.
        database.row_factory = sqlite3.Row
        for row in map(dict, database.execute("SELECT * FROM topics")):
            names[row["id"]] = row["name"]
            package, _, rest = row["type"].partition("/")
            self.contents.types[row["name"]] = (
                row["type"] if "/" in rest else f"{package}/msg/{rest}"
            )
            self.contents.encodings[row["name"]] = row.get("serialization_format") or "cdr"
        if database.execute("PRAGMA table_info(message_definitions)").fetchall():
            query = "SELECT * FROM message_definitions WHERE encoding = 'ros2msg'"
            for row in map(dict, database.execute(query)):
                self.contents.definitions[row["topic_type"]] = row["encoded_message_definition"]
        return names

    def _read_index(self) -> None:
        with self._connect() as database:
            names = self._read_topics(database)
            query = "SELECT topic_id, timestamp FROM messages ORDER BY rowid"
            for topic_id, time in database.execute(query):
                self.contents.note(names[topic_id], [time])

    def _indexed(self, topics: Collection[str]) -> Iterator[Entry]:
        with self._connect() as database:
            names = self._read_topics(database)
            wanted = ",".join(str(int(key)) for key, name in names.items() if name in topics)
            yield from self._select(
                database, names, f"WHERE topic_id IN ({wanted}) ORDER BY timestamp"
            )

    def _scan(self) -> Iterator[Entry]:
        with self._connect() as database:
            database.execute("PRAGMA writable_schema = ON")  # Opens a file shorter than it claims.
            yield from self._select(database, self._read_topics(database), "")

    @staticmethod
    def _select(database: sqlite3.Connection, names: dict[int, str], which: str) -> Iterator[Entry]:
        for time, key, data in database.execute(
            f"SELECT timestamp, topic_id, data FROM messages {which}"
        ):
            yield Entry(time, names[key], data)


class Ros1(Storage):
    """A ROS 1 `.bag` file."""

    def _read_index(self) -> None:
        with rosbag1.Reader(self.path) as reader:
            for connection in reader.connections:
                self.contents.types[connection.topic] = connection.msgtype
                self.contents.encodings[connection.topic] = "ros1"
                self.contents.definitions[connection.msgtype] = connection.msgdef.data
                places = sorted(reader.indexes[connection.id], key=lambda place: place[1:])
                self.contents.note(connection.topic, (place.time for place in places))

    def _indexed(self, topics: Collection[str]) -> Iterator[Entry]:
        with rosbag1.Reader(self.path) as reader:
            if wanted := [c for c in reader.connections if c.topic in topics]:
                for connection, time, data in reader.messages(wanted):
                    yield Entry(time, connection.topic, data)

    def _scan(self) -> Iterator[Entry]:
        raise CapeError("a ROS 1 bag cannot be read without its index: run `rosbag reindex`")


STORAGE_BY_MAGIC: dict[bytes, type[Storage]] = {
    b"\x89MCAP": Mcap,
    b"SQLite format 3": Sqlite,
    b"#ROSBAG V2.0": Ros1,
}
