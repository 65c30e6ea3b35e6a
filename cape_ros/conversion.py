"""Between our values and rclpy's messages."""

import json
from dataclasses import asdict
from typing import Any

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import KeyValue

import cape_ros.msg as msg
from cape_model.core.answer import Answer
from cape_model.core.geometry import Ray
from cape_model.core.keypoints import Gesture
from cape_model.core.turns import Turn
from cape_model.gesture.tracker import Pointing
from cape_model.moments.keyframes import Keyframe
from cape_model.recording import messages
from cape_model.recording.camera import Frame, is_compressed, nanoseconds
from cape_ros.subscriber import item_class

_FURTHER_ARM = "arm"  # The key, in a keyframe's `extra`, of each further arm as JSON.
_QUARTERS = "quarter_turns"  # And of the anticlockwise turns that bring its image upright.


def fill(message: Any, fields: messages.Fields) -> Any:
    """Set a message's fields from nested values, and return it."""
    for name, value in fields.items():
        if isinstance(value, dict):
            fill(getattr(message, name), value)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            setattr(message, name, [fill(item_class(message, name)(), item) for item in value])
        else:
            setattr(message, name, value)
    return message


def to_time(seconds: float) -> Time:
    """Convert to a stamp."""
    return Time(**messages.time_fields(seconds))


def to_seconds(stamp: Time) -> float:
    """Convert from a stamp."""
    return nanoseconds(stamp) / 1e9


def keyframe_message(keyframe: Keyframe, header: Any, ray: Ray | None = None) -> Any:
    """Make a `Keyframe`, whose keypoints and ray are those of the camera's own image."""
    quarters, ray = keyframe.quarters, Turn(-keyframe.quarters, keyframe.image_size).ray(ray)
    keyframe = keyframe.turned(0)
    held_from = keyframe.pointing.held_from
    held = None if held_from is None else (held_from, keyframe.time)
    pointing = messages.pointing_fields(
        messages.header_fields(header), keyframe.pointing.gesture, held, ray
    )
    message = fill(msg.Keyframe(time=to_time(keyframe.time)), {"pointing": pointing})
    message.image_width, message.image_height = keyframe.image_size
    message.extra = [
        KeyValue(key=_FURTHER_ARM, value=json.dumps(asdict(arm))) for arm in keyframe.others
    ]
    if quarters:
        message.extra.append(KeyValue(key=_QUARTERS, value=str(quarters)))
    if keyframe.frame:
        image = keyframe.frame.message
        setattr(message, "compressed_image" if is_compressed(image) else "image", [image])
    return message


def keyframe_from(message: Any) -> Keyframe:
    """Read a `Keyframe`, and turn it upright."""
    is_held = nanoseconds(message.pointing.held_until) > 0
    held_from = to_seconds(message.pointing.held_from) if is_held else None
    images = [*message.image, *message.compressed_image]
    quarters = next((int(pair.value) for pair in message.extra if pair.key == _QUARTERS), 0)
    return Keyframe(
        to_seconds(message.time),
        Pointing(messages.gesture_from(message.pointing), held_from),
        Frame(images[0]) if images else None,
        (message.image_width, message.image_height),
        tuple(_arm_from(pair.value) for pair in message.extra if pair.key == _FURTHER_ARM),
    ).turned(quarters)


def _arm_from(text: str) -> Pointing:
    arm = json.loads(text)
    fields: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in arm["gesture"].items()}
    # Rounded as a stamp is, so that a point keeps its start when it becomes the clearest one.
    held_from = arm["held_from"] and to_seconds(to_time(arm["held_from"]))
    return Pointing(Gesture(**fields), held_from)


def answer_message(request: messages.Envelope, answer: Answer, latency: float) -> Any:
    """Make a `ReferentBox`."""
    return fill(msg.ReferentBox(), messages.answer_fields(request, answer, latency))
