import os
import subprocess
import sys
import time
from contextlib import suppress

import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from cape_ros.srv import ResolveReferent
from rcl_interfaces.srv import DescribeParameters
from std_msgs.msg import Bool

from cape_model import CapeError, Status
from cape_model.drawing import drawn_scene as scene
from cape_ros import topics
from cape_ros.demo import players
from cape_ros.subscriber import message_class
from tests.conftest import ROOT
from tests.released.interface import node_offers, released
from tests.ros.conftest import SHARED_PARAMETERS
from tests.ros.driving import (
    all_answers,
    ask,
    box_of,
    call,
    camera,
    change_state,
    collect,
    collect_diagnostics,
    parameter_set,
    set_parameter,
)


def resolve(client, sentence, **more):
    return call(client, ResolveReferent, topics.RESOLVE_REFERENT, sentence=sentence, **more).answer


def picture(bottle, lift=1):
    return players.raw_message(scene.draw_scene(bottle, lift))


def test_the_service_with_an_image_the_camera_and_a_follow_up(client):
    assert box_of(resolve(client, "that bottle", image=picture(3))).iou(scene.BOTTLES[3]) > 0.7
    with camera(client, picture(0, lift=0)):
        first = resolve(client, "the bottle")
    assert first.status == Status.AMBIGUOUS
    second = resolve(client, "the left one", follows=first.id)
    assert (second.status, second.header) == (Status.RESOLVED, first.header)
    assert box_of(second).iou(scene.BOTTLES[0]) > 0.7
    assert resolve(client, "the left one", follows=999).status == Status.REJECTED
    broken = picture(0)
    broken.encoding = "h264"
    assert resolve(client, "that", image=broken).detail == "unknown image encoding 'h264'"
    assert client.answers == []


def test_parameters_are_described_and_thresholds_are_live(client):
    names = ["answer.ambiguity_ratio"]
    [described] = call(
        client, DescribeParameters, "referent_node/describe_parameters", names=names
    ).descriptors
    assert "AMBIGUOUS" in described.description
    assert described.floating_point_range[0].to_value == 1
    assert not set_parameter(client, names[0], 7).successful
    assert "only while the node is unconfigured" in set_parameter(client, "device", "cpu").reason
    with parameter_set(client, names[0], 0):
        assert resolve(client, "that bottle", image=picture(3)).status == Status.AMBIGUOUS
    assert resolve(client, "that bottle", image=picture(3)).status == Status.RESOLVED


@pytest.mark.parametrize("node", released("nodes"))
def test_the_released_topics_services_and_parameters_are_there(client, node):
    was = set(released("nodes")[node])
    if not message_class("vision_msgs/msg/Detection2DArray"):
        was = {line for line in was if "vision_msgs" not in line}
    with suppress(CapeError):  # Discovery takes a moment, and the assertion says what is lacking.
        client.wait(lambda: was <= set(node_offers(client, node)), "discovery", timeout=10)
    assert was - set(node_offers(client, node)) == set()


def test_muting(client):
    client.open(topics.MUTE, Bool)
    client.send(topics.MUTE, Bool(data=True))
    time.sleep(0.3)
    assert "muted" in ask(client, "shall I bring that bottle").detail
    client.send(topics.MUTE, Bool(data=False))
    time.sleep(1.3)
    assert ask(client, "that bottle").status != Status.REJECTED


def test_diagnostics_and_detections(client):
    vision = pytest.importorskip("vision_msgs.msg")
    detections = collect(client, vision.Detection2DArray, topics.REFERENT_DETECTIONS)
    with camera(client, picture(2)):
        answer = ask(client, "that bottle")
        statuses = collect_diagnostics(client)
        client.wait(lambda: {"pose_node", "referent_node"} <= statuses.keys(), "both nodes")
        values = {v.key: v.value for status in list(statuses.values()) for v in status.values}
    assert float(values["image rate (Hz)"]) > 3
    assert float(values["last latency (s)"]) == pytest.approx(answer.latency, abs=1e-3)
    assert values["device"] in ("cpu", "cuda")
    [detection] = detections[0].detections
    centre = detection.bbox.center.position
    assert (centre.x, centre.y) == pytest.approx(scene.BOTTLES[2].centre, abs=4)
    assert detection.results[0].hypothesis.class_id == "bottle"


def test_an_independent_dds_client_reads_the_answers(client):
    pytest.importorskip("cyclonedds")
    if os.environ.get("ROS_DISTRO") == "humble":
        pytest.skip("Humble's ROS_LOCALHOST_ONLY discovers by multicast")
    topic = client.node.resolve_topic_name(topics.REFERENT_BOX)
    before = client.node.count_subscribers(topic)
    command = [
        sys.executable,
        ROOT / "tests/ros/cyclone_reader.py",
        os.environ.get("ROS_DOMAIN_ID", "0"),
        topic,
    ]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as reader,
        camera(client, picture(1)),
    ):
        client.wait(
            lambda: client.node.count_subscribers(topic) > before, "Cyclone DDS", timeout=30
        )
        time.sleep(1)
        answer = ask(client, "that bottle")
        printed = reader.communicate(timeout=60)[0]
    assert (
        printed.strip()
        == f"{answer.id} {answer.status} that bottle bottle {answer.referent.x_min:.1f}"
    )


def test_two_instances_in_two_namespaces_and_a_recognisers_own_type(client, start_nodes):
    hri = pytest.importorskip("hri_msgs.msg")
    light = SHARED_PARAMETERS | {"detector.second_model": ""}
    with start_nodes(**light) as other, camera(client, picture(0)), camera(other, picture(3)):
        topic = other.config.transcript_topic
        other.open(topic, hri.LiveSpeech)
        other.send(topic, hri.LiveSpeech(incremental="that"))
        other.send(topic, hri.LiveSpeech(final="that bottle"))
        other.sentences_sent += 1
        first, [second] = ask(client, "that bottle"), all_answers(other)
    assert box_of(first).iou(scene.BOTTLES[0]) > 0.7
    assert box_of(second).iou(scene.BOTTLES[3]) > 0.7


def test_the_life_cycle(client):
    change_state(client, "referent_node", "DEACTIVATE", "CLEANUP")
    assert resolve(client, "that bottle", image=picture(0)).detail == "the node is not active"
    assert set_parameter(client, "device", "cpu").successful
    change_state(client, "referent_node", "CONFIGURE", "ACTIVATE")
    client.wait_until_ready()
    with camera(client, picture(1)):
        assert box_of(ask(client, "that bottle")).iou(scene.BOTTLES[1]) > 0.7
