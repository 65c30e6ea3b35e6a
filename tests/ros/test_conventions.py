import os
import subprocess
import sys
import time

import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from cape_ros.srv import ResolveReferent
from diagnostic_msgs.msg import DiagnosticArray
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.parameter import Parameter
from std_msgs.msg import Bool

from cape_model import Status
from cape_model.drawing import drawn_scene as scene
from cape_ros import topics
from cape_ros.demo import players
from tests.conftest import ROOT
from tests.ros.driving import all_answers, ask, box_of, call, camera, collect

PARAMETERS = {"detector.image_size": 540}


def resolve(client, sentence, **more):
    return call(client, ResolveReferent, topics.RESOLVE_REFERENT, sentence=sentence, **more).answer


def picture(bottle, lift=1):
    return players.raw_message(scene.draw_scene(bottle, lift))


def set_parameter(client, name, value):
    parameters = [Parameter(name, value=value).to_parameter_msg()]
    return call(
        client, SetParameters, "referent_node/set_parameters", parameters=parameters
    ).results[0]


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
    assert set_parameter(client, names[0], 0).successful
    assert resolve(client, "that bottle", image=picture(3)).status == Status.AMBIGUOUS
    assert set_parameter(client, names[0], 0.7).successful
    assert resolve(client, "that bottle", image=picture(3)).status == Status.RESOLVED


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
        arrays = collect(client, DiagnosticArray, "/diagnostics")
        client.wait(lambda: len({array.status[0].name for array in arrays}) == 2, "both nodes")
        values = {v.key: v.value for array in arrays for v in array.status[0].values}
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
    with start_nodes(**PARAMETERS) as other, camera(client, picture(0)), camera(other, picture(3)):
        topic = other.config.transcript_topic
        other.open(topic, hri.LiveSpeech)
        other.send(topic, hri.LiveSpeech(incremental="that"))
        other.send(topic, hri.LiveSpeech(final="that bottle"))
        other.sentences_sent += 1
        first, [second] = ask(client, "that bottle"), all_answers(other)
    assert box_of(first).iou(scene.BOTTLES[0]) > 0.7
    assert box_of(second).iou(scene.BOTTLES[3]) > 0.7


def test_the_life_cycle(client):
    def change(*transitions):
        for name in transitions:
            transition = Transition(id=getattr(Transition, f"TRANSITION_{name}"))
            assert call(
                client, ChangeState, "referent_node/change_state", transition=transition
            ).success

    change("DEACTIVATE", "CLEANUP")
    assert resolve(client, "that bottle", image=picture(0)).detail == "the node is not active"
    assert set_parameter(client, "device", "cpu").successful
    change("CONFIGURE", "ACTIVATE")
    client.wait_until_ready()
    with camera(client, picture(1)):
        assert box_of(ask(client, "that bottle")).iou(scene.BOTTLES[1]) > 0.7
