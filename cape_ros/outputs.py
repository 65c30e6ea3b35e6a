"""An answer in the standard message types that other packages understand."""

from typing import Any

from geometry_msgs.msg import Point, PointStamped
from rclpy.node import Node

from cape_model.core.answer import Status
from cape_model.moments.search import LookAt
from cape_model.recording.messages import xyz_fields
from cape_ros import topics
from cape_ros.subscriber import message_class


class StandardOutputs:
    """Publishes points and, where vision_msgs is installed, detections."""

    def __init__(self, node: Node) -> None:
        self._point = node.create_publisher(
            PointStamped, topics.REFERENT_POINT, topics.SENTENCE_QOS
        )
        self._look_at = node.create_publisher(
            PointStamped, topics.REFERENT_LOOK_AT, topics.VIEW_QOS
        )
        self._clock, self._detections = node.get_clock(), None
        if kind := message_class("vision_msgs/msg/Detection2DArray"):
            self._detections = node.create_publisher(
                kind, topics.REFERENT_DETECTIONS, topics.SENTENCE_QOS
            )

    def look_at(self, place: LookAt) -> bool:
        """Ask for the camera to be turned, and say whether anything has heard it."""
        message = PointStamped(point=Point(**xyz_fields(place.point.tolist())))
        message.header.stamp, message.header.frame_id = self._clock.now().to_msg(), place.frame
        self._look_at.publish(message)
        return bool(self._look_at.get_subscription_count())

    def publish(self, answer: Any) -> None:
        """Pass a `ReferentBox` on."""
        if not answer.image_width:
            return
        # A bare point cannot say that it is a guess, so only a sure answer gives one.
        if answer.status == Status.RESOLVED and answer.referent.has_position:
            self._point.publish(PointStamped(header=answer.header, point=answer.referent.position))
        if self._detections:
            self._detections.publish(_detections(answer))


def _contenders(answer: Any) -> list[Any]:
    """The referent, and its rival if the answer is ambiguous."""
    by_status = {Status.RESOLVED: 1, Status.AMBIGUOUS: 2}
    return [answer.referent, *answer.alternatives][: by_status.get(answer.status, 0)]


def _detections(answer: Any) -> Any:
    from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

    detections = []
    for candidate in _contenders(answer):
        result = ObjectHypothesisWithPose()
        result.hypothesis.class_id, result.hypothesis.score = candidate.label, candidate.confidence
        result.pose.pose.position = candidate.position
        detection = Detection2D(header=answer.header, results=[result], id=str(answer.id))
        box = detection.bbox
        box.size_x, box.size_y = (
            candidate.x_max - candidate.x_min,
            candidate.y_max - candidate.y_min,
        )
        box.center.position.x = candidate.x_min + box.size_x / 2
        box.center.position.y = candidate.y_min + box.size_y / 2
        detections.append(detection)
    return Detection2DArray(header=answer.header, detections=detections)
