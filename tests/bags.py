"""Writes small bags, and plays the drawn scene into them."""

import cv2
import numpy as np
from rosbags import rosbag1
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from cape_model.drawing.drawn_scene import draw_scene
from cape_model.recording.messages import time_fields
from cape_model.recording.typestore import build_message, typestore_with_our_messages

START = 1_700_000_000
JPEG, TEXT = "sensor_msgs/msg/CompressedImage", "std_msgs/msg/String"


def write_bag(path, messages, storage="mcap", definitions=None):
    """`messages` are (seconds, topic, type, fields or bytes)."""
    is_ros1 = storage == "ros1"
    store = get_typestore(Stores.ROS1_NOETIC) if is_ros1 else typestore_with_our_messages()
    for kind, definition in (definitions or {}).items():
        store.register(get_types_from_msg(definition, kind))
    serialise = store.serialize_ros1 if is_ros1 else store.serialize_cdr
    writer = (
        rosbag1.Writer(path)
        if is_ros1
        else Writer(path, version=9, storage_plugin=StoragePlugin[storage.upper()])
    )
    connections = {}
    with writer:
        for seconds, topic, kind, fields in sorted(messages, key=lambda message: message[0]):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            data = (
                fields
                if isinstance(fields, bytes)
                else serialise(build_message(store, kind, fields), kind)
            )
            writer.write(connections[topic], START * 10**9 + round(seconds * 1e9), data)
    return path


def frame(seconds, pixels, topic="/camera/image/compressed"):
    header = {"stamp": time_fields(START + seconds), "frame_id": "camera"}
    data = np.ravel(cv2.imencode(".jpg", np.ascontiguousarray(pixels[..., ::-1]))[1])
    return seconds, topic, JPEG, {"header": header, "format": "jpeg", "data": data}


def said(seconds, text, topic="/speech"):
    return seconds, topic, TEXT, {"data": text}


def episode(bottle, start=0.0):
    """Points at a bottle for 0.6 s, then rests until 1.2 s."""
    return [frame(start + n / 10, draw_scene(bottle, int(n < 7))) for n in range(13)]
