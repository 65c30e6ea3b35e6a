"""Reads the camera, and publishes who points where."""

import sys
import time
from dataclasses import replace
from types import ModuleType
from typing import Any

import cape_ros.msg as msg
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Ray
from cape_model.gesture.ray import pointing_ray
from cape_model.moments.depth_stream import DepthStream
from cape_model.moments.frame_gate import FrameGate
from cape_model.moments.keyframes import Keyframe, Keyframer
from cape_model.moments.poses import CameraPoses
from cape_model.moments.upright import Uprighter
from cape_model.pipeline.worker import Worker
from cape_model.recording.camera import IMAGE_TYPES, Frame
from cape_model.runtime.native_logs import without_native_noise
from cape_ros import conversion, topics, transforms
from cape_ros.depth_inputs import subscribe_to_depth
from cape_ros.diagnostics import Diagnostics
from cape_ros.node import CapeNode, run
from cape_ros.subscriber import MatchingSubscriber

_DEPTH_MEGABYTES = 16  # Only the last few depth images are of use here.


class PoseNode(CapeNode):
    """The camera's only reader: two subscribers would each drop different frames."""

    NAME = "pose_node"
    SETTINGS = (
        "image_topic",
        "depth_topic",
        "camera_info_topic",
        "pose.",
        "space.image",
        "space.depth_",
        "space.fixed_frame",
        "target_frame",
    )

    def __init__(self) -> None:
        super().__init__()
        self._keyframes = self.create_publisher(msg.Keyframe, topics.KEYFRAMES, topics.KEYFRAME_QOS)
        self._pointing = self.create_publisher(msg.Pointing, topics.POINTING, topics.VIEW_QOS)
        self._problem, self._seconds = "", 0.0

    def load(self) -> None:
        self._gate = FrameGate(self.settings)
        self._keyframer = Keyframer(self.settings)
        self.while_configured.callback(self._keyframer.close)

    def start(self) -> None:
        self._poses = CameraPoses(self.settings, transforms.listen(self))
        self._keyframer.uprighter = Uprighter(self.settings, self._poses)
        self._depth = None
        if self.config.depth_topic:
            self._depth = DepthStream(self.settings, self._poses, megabytes=_DEPTH_MEGABYTES)
        inputs = subscribe_to_depth(self, self._depth)
        self._worker = Worker(self._analyse, capacity=1)
        self.while_active.callback(self._worker.stop)
        topic = self.config.image_topic
        # image_transport publishes the compressed stream under the raw one's name.
        camera = MatchingSubscriber(
            self, [topic, f"{topic}/compressed"], IMAGE_TYPES, self._on_image, depth=2
        )

        Diagnostics(self, {"image": camera, **inputs}, self._health)

    def _ray(self, keyframe: Keyframe, frame: Frame) -> Ray | None:
        """Depth is decoded only while an arm is out and somebody listens."""
        gesture = keyframe.pointing.gesture
        if not (gesture and self._depth and self._pointing.get_subscription_count()):
            return None
        frame = replace(frame, quarters=keyframe.quarters)
        depth = self._depth.choose(frame, None)
        try:
            return pointing_ray(gesture, depth.view(frame.pixels(), gesture))
        except CapeError as error:
            self._problem = f"No pointing ray: {error}"
            return None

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
        if keyframe.frame:
            self._poses.see(keyframe.frame)
        ray = self._ray(keyframe, job[0])
        message = conversion.keyframe_message(keyframe, job[0].message.header, ray)
        self._keyframes.publish(message)
        self._pointing.publish(message.pointing)


def main() -> None:
    """Run the node."""
    for name in ("matplotlib", "matplotlib.pyplot"):  # MediaPipe would load 30 MB to draw with.
        sys.modules.setdefault(name, ModuleType(name))
    with without_native_noise():
        run(PoseNode)
