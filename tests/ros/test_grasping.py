"""The guide's client against the real nodes, with a real scene seen from a head that turns."""

import importlib.util
import math
import os
import runpy
import threading
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

import cape_ros.msg as msg
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PointStamped, PoseStamped, TransformStamped
from rclpy.executors import SingleThreadedExecutor
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, PointCloud2
from visualization_msgs.msg import Marker, MarkerArray

from cape_model import Box, Status
from cape_model.core.turns import Turn
from cape_model.space.frames import move_points
from cape_ros import topics
from cape_ros.conversion import fill, to_seconds, to_time
from cape_ros.demo.head import STAND_INS
from cape_ros.demo.players import jpeg_message
from tests import turning
from tests.ros.driving import ask, box_of, collect, parameter_set

ROOT = Path(__file__).resolve().parents[2]
DEPTH, INFO = "camera/depth", "camera/color/camera_info"
ASIDE = -18  # Degrees. The man is still in the picture, and the cup is not.
SETTINGS = {"depth_topic": DEPTH, "target_frame": "base_link", "use_sim_time": True}


class Head:
    """Steps simulated time by a frame once the pose node has the last, so load changes nothing."""

    def __init__(self, client, scene, broadcast):
        self.client, self.scene, self.broadcast = client, scene, broadcast
        self.angle, self.now, self.has_tf = 0.0, 1000.0, True
        self.mounted = Turn(0, turning.SIZE)

    def turn_to(self, degrees):
        while self.angle != degrees:
            self.angle += np.clip(degrees - self.angle, -7, 7)
            self.step()
        for _ in range(3):
            self.step()

    def step(self):
        client, seen, self.now = self.client, self.client.frames_analysed, self.now + 0.25
        client.send("/clock", Clock(clock=to_time(self.now)))
        if self.has_tf:
            pose = turning.MOUNT @ turning.turn(self.angle) @ self.mounted.matrix.T
            fields = turning.transform_fields(self.now, "base_link", turning.CAMERA, pose)
            self.broadcast(fill(TransformStamped(), fields))
        k, (width, height) = self.scene.matrix.copy(), self.mounted.new_size
        k[:2, 2] = self.mounted.point(*k[:2, 2])
        client.send(INFO, CameraInfo(width=width, height=height, k=k.ravel()))
        millimetres = self.mounted.image(self.scene.millimetres(self.angle))
        png = cv2.imencode(".png", millimetres)[1].tobytes()
        depth = CompressedImage(format="16UC1; compressedDepth", data=bytes(12) + png)
        colour = jpeg_message(self.mounted.image(self.scene.colour(self.angle)))
        for topic, image in ((DEPTH, depth), (client.config.image_topic, colour)):
            image.header.stamp, image.header.frame_id = to_time(self.now), turning.CAMERA
            time.sleep(0.02)
            client.send(topic, image)
        client.wait(lambda: client.frames_analysed > seen, "the pose node")


@pytest.fixture(scope="module")
def robot(start_nodes, data):
    has_tf2 = importlib.util.find_spec("tf2_ros") is not None
    with pytest.MonkeyPatch.context() as patch:
        if not has_tf2:
            patch.setenv("PYTHONPATH", str(STAND_INS), prepend=os.pathsep)
        with start_nodes(**SETTINGS) as client:
            for topic in (client.config.image_topic, DEPTH):
                client.open(topic, CompressedImage)
            client.open(INFO, CameraInfo)
            client.open("/clock", Clock)
            if has_tf2:
                from tf2_ros import TransformBroadcaster

                broadcast = TransformBroadcaster(client.node).sendTransform
            else:
                client.open("tf", TransformStamped)  # In the nodes' namespace.
                broadcast = partial(client.send, "tf")
            head = Head(client, turning.TurningHead(data), broadcast)
            yield SimpleNamespace(client=client, head=head)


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
    yield node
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
    for _ in range(5):  # Until every frame from before the turn is too old to answer from.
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
        client.wait(lambda: tracks and to_seconds(tracks[-1].header.stamp) == head.now, "the track")
        track = tracks[-1]
        assert (track.id, track.state) == (referent.track_id, state)
        assert math.dist(xyz(track.position), turning.CUP_IN_BASE) < 0.04
    assert Box(track.x_min, track.y_min, track.x_max, track.y_max).iou(head.scene.cup(8)) > 0.5
    assert gazes[-1].header.frame_id == "base_link"

    cancels = []
    nav2 = client.node.create_service(
        CancelGoal,
        "navigate_to_pose/_action/cancel_goal",
        lambda call, response: cancels.append(call) or response,
    )
    client.wait(guide_client.brake.service_is_ready, "the stand-in for Nav2")
    for sentence in ("Don't touch that cup.", "That's a nice cup.", "Wait.", "Stop!"):
        assert ask(client, sentence).status == Status.REJECTED
    client.wait(lambda: len(described) == 5 and len(cancels) == 3, "the cancellations")
    client.node.destroy_service(nav2)
    [forbidden] = described[1].referents
    assert (forbidden.role, forbidden.has_position) == (msg.Referent.ROLE_MENTIONED, True)
    assert (len(goals), len(clouds), len(masks)) == (1, 1, 1)


