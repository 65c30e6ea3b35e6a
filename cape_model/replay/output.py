"""Writes the answers and their overlays as a ROS 2 bag."""

from pathlib import Path
from typing import Any, Final

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from cape_model.data import messages
from cape_model.drawing import draw_answer
from cape_model.images import size_of
from cape_model.replay.player import Replayed

_IMAGE = "sensor_msgs/msg/Image"
_TEXT = "std_msgs/msg/String"
# Version 8 of the metadata is the newest that Humble's rosbag2 can parse.
_BAG_VERSION: Final = 8


def typestore_with_our_messages() -> Typestore:
    """Jazzy's types and ours, from the same `.msg` files that the ROS package is built from."""
    store = get_typestore(Stores.EMPTY)
    store.register(get_typestore(Stores.ROS2_JAZZY).fielddefs)
    package = Path(__file__).resolve().parent.parent
    # An installation has them in the package, and a checkout beside it.
    for path in [*package.glob("msg/*.msg")] or package.parent.glob("msg/*.msg"):
        store.register(get_types_from_msg(path.read_text(), f"cape_ros/msg/{path.stem}"))
    return store


def build_message(store: Typestore, kind: str, fields: messages.Fields) -> Any:
    """Make a rosbags message. Fields that are left out are empty."""
    values = {}
    for name, (node, detail) in store.fielddefs[kind][1]:
        shape: Any = detail
        value = fields.get(name)
        if node == Nodetype.NAME:
            value = build_message(store, shape, value or {})
        elif node == Nodetype.SEQUENCE and shape[0][0] == Nodetype.NAME:
            value = [build_message(store, shape[0][1], item) for item in value or []]
        elif value is None:
            value = "" if shape[0] == "string" else 0
        values[name] = value
    return store.types[kind](**values)


class AnswerBag:
    """An mcap bag with `/referent_box` and `/referent_overlay`."""

    def __init__(self, path: Path, start: float) -> None:
        self._store = typestore_with_our_messages()
        self._writer = Writer(path, version=_BAG_VERSION, storage_plugin=StoragePlugin.MCAP)
        self._writer.open()
        self._connections: dict[str, Any] = {}
        # A bag starts at its first message. This one keeps the recording's labels valid for it.
        self._write("/replay_start", _TEXT, start, {"data": "the start of the recording"})

    def add(self, replayed: Replayed) -> None:
        """Write one answer, at the time at which its moment was known."""
        request, answer = replayed.request, replayed.answer
        time = request.transcript.time + replayed.wait
        fields = messages.answer_fields(request, answer, replayed.wait + replayed.work)
        self._write("/referent_box", messages.ANSWER_TYPE, time, fields)
        if request.moment and answer.image_size:
            picture = draw_answer(request.moment.frame.pixels(), answer)
            width, height = size_of(picture)
            image = {
                "header": fields["header"],
                "width": width,
                "height": height,
                "step": 3 * width,
            }
            image |= {"encoding": "rgb8", "data": np.ravel(picture)}
            self._write("/referent_overlay", _IMAGE, time, image)

    def close(self) -> None:
        """Write the index and the metadata."""
        self._writer.close()

    def _write(self, topic: str, kind: str, time: float, fields: messages.Fields) -> None:
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                topic, kind, typestore=self._store
            )
        data = self._store.serialize_cdr(build_message(self._store, kind, fields), kind)
        self._writer.write(self._connections[topic], round(time * 1e6) * 1000, data)
