"""Writes the answers and their overlays as a ROS 2 bag."""

from pathlib import Path
from typing import Any, Final

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from cape_model.core.files import naming
from cape_model.core.images import size_of
from cape_model.drawing.overlay import draw_answer
from cape_model.recording import messages
from cape_model.recording.referent_messages import REFERENTS_TYPE, referents_fields
from cape_model.recording.typestore import build_message, typestore_with_our_messages
from cape_model.replay.player import Replayed

_IMAGE = "sensor_msgs/msg/Image"
_TEXT = "std_msgs/msg/String"
# Version 8 of the metadata is the newest that Humble's rosbag2 can parse.
_BAG_VERSION: Final = 8


class AnswerBag:
    """An mcap bag with `/referent_box`, `/referents` and `/referent_overlay`."""

    def __init__(self, path: Path, start: float) -> None:
        self._store = typestore_with_our_messages()
        self._writer = Writer(path, version=_BAG_VERSION, storage_plugin=StoragePlugin.MCAP)
        self._path = path
        with naming(path):
            self._writer.open()
        self._connections: dict[str, Any] = {}
        # A bag starts at its first message. This one keeps the recording's labels valid for it.
        self._write("/replay_start", _TEXT, start, {"data": "the start of the recording"})

    def add(self, replayed: Replayed) -> None:
        """Write one answer, at the time at which its moment was known."""
        request, answer = replayed.request, replayed.answer
        time = request.transcript.time + replayed.wait
        fields = messages.answer_fields(request.envelope, answer, replayed.wait + replayed.work)
        self._write("/referent_box", messages.ANSWER_TYPE, time, fields)
        self._write("/referents", REFERENTS_TYPE, time, referents_fields(request.envelope, answer))
        if request.moment and answer.image_size:
            pointing = request.pointing_frame.pixels() if request.pointing_frame else None
            picture = draw_answer(request.moment.frame.pixels(), answer, pointing)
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
        with naming(self._path):
            self._writer.close()

    def _write(self, topic: str, kind: str, time: float, fields: messages.Fields) -> None:
        data = self._store.serialize_cdr(build_message(self._store, kind, fields), kind)
        with naming(self._path):
            if topic not in self._connections:
                self._connections[topic] = self._writer.add_connection(
                    topic, kind, typestore=self._store
                )
            self._writer.write(self._connections[topic], round(time * 1e6) * 1000, data)