def test_a_head_that_obeys_finds_the_cup_and_then_remembers_it(robot, heard, guide_client):
    client, head = robot.client, robot.head
    gazes, goals = heard(PointStamped, "look_at"), heard(PoseStamped, "goal_pose")
    described, masks = heard(msg.Referents, topics.REFERENTS), heard(Image, topics.REFERENT_MASK)
    places, before = heard(PointStamped, topics.REFERENT_LOOK_AT), len(client.answers)
    with parameter_set(client, "search.max_age", 0.0):
        for _ in range(6):
            head.turn_to(ASIDE)
        client.say("bring me that cup")
        client.wait(lambda: places and places[0] in gazes, "the place to look at")
        assert places[0].header.frame_id == "base_link"
        client.say("thank you")
        client.wait(lambda: client.answers[before:], "the later sentence's answer")
        x, _, z = move_points(xyz(places[0].point), np.linalg.inv(turning.MOUNT))
        for _ in range(2):
            head.turn_to(round(math.degrees(math.atan2(x, z))))
        client.wait(lambda: goals and masks and len(described) == 2, "the cup")
    thanks, found = client.answers[before:]
    assert (thanks.id, found.status) == (found.id + 1, Status.RESOLVED)
    assert box_of(found).iou(head.scene.cup(head.angle)) > 0.6
    assert math.dist(xyz(described[1].referents[0].position), turning.CUP_IN_BASE) < 0.04
    client.wait(lambda: any(o.header == found.header for o in client.overlays), "the overlay")
    assert client.overlays[-1].width == 2 * turning.SIZE[0]
    assert client.speech[-1].data == "The cup, all right."

    for _ in range(4):
        head.turn_to(ASIDE)
    again = ask(client, "where is the cup?")
    assert (again.status, len(places)) == (Status.RESOLVED, 1)
    assert 1 < float({pair.key: pair.value for pair in again.extra}["seen_ago"]) < 10
    client.wait(lambda: len(described) == 3 and len(masks) == 2, "the outputs that follow the box")


def test_each_transcript_has_its_referents_and_a_lost_transform_is_named(robot, heard):
    client, head = robot.client, robot.head
    described = heard(msg.Referents, topics.REFERENTS)
    head.has_tf = False
    for _ in range(5):  # Until every frame that had a transform is too old to answer from.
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


def test_a_camera_on_its_side_gives_its_own_pixels_and_the_true_place(robot, heard):
    client, head = robot.client, robot.head
    described, masks = heard(msg.Referents, topics.REFERENTS), heard(Image, topics.REFERENT_MASK)
    head.mounted = turn = Turn(1, turning.SIZE)
    for _ in range(5):  # Until every upright frame is too old to answer from.
        head.turn_to(0)
    answer = ask(client, "that cup on the floor")
    head.mounted = Turn(0, turning.SIZE)
    client.wait(lambda: described and masks, "the outputs")

    assert answer.pointing.is_pointing and box_of(answer).iou(turn.box(turning.CUP)) > 0.7
    assert (masks[0].width, masks[0].height) == turn.new_size
    assert math.dist(xyz(described[0].referents[0].position), turning.CUP_IN_BASE) < 0.03
