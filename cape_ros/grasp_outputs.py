"""What a robot needs to act on an answer: its referents, markers, mask, cloud and track."""

import logging

from builtin_interfaces.msg import Time
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

import cape_ros.msg as msg
from cape_model.core.answer import Answer, Status
from cape_model.core.errors import CapeError
from cape_model.pipeline.answered import Answered
from cape_model.pipeline.pipeline import Pipeline
from cape_model.pipeline.worker import Worker
from cape_model.recording.camera import Frame
from cape_model.recording.messages import stamp_fields
from cape_model.recording.referent_messages import referents_fields
from cape_model.space.frames import move_points
from cape_model.space.refining import Shape
from cape_ros import conversion, topics
from cape_ros.markers import markers_of
from cape_ros.node import CapeNode
from cape_ros.shapes import cloud_message, mask_message
from cape_ros.track_output import TrackOutput

_log = logging.getLogger(__name__)

_MAX_BACKLOG = 4  # Answers that may wait for a mask. Beyond that the oldest go without.


class GraspOutputs:
    """Publishes on a thread of its own, so that a mask keeps no `referent_box` waiting."""

    def __init__(self, node: CapeNode) -> None:
        self._node, advertise = node, node.create_publisher
        self._referents = advertise(msg.Referents, topics.REFERENTS, topics.SENTENCE_QOS)
        self._markers = advertise(MarkerArray, topics.REFERENT_MARKERS, topics.VIEW_QOS)
        self._mask = advertise(Image, topics.REFERENT_MASK, topics.VIEW_QOS)
        self._cloud = advertise(PointCloud2, topics.REFERENT_CLOUD, topics.VIEW_QOS)
        self._track = TrackOutput(node)

    def start(self, pipeline: Pipeline) -> None:
        """Serve a pipeline while the node is active."""
        self._placer, self._is_loaded = pipeline.placer, False
        self._worker = Worker(self._send, capacity=topics.SENTENCE_QOS.depth)
        self._node.while_active.callback(self._stop)
        self._node.every(0.5, self._load_if_wanted)
        self._track.start(pipeline)

    def publish(self, done: Answered) -> None:
        """Take an answer that has gone out on `referent_box`, without blocking."""
        self._worker.put(done)
        self._track.follow(done)

    def _stop(self) -> None:
        for done in self._worker.stop():
            self._describe(done, done.answer)
        del self._placer

    def _wants_masks(self) -> bool:
        subscribers = self._mask.get_subscription_count() + self._cloud.get_subscription_count()
        space = self._node.config.space
        return bool(subscribers or space.always_mask or space.outline)

    def _load_if_wanted(self) -> None:
        if not self._is_loaded and self._wants_masks():
            self._is_loaded = True
            self._worker.when_idle(self._placer.load_masks)

    def _send(self, done: Answered) -> None:
        answer, shape = done.answer, None
        try:
            if done.by_masks and self._wants_masks() and self._worker.unfinished <= _MAX_BACKLOG:
                answer, shape = done.by_masks()
            if shape and done.request.moment:
                self._send_shape(shape, done.request.moment.frame, answer.status)
        finally:  # `referents` is owed whatever became of the mask.
            self._describe(done, answer)

    def _describe(self, done: Answered, answer: Answer) -> None:
        message = conversion.fill(msg.Referents(), referents_fields(done.request.envelope, answer))
        self._referents.publish(message)
        if answer.image_size and self._markers.get_subscription_count():
            self._markers.publish(markers_of(message))

    def _send_shape(self, shape: Shape, image: Frame, status: Status) -> None:
        header = image.message.header
        if self._mask.get_subscription_count():
            self._mask.publish(mask_message(header, shape.mask))
        # A bare cloud cannot say that it is a guess, and a grasp planner would take it.
        if not (status == Status.RESOLVED and shape.solid and self._cloud.get_subscription_count()):
            return
        try:
            points = move_points(shape.solid.points, self._placer.poses.to_target(image))
        except CapeError as error:
            _log.debug("No cloud: %s", error)  # The referent's `detail` says so.
            return
        x, y = shape.solid.pixels.astype(int).T
        poses = self._placer.poses
        stamp = Time(**stamp_fields(poses.stamp_for(image)))
        placed = Header(stamp=stamp, frame_id=poses.frame_for(image))
        self._cloud.publish(cloud_message(placed, points, image.pixels()[y, x]))
