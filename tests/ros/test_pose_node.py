"""The pose node alone, in this process: further arms, and the ray."""

import array
import time
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

import cape_ros.msg as msg
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from cape_model.core.geometry import angle_between
from cape_model.core.keypoints import Gesture
from cape_model.drawing.drawn_scene import BOTTLES, SIZE, draw_scene
from cape_model.gesture.tracker import Pointing
from cape_model.moments.keyframes import Keyframe
from cape_model.recording.camera import Frame
from cape_ros import conversion, topics
from cape_ros.demo.players import raw_message
from cape_ros.pose_node import PoseNode
from tests.builders import gesture_at


def test_further_arms_cross_the_wire():
    other = replace(gesture_at(300.0, arm="left"), person_id=2)
    sent = Keyframe(
        5.0, Pointing(gesture_at(1), 4.5), others=(Pointing(other, 4.25), Pointing(other))
    )
    wire = serialize_message(conversion.keyframe_message(sent, Header()))
    assert conversion.keyframe_from(deserialize_message(wire, msg.Keyframe)).others == sent.others


def test_a_lone_hand_crosses_the_wire_without_an_eye():
    hand = Gesture.of_hand((40.0, 50.0), (60.0, 55.0), confidence=0.75)
    sent = Keyframe(5.0, Pointing(hand, 4.5), others=(Pointing(replace(hand, is_showing=True), 4),))
    wire = serialize_message(conversion.keyframe_message(sent, Header()))
    message = deserialize_message(wire, msg.Keyframe)
    assert np.isnan(message.pointing.eye.x)
    assert conversion.keyframe_from(message).arms == sent.arms


def test_a_doubtful_arm_crosses_the_wire_and_is_no_point():
    sent = Keyframe(5.0, Pointing(), others=(Pointing(gesture_at(1.0, confidence=0.2), 4.5),))
    message = conversion.keyframe_message(sent, Header())
    assert not message.pointing.is_pointing
    assert conversion.keyframe_from(message).arms == sent.others


def test_with_depth_pointing_carries_the_ray(ros):
    (width, height), focal, heard = SIZE, 700.0, []
    k = [focal, 0.0, width / 2, 0.0, focal, height / 2, 0.0, 0.0, 1.0]
    wall = array.array("B", np.full((height, width), 2000, np.uint16).tobytes())
    inputs = {
        "alone/info": CameraInfo(width=width, height=height, k=k),
        "alone/depth": Image(
            width=width, height=height, step=2 * width, encoding="16UC1", data=wall
        ),
        "alone/image": raw_message(draw_scene(1)),
    }
    node, camera, executor = PoseNode(), rclpy.create_node("camera"), SingleThreadedExecutor()
    with ExitStack() as stack:
        for close in (camera.destroy_node, node.destroy_node, executor.shutdown, node.release):
            stack.callback(close)
        names = ("camera_info_topic", "depth_topic", "image_topic")
        node.set_parameters([Parameter(n, value=t) for n, t in zip(names, inputs, strict=True)])
        node.trigger_configure()
        node.trigger_activate()
        executor.add_node(node)
        executor.add_node(camera)
        camera.create_subscription(msg.Pointing, topics.POINTING, heard.append, 10)
        outputs = [(camera.create_publisher(type(m), topic, 2), m) for topic, m in inputs.items()]
        deadline = time.monotonic() + 90
        while not any(message.has_ray for message in heard) and time.monotonic() < deadline:
            header = Header(stamp=camera.get_clock().now().to_msg(), frame_id="camera")
            for publisher, message in outputs:
                message.header = header
                publisher.publish(message)
            for _ in range(10):
                executor.spin_once(timeout_sec=0.02)

    pointing = next(message for message in heard if message.has_ray)
    origin, direction = ([v.x, v.y, v.z] for v in (pointing.ray_origin, pointing.ray_direction))
    bottle = np.r_[(np.array(BOTTLES[1].centre) - (width / 2, height / 2)) * 2 / focal, 2]
    assert origin[2] == pytest.approx(2)
    assert angle_between(direction, bottle - origin) < 6


def test_a_turned_keyframe_crosses_the_wire_in_the_cameras_own_pixels():
    image = Frame(raw_message(np.zeros((48, 64, 3), np.uint8)))
    sent = Keyframe(5.0, Pointing(gesture_at(8.0, 30.0, confidence=1.0)), image, (64, 48)).turned(1)
    message = conversion.keyframe_message(sent, Header())
    assert (message.pointing.wrist.x, message.pointing.wrist.y, message.image_width) == (8, 30, 64)
    heard = conversion.keyframe_from(message)
    assert (heard.pointing, heard.frame.pixels().shape) == (sent.pointing, (64, 48, 3))
