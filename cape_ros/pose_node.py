"""Reads the camera, and publishes who points where."""

import time
from typing import Any

import cape_ros.msg as msg
from cape_model.core.errors import CapeError
from cape_model.pipeline.frame_gate import FrameGate
from cape_model.pipeline.keyframes import Keyframer
from cape_model.pipeline.worker import Worker
from cape_model.recording.camera import IMAGE_TYPES, Frame
from cape_ros import conversion, topics
from cape_ros.diagnostics import Diagnostics
from cape_ros.node import CapeNode, run
from cape_ros.subscriber import MatchingSubscriber


class PoseNode(CapeNode):
    """The camera's only reader: two subscribers would each drop different frames."""

    NAME = "pose_node"
    SETTINGS = ("image_topic", "pose.")

    def __init__(self) -> None:
        super().__init__()
        self._keyframes = self.create_publisher(msg.Keyframe, topics.KEYFRAMES, topics.KEYFRAME_QOS)
        self._pointing = self.create_publisher(msg.Pointing, topics.POINTING, topics.VIEW_QOS)
        self._problem, self._seconds = "", 0.0

    def load(self) -> None:
        self._gate = FrameGate(self.config.pose)
        self._keyframer = Keyframer(self.config.pose)
        self.while_configured.callback(self._keyframer.close)

    def apply_config(self) -> None:
        self._gate.config = self._keyframer.config = self.config.pose

    def start(self) -> None:
        self._worker = Worker(self._analyse, capacity=1)
        self.while_active.callback(self._worker.stop)
        topic = self.config.image_topic
        # image_transport publishes the compressed stream under the raw one's name.
        camera = MatchingSubscriber(
            self, [topic, f"{topic}/compressed"], IMAGE_TYPES, self._on_image, depth=2
        )

        Diagnostics(self, {"image": camera}, self._health)

    def _health(self) -> tuple[dict[str, str], list[str]]:
        return {"pose time (s)": f"{self._seconds:.3f}"}, list(filter(None, [self._problem]))

    def _on_image(self, image: Any) -> None:
        frame = Frame(image)
        if (taken := self._gate.admit(frame, self.now())) is not None:
            self._worker.put((frame, taken))

    def _analyse(self, job: tuple[Frame, float]) -> None:
        started = time.monotonic()
        try:
            keyframe = self._keyframer.process(*job)
        except CapeError as error:
            self._problem = f"Skipped a camera frame: {error}"
            self.get_logger().warning(self._problem, throttle_duration_sec=5)
            return
        self._problem, self._seconds = "", time.monotonic() - started
        message = conversion.keyframe_message(keyframe, job[0].message.header)
        self._keyframes.publish(message)
        self._pointing.publish(message.pointing)


def main() -> None:
    """Run the node."""
    run(PoseNode)
