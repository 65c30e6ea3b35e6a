"""The example's behaviour tree, against stand-ins for `find_referent` and Nav2."""

import math
import os
import runpy
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("cape_ros.action", reason="the ROS package is not built; run `make test`")
nav2 = pytest.importorskip("nav2_msgs.action")

import rclpy
from cape_ros.action import FindReferent
from cape_ros.msg import Referent, Referents
from geometry_msgs.msg import Point, PointStamped
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor, SingleThreadedExecutor
from std_msgs.msg import String

from tests.conftest import ROOT


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class World:
    """The finder asks a question and has the head turned before it ends with `find_code`."""

    def __init__(self, namespace):
        self.node = node = rclpy.create_node("world", namespace=namespace)
        self.said, self.gazes, self.goals, self.cancelled = [], [], [], []
        self.find_code, self.drive_code, self.stalls_in = 0, 0, None
        self.stalled = threading.Event()
        self.speech = node.create_publisher(String, "referent_speech", 10)
        self.look_at = node.create_publisher(PointStamped, "referent_look_at", 10)
        self.referents = node.create_publisher(Referents, "referents", 10)
        node.create_subscription(String, "say", self.said.append, 10)
        node.create_subscription(PointStamped, "look_at", self.gazes.append, 10)
        options = {"callback_group": ReentrantCallbackGroup()}
        options["cancel_callback"] = lambda _: CancelResponse.ACCEPT
        self.servers = [
            ActionServer(node, FindReferent, "find_referent", self.find, **options),
            ActionServer(node, nav2.NavigateToPose, "navigate_to_pose", self.drive, **options),
        ]

    def find(self, handle):
        until(lambda: self.speech.publish(String(data="The cup or the bowl?")) or self.said)
        until(lambda: self.look_at.publish(PointStamped()) or self.gazes)
        cup = Referent(status=Referent.RESOLVED, has_position=True, position=Point(x=3.0, y=4.0))
        cup.header.frame_id = "base_link"
        result = FindReferent.Result(error_code=self.find_code)
        result.referents.referents = [cup]
        return self.end("find", handle, result)

    def drive(self, handle):
        self.goals.append(handle.request.pose)
        return self.end("drive", handle, nav2.NavigateToPose.Result(error_code=self.drive_code))

    def end(self, name, handle, result):
        if self.stalls_in == name:
            self.stalled.set()
            until(lambda: handle.is_cancel_requested)
            self.cancelled.append(name)
            handle.canceled()
        else:
            (handle.abort if result.error_code else handle.succeed)()
        return result


@pytest.fixture(scope="module")
def errands(ros):
    namespace = f"/errand_{os.getpid()}"
    world, serving, ticking = World(namespace), MultiThreadedExecutor(3), SingleThreadedExecutor()
    node = rclpy.create_node("errand_tree", namespace=namespace)
    errand = runpy.run_path(ROOT / "examples/errand_tree.py")["Errand"](node)
    serving.add_node(world.node)
    ticking.add_node(node)
    done = threading.Event()

    def serve():
        while not done.is_set():
            serving.spin_once(timeout_sec=0.1)

    with ThreadPoolExecutor(2) as pool:
        pool.submit(serve)
        yield world, lambda: pool.submit(errand.run, ticking)
        errand.guard.is_stopped = True
        done.set()
    serving.shutdown()
    for each in (node, world.node):
        each.destroy_node()


@pytest.fixture
def world(errands):
    world, world.run = errands
    world.find_code, world.drive_code, world.stalls_in = 0, 0, None
    for heard in (world.said, world.gazes, world.goals, world.cancelled, world.stalled):
        heard.clear()
    return world


def test_it_asks_looks_and_drives_up_to_the_thing(world):
    assert world.run().result(60) == 0
    [goal] = world.goals
    stop = goal.pose.position
    assert (goal.header.frame_id, world.said[0].data) == ("base_link", "The cup or the bowl?")
    assert math.dist((stop.x, stop.y), (3, 4)) == pytest.approx(0.6)


@pytest.mark.parametrize(("find_code", "drive_code", "code"), [(2, 0, 10002), (0, 204, 204)])
def test_our_error_codes_lie_beyond_those_of_nav2(world, find_code, drive_code, code):
    world.find_code, world.drive_code = find_code, drive_code
    assert (world.run().result(60), len(world.goals)) == (code, int(not find_code))


@pytest.mark.parametrize("during", ["find", "drive"])
def test_stop_cancels_the_goal_that_is_running(world, during):
    world.stalls_in = during
    ended = world.run()
    assert world.stalled.wait(30)
    until(world.referents.get_subscription_count)
    world.referents.publish(Referents(act=Referents.ACT_CANCEL))
    assert ended.result(60) == 10007
    until(lambda: world.cancelled)
    assert (world.cancelled, len(world.goals)) == ([during], int(during == "drive"))
