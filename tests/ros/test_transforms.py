"""What the nodes hear of TF, with `tf2_ros` or its stand-in."""

import importlib.util
import runpy
import sys
import time
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

import rclpy
from geometry_msgs.msg import TransformStamped
from rclpy.executors import SingleThreadedExecutor

from cape_model import CapeError, Config
from cape_ros import transforms
from cape_ros.conversion import fill
from cape_ros.demo.head import STAND_INS
from cape_ros.node import CapeNode
from tests import turning


def test_the_namespaces_own_tf_wins_and_is_forgotten_when_time_jumps_back(ros, monkeypatch):
    if has_tf2 := importlib.util.find_spec("tf2_ros") is not None:
        from tf2_msgs.msg import TFMessage
    else:
        stand_in = runpy.run_path(STAND_INS / "tf2_ros.py")
        monkeypatch.setitem(sys.modules, "tf2_ros", SimpleNamespace(**stand_in))
    node, executor = rclpy.create_node("listener", namespace="robot"), SingleThreadedExecutor()
    node.config, node.while_active = Config(target_frame="odom"), ExitStack()
    node.listen = partial(CapeNode.listen, node)
    heard = transforms.listen(node)
    executor.add_node(node)
    kind = TFMessage if has_tf2 else TransformStamped
    publishers = {topic: node.create_publisher(kind, topic, 10) for topic in ("/tf", "tf")}

    def x_at(seconds):
        try:
            return heard.lookup("odom", "eye", seconds * 10**9)[0, 3]
        except CapeError:
            return None

    def send(topic, seconds, x):
        pose = np.eye(4)
        pose[0, 3] = x
        one = fill(TransformStamped(), turning.transform_fields(seconds, "odom", "eye", pose))
        publishers[topic].publish(TFMessage(transforms=[one]) if has_tf2 else one)
        executor.spin_once(timeout_sec=0.05)

    def until_heard(topic, seconds, x):
        deadline = time.monotonic() + 20
        while x_at(seconds) != x:
            assert time.monotonic() < deadline
            send(topic, seconds, x)

    try:
        until_heard("/tf", 100, 1.0)
        until_heard("tf", 100, 2.0)
        for _ in range(5):
            send("/tf", 101, 3.0)
        assert x_at(101) is None
        heard.start_over(50 * 10**9)
        assert x_at(100) is None
    finally:
        node.while_active.close()
        executor.shutdown()
        node.destroy_node()
