"""The subscriptions that a position needs."""

from typing import Any

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from cape_model.moments.depth_stream import DepthStream
from cape_model.recording.camera import IMAGE_TYPES, Frame
from cape_model.recording.depth import CAMERA_INFO_TYPES, camera_info_topic_of
from cape_ros.node import CapeNode
from cape_ros.subscriber import MatchingSubscriber


def subscribe_to_depth(node: CapeNode, stream: DepthStream | None) -> dict[str, MatchingSubscriber]:
    """Feed a stream while the node is active. Return the inputs whose silence is a fault."""
    if stream is None:
        return {}

    def on_depth(image: Any) -> None:
        stream.add(Frame(image), node.now())

    topic = node.config.depth_topic
    info = node.config.camera_info_topic or camera_info_topic_of(node.config.image_topic)
    depth_info = camera_info_topic_of(topic)
    if node.resolve_topic_name(depth_info) != node.resolve_topic_name(info):
        node.listen(CameraInfo, depth_info, stream.add_depth_info, qos_profile_sensor_data)
    names = [topic, f"{topic}/compressedDepth"]
    return {
        "depth": MatchingSubscriber(node, names, IMAGE_TYPES, on_depth, depth=2),
        "camera info": MatchingSubscriber(
            node, [info], CAMERA_INFO_TYPES, stream.add_camera_info, depth=1
        ),
    }
