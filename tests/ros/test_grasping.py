"""The guide's client against the real nodes, with a real scene seen from a head that turns."""

import array
import importlib.util
import math
import os
import runpy
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

import cape_ros.msg as msg
from geometry_msgs.msg import PointStamped, PoseStamped, TransformStamped
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from visualization_msgs.msg import Marker, MarkerArray

from cape_model import Box, Status
from cape_ros import topics
from cape_ros.conversion import fill, to_seconds
from tests import turning
from tests.ros.driving import ask, collect

ROOT = Path(__file__).resolve().parents[2]
DEPTH, INFO = "camera/depth", "camera/color/camera_info"
# A long `max_age`, so that a busy machine's late frames still count.
SETTINGS = {"depth_topic": DEPTH, "target_frame": "base_link", "timeline.max_age": 20.0}


class Head(threading.Thread):
    """Publishes at 5 Hz, and turns toward `goal` by 4 degrees a frame."""

    def __init__(self, client, scene, broadcast):
        super().__init__()
        self.client, self.scene, self.broadcast = client, scene, broadcast
        self.angle = self.goal = 0.0
        self.has_tf, self.done = True, threading.Event()

    def run(self):
        while not self.done.wait(0.2):
            self.angle += np.clip(self.goal - self.angle, -4, 4)
            now = self.client.node.get_clock().now().nanoseconds / 1e9
            if self.has_tf:
                pose = turning.MOUNT @ turning.turn(self.angle)
                fields = turning.transform_fields(now, "base_link", turning.CAMERA, pose)
                self.broadcast(fill(TransformStamped(), fields))
            self.client.send(INFO, fill(CameraInfo(), self.scene.info))
            for topic, samples in (
                (DEPTH, self.scene.millimetres(self.angle)),
                (self.client.config.image_topic, self.scene.colour(self.angle)),
            ):
                fields = turning.image_fields(now, samples)
                fields["data"] = array.array("B", fields["data"].tobytes())
                self.client.send(topic, fill(Image(), fields))

    def turn_to(self, degrees):
        self.goal = degrees
        self.client.wait(lambda: self.angle == degrees, "the head")
        seen = self.client.frames_analysed
        self.client.wait(lambda: self.client.frames_analysed >= seen + 6, "the pose node")


@pytest.fixture(scope="module")
def robot(start_nodes, data):
    has_tf2 = importlib.util.find_spec("tf2_ros") is not None
    with pytest.MonkeyPatch.context() as patch:
        if not has_tf2:
            patch.setenv("PYTHONPATH", str(ROOT / "tests/ros/stand_ins"), prepend=os.pathsep)
        with start_nodes(**SETTINGS) as client:
            for topic, kind in ((client.config.image_topic, Image), (DEPTH, Image)):
                client.open(topic, kind)
            client.open(INFO, CameraInfo)
            if has_tf2:
                from tf2_ros import TransformBroadcaster

                broadcast = TransformBroadcaster(client.node).sendTransform
            else:
                broadcast = client.node.create_publisher(TransformStamped, "stand_in_tf", 9).publish
            head = Head(client, turning.TurningHead(data), broadcast)
            head.start()
            yield SimpleNamespace(client=client, head=head)
            head.done.set()
            head.join()


@pytest.fixture
def heard(robot):
    """Subscribes for the length of one test."""
    before = set(robot.client.node.subscriptions)
    yield lambda kind, topic: collect(robot.client, kind, topic)
    for subscription in set(robot.client.node.subscriptions) - before:
        robot.client.node.destroy_subscription(subscription)
    wait_for_readers(robot.client, 1)


@pytest.fixture
def guide_client(robot, heard):
    namespace = robot.client.node.get_namespace()
    node = runpy.run_path(ROOT / "examples/fetch_client.py")["FetchClient"](namespace=namespace)
    executor, done = SingleThreadedExecutor(), threading.Event()
    executor.add_node(node)

    def spin():
        while not done.is_set():
            executor.spin_once(timeout_sec=0.1)

    thread = threading.Thread(target=spin)
    thread.start()
    wait_for_readers(robot.client, 2)
    yield
    done.set()
    thread.join()
    node.destroy_node()


