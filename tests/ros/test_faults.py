"""Each fault gives a clear status, and the next good request succeeds."""

import array
import resource
import time
from collections import Counter

import psutil
import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from sensor_msgs.msg import Image
from std_msgs.msg import Int32

from cape_model import Status
from cape_model.drawing import drawn_scene as scene
from cape_ros.demo import players
from tests.ros.driving import all_answers, ask, box_of, camera, collect_diagnostics, logged


def pointing_at(bottle):
    return players.raw_message(scene.draw_scene(bottle))


def assert_recovered(client, bottle=1, **options):
    with camera(client, pointing_at(bottle), **options):
        answer = ask(client, "that bottle")
    assert box_of(answer).iou(scene.BOTTLES[bottle]) > 0.7, answer.detail
    return answer


def wait_for_log(client, text):
    client.wait(lambda: text in logged(client), f"the log to say {text!r}", timeout=20)


def test_a_starved_input_names_its_topic_and_the_cause(client):
    topic = client.node.resolve_topic_name(client.config.image_topic)
    diagnostics = collect_diagnostics(client)
    wait_for_log(client, f"Nothing arrives on {topic}: it has no publisher")
    publisher = client.node.create_publisher(Int32, topic, 1)
    wait_for_log(client, "it has the wrong type, std_msgs/msg/Int32")
    client.wait(
        lambda: any("wrong type" in s.message for s in list(diagnostics.values())), "diagnostics"
    )
    client.node.destroy_publisher(publisher)
    time.sleep(0.3)
    assert_recovered(client)


def test_a_camera_that_stops_or_sends_rubbish_is_not_passed_off_as_current(client):
    assert_recovered(client, 0)
    short = Image(
        width=640, height=480, step=1920, encoding="rgb8", data=array.array("B", [1] * 99)
    )
    for _ in range(35):
        players.show(client, short)
        time.sleep(0.1)
    assert ask(client, "that bottle").status == Status.NO_IMAGE
    assert "Skipped a camera frame: a 640x480 rgb8 image" in logged(client)
    assert_recovered(client, 2)


@pytest.mark.parametrize("offset", [None, -86400, 86400])
def test_zero_stamps_and_a_camera_with_its_own_clock(client, offset):
    def show(client, image):
        if offset:
            image.header.stamp = client.node.get_clock().now().to_msg()
            image.header.stamp.sec += offset
        client.send(client.config.image_topic, image)

    answer = assert_recovered(client, {None: 0, -86400: 2, 86400: 3}[offset], show=show)
    assert answer.header.stamp.sec == pytest.approx(time.time() + (offset or 0), abs=30)


def test_a_resolution_that_changes(client):
    assert_recovered(client, 2)
    smaller = scene.draw_scene(1)[::2, ::2]
    with camera(client, players.raw_message(smaller)):
        answer = ask(client, "that bottle")
    assert (answer.image_width, round(box_of(answer).centre[0] / 10)) == (480, 38)


def test_a_burst_and_odd_transcripts_get_one_answer_each(client):
    odd = ["x" * 100_000, "", "[BLANK_AUDIO]", "把那个给我 🙏"]
    with camera(client, pointing_at(1)):
        for text in [*odd, *(f"that bottle, {n}" for n in range(200))]:
            client.say(text)
        answers = sorted(all_answers(client), key=lambda answer: answer.id)
    assert [answer.id for answer in answers] == list(range(answers[0].id, answers[0].id + 204))
    assert [answer.status for answer in answers[:3]] == [Status.REJECTED] * 3
    assert "over the limit of 1000" in answers[0].detail
    assert (answers[3].transcript, answers[3].referent.label) == (odd[3], "bottle")
    outcomes = Counter(
        answer.detail if answer.status == Status.REJECTED else answer.referent.label
        for answer in answers[4:]
    )
    assert outcomes.keys() == {"bottle", "32 transcripts are waiting already"}
    assert_recovered(client, 3)


def test_running_out_of_memory_in_the_model(client):
    process = psutil.Process(client.nodes.processes["referent_node"].pid)
    unlimited = process.rlimit(resource.RLIMIT_DATA)
    with camera(client, players.jpeg_message(scene.draw_scene(2).repeat(6, 0).repeat(6, 1))):
        process.rlimit(resource.RLIMIT_DATA, (process.memory_info().data + 2**24, unlimited[1]))
        try:
            answer = ask(client, "that bottle")
        finally:
            process.rlimit(resource.RLIMIT_DATA, unlimited)
        assert ask(client, "that bottle").pointing.is_pointing  # The fault has not cost the point.
    assert answer.status == Status.ERROR
    assert "memory" in answer.detail.lower()
    assert_recovered(client)


def test_the_pose_node_killed_and_restarted(client):
    assert_recovered(client, 2)
    pose = client.nodes.processes.pop("pose_node")
    pose.kill()
    pose.wait()
    time.sleep(3.1)
    assert ask(client, "that bottle").status == Status.NO_IMAGE
    health = collect_diagnostics(client)

    def is_starved():
        return "referent_node" in health and "No recent keyframe" in health["referent_node"].message

    client.wait(is_starved, "the referent node to miss its keyframes")
    client.nodes.start("pose_node")
    with camera(client, pointing_at(0)):  # DDS may introduce it to the referent node last.
        client.wait(lambda: not is_starved(), "the keyframes to arrive again", timeout=20)
    assert_recovered(client, 0)
