"""Publishes pictures for people: each answer over its frame, and the two heatmaps."""

import array
import io
import logging
from typing import Any

import numpy as np
import PIL.Image
from sensor_msgs.msg import CompressedImage, Image

import cape_ros.msg as msg
from cape_model.core.answer import Answer
from cape_model.core.keypoints import Line
from cape_model.drawing.overlay import draw_answer
from cape_model.gesture.heatmaps import viewing_heatmap
from cape_model.moments.frame_buffer import FrameBuffer
from cape_model.moments.keyframes import Keyframe
from cape_model.pipeline.worker import Worker
from cape_model.recording.camera import Frame, is_compressed, nanoseconds
from cape_model.recording.messages import answer_from
from cape_ros import conversion, topics
from cape_ros.node import CapeNode, run

_log = logging.getLogger(__name__)

_EXCHANGE = 60.0  # Seconds for which replies, and "it", go back to a sentence's frame.


class OverlayNode(CapeNode):
    """Draws only what somebody has subscribed to."""

    NAME = "overlay_node"
    SETTINGS = ("timeline.buffer_megabytes", "search.max_age")

    def __init__(self) -> None:
        super().__init__()
        self._overlay = self.create_publisher(Image, topics.REFERENT_OVERLAY, topics.VIEW_QOS)
        self._heatmaps = {
            Line.H2F: self.create_publisher(Image, topics.HEATMAP_H2F, topics.VIEW_QOS),
            Line.W2F: self.create_publisher(Image, topics.HEATMAP_W2F, topics.VIEW_QOS),
        }
        self._frames = FrameBuffer(self.config.timeline.buffer_megabytes)

    def apply_config(self) -> None:
        self._frames.megabytes = self.config.timeline.buffer_megabytes
        self._frames.max_age = self.config.search.max_age + _EXCHANGE

    def start(self) -> None:
        self.apply_config()
        self._overlays = Worker(self._draw_overlay, capacity=8)
        self._views = Worker(self._draw_heatmaps, capacity=1)
        self.while_active.callback(self._overlays.stop)
        self.while_active.callback(self._views.stop)
        self.listen(msg.Keyframe, topics.KEYFRAMES, self._on_keyframe, topics.KEYFRAME_QOS)
        self.listen(msg.ReferentBox, topics.REFERENT_BOX, self._on_answer, topics.SENTENCE_QOS)

    def _on_keyframe(self, message: Any) -> None:
        keyframe = conversion.keyframe_from(message).turned(0)
        if keyframe.frame:
            self._frames.add(keyframe.time, self._compressed(keyframe.frame))
            self._views.put(keyframe)

    def _compressed(self, frame: Frame) -> Frame:
        """An answer may name any recent frame, and raw ones would fill the buffer in seconds."""
        if is_compressed(frame.message):
            return frame
        jpeg = io.BytesIO()
        PIL.Image.fromarray(frame.pixels()).save(jpeg, "JPEG", quality=80)
        data = array.array("B", jpeg.getvalue())
        return Frame(CompressedImage(header=frame.message.header, format="jpeg", data=data))

    def _on_answer(self, message: Any) -> None:
        if not message.image_width or not self._overlay.get_subscription_count():
            return
        if frame := self._frames.stamped(nanoseconds(message.header.stamp)):
            answer = answer_from(message)
            pointing = answer.pointed and self._frames.stamped(answer.pointed.stamp)
            self._overlays.put((frame, answer, pointing))
        else:
            _log.warning("No overlay for answer %d: its frame is not in the buffer", message.id)

    def _draw_overlay(self, job: tuple[Frame, Answer, Frame | None]) -> None:
        frame, answer, pointing = job
        picture = draw_answer(frame.pixels(), answer, pointing.pixels() if pointing else None)
        self._publish(self._overlay, picture, "rgb8", frame)

    def _draw_heatmaps(self, keyframe: Keyframe) -> None:
        assert keyframe.frame
        for line, publisher in self._heatmaps.items():
            if publisher.get_subscription_count():
                heat = viewing_heatmap(keyframe.pointing.gesture, line, keyframe.image_size)
                self._publish(publisher, heat, "mono8", keyframe.frame)

    def _publish(self, publisher: Any, picture: np.ndarray, encoding: str, frame: Frame) -> None:
        height, width = picture.shape[:2]
        image = Image(header=frame.message.header, height=height, width=width, encoding=encoding)
        image.step, image.data = picture[0].nbytes, array.array("B", picture.tobytes())
        publisher.publish(image)


def main() -> None:
    """Run the node."""
    run(OverlayNode)