def wait_for_readers(client, count):
    camera = client.node.resolve_topic_name(client.config.image_topic)
    client.wait(lambda: client.node.count_subscribers(camera) == count, "the camera's readers")


def xyz(point):
    return point.x, point.y, point.z


def test_the_guides_client_gets_a_goal_a_cloud_and_a_track(robot, heard, guide_client):
    client, head = robot.client, robot.head
    goals, clouds = heard(PoseStamped, "goal_pose"), heard(PointCloud2, "grasp_planner/cloud")
    gazes, tracks = heard(PointStamped, "look_at"), heard(msg.ReferentTrack, topics.REFERENT_TRACK)
    masks, markers = heard(Image, topics.REFERENT_MASK), heard(MarkerArray, topics.REFERENT_MARKERS)
    described = heard(msg.Referents, topics.REFERENTS)
    head.turn_to(4)
    answer = ask(client, "that cup on the floor")
    client.wait(lambda: goals and clouds and masks and markers and described, "the outputs")

    (referent,) = described[0].referents
    assert (described[0].id, referent.status) == (answer.id, Status.RESOLVED)
    assert (answer.header.frame_id, referent.header.frame_id) == (turning.CAMERA, "base_link")
    assert referent.from_mask and math.dist(xyz(referent.position), turning.CUP_IN_BASE) < 0.03
    assert 0.05 < referent.cuboid_size.z < 0.15 and abs(referent.cuboid_pose.orientation.x) < 0.15
    cube = next(marker for marker in markers[0].markers if marker.type == Marker.CUBE)
    assert (cube.header, cube.pose) == (referent.header, referent.cuboid_pose)

    assert goals[0].header == clouds[0].header == referent.header
    stop = xyz(goals[0].pose.position)[:2]
    assert math.dist(stop, turning.CUP_IN_BASE[:2]) == pytest.approx(0.6, abs=0.03)
    points = np.frombuffer(clouds[0].data, "<f4").reshape(clouds[0].width, 4)[:, :3]
    assert len(points) > 300 and np.linalg.norm(points - turning.CUP_IN_BASE, axis=1).max() < 0.15
    rows, columns = np.nonzero(np.reshape(masks[0].data, (480, 640)))
    around = Box(columns.min(), rows.min(), columns.max(), rows.max())
    assert masks[0].header == answer.header and around.iou(head.scene.cup(4)) > 0.6

    for angle, state in ((-28, msg.ReferentTrack.PREDICTED), (8, msg.ReferentTrack.SEEN)):
        head.turn_to(angle)
        now = time.time()
        client.wait(lambda: to_seconds(tracks[-1].header.stamp) > now, "the track")  # noqa: B023
        track = tracks[-1]
        assert (track.id, track.state) == (referent.track_id, state)
        assert math.dist(xyz(track.position), turning.CUP_IN_BASE) < 0.04
    assert Box(track.x_min, track.y_min, track.x_max, track.y_max).iou(head.scene.cup(8)) > 0.5
    assert gazes[-1].header.frame_id == "base_link"


def test_each_transcript_has_its_referents_and_a_lost_transform_is_named(robot, heard):
    client, head = robot.client, robot.head
    described = heard(msg.Referents, topics.REFERENTS)
    head.has_tf = False
    head.turn_to(0)
    answers = [ask(client, sentence) for sentence in ("thank you", "that cup on the floor")]
    head.has_tf = True
    client.wait(lambda: len(described) == 2, "the referents")

    assert [each.id for each in described] == [answer.id for answer in answers]
    assert described[0].referents == []
    (referent,) = described[1].referents
    assert referent.has_box and not (referent.has_position or referent.from_mask)
    assert f"no transform from {turning.CAMERA} to base_link" in referent.detail
    assert answers[1].referent.has_position and "no transform" in answers[1].detail
