"""An answer in the standard message types that other packages understand."""

from typing import Any

from geometry_msgs.msg import Point, PointStamped, Vector3
from rclpy.duration import Duration
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from cape_model.core.answer import Status
from cape_ros import topics
from cape_ros.subscriber import message_class

_GREEN, _AMBER, _BLUE = (0.17, 1.0, 0.42), (1.0, 0.77, 0.0), (0.0, 0.72, 1.0)
_RAY_LENGTH = 3.0
_MARKER_SECONDS = 15


class StandardOutputs:
    """Publishes a point, RViz markers and, where vision_msgs is installed, detections."""

    def __init__(self, node: Node) -> None:
        self._point = node.create_publisher(
            PointStamped, topics.REFERENT_POINT, topics.SENTENCE_QOS
        )
        self._markers = node.create_publisher(MarkerArray, topics.REFERENT_MARKERS, topics.VIEW_QOS)
        self._detections = None
        if kind := message_class("vision_msgs/msg/Detection2DArray"):
            self._detections = node.create_publisher(
                kind, topics.REFERENT_DETECTIONS, topics.SENTENCE_QOS
            )

    def publish(self, answer: Any) -> None:
        """Pass a `ReferentBox` on."""
        if not answer.image_width:
            return
        # A bare point cannot say that it is a guess, so only a sure answer gives one.
        if answer.status == Status.RESOLVED and answer.referent.has_position:
            self._point.publish(PointStamped(header=answer.header, point=answer.referent.position))
        if self._markers.get_subscription_count():
            self._markers.publish(_markers(answer))
        if self._detections:
            self._detections.publish(_detections(answer))


def _contenders(answer: Any) -> list[Any]:
    """The referent, and its rival if the answer is ambiguous."""
    by_status = {Status.RESOLVED: 1, Status.AMBIGUOUS: 2}
    return [answer.referent, *answer.alternatives][: by_status.get(answer.status, 0)]


def _markers(answer: Any) -> MarkerArray:
    markers = [Marker(header=answer.header, action=Marker.DELETEALL)]

    def add(kind: int, scale: tuple[float, ...], rgb: tuple[float, ...], alpha: float) -> Marker:
        marker = Marker(header=answer.header, ns="referent", id=len(markers), type=kind)
        marker.scale = Vector3(**dict(zip("xyz", scale, strict=True)))
        marker.color = ColorRGBA(**dict(zip("rgb", rgb, strict=True)), a=alpha)
        marker.lifetime = Duration(seconds=_MARKER_SECONDS).to_msg()
        markers.append(marker)
        return marker

    colour = _GREEN if answer.status == Status.RESOLVED else _AMBER
    for candidate in filter(lambda c: c.has_position, _contenders(answer)):
        size, at = candidate.size, candidate.position
        add(Marker.CUBE, (size.x, size.y, max(size.z, 0.02)), colour, 0.5).pose.position = at
        label = add(Marker.TEXT_VIEW_FACING, (0.0, 0.0, 0.06), colour, 1.0)
        label.text, label.pose.position = candidate.label, Point(x=at.x, y=at.y - size.y, z=at.z)
    if answer.pointing.has_ray:
        start, step = answer.pointing.ray_origin, answer.pointing.ray_direction
        end = Point(**{a: getattr(start, a) + _RAY_LENGTH * getattr(step, a) for a in "xyz"})
        add(Marker.ARROW, (0.01, 0.03, 0.05), _BLUE, 1.0).points = [start, end]
    return MarkerArray(markers=markers)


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
