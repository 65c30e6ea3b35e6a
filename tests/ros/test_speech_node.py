"""A synthesised voice through the real speech node, as each fork of audio_common sends it."""

import array
import statistics
import time

import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")
audio = pytest.importorskip("audio_common_msgs.msg", reason="run `make test`")

from rclpy.qos import QoSProfile, qos_profile_sensor_data
from std_msgs.msg import Bool

from cape_model import Status
from cape_model.drawing import drawn_scene as scene
from cape_model.recording.audio import RATE
from cape_ros import topics
from cape_ros.demo import players
from cape_ros.demo.processes import NodeProcesses
from tests import voices
from tests.ros.driving import box_of, camera, collect_diagnostics

SENTENCE = "Please give me that bottle"


def send_stamped(client, samples):
    start = time.monotonic()
    for end, part in voices.chunks(samples):
        message = audio.AudioStamped()
        message.audio.audio_data.int16_data = array.array("h", voices.pcm(part).tobytes())
        message.audio.info.channels, message.audio.info.rate = 1, RATE
        players.sleep_until(start + end)
        client.send("audio", message)


def test_both_forks_give_an_answer_and_a_muted_voice_gives_none(client, tmp_path):
    said = voices.track(2.6, (0.2, voices.spoken(SENTENCE)))
    with (
        (tmp_path / "speech.log").open("w") as log,
        NodeProcesses(client.nodes.namespace, {"audio_topic": "audio"}, log, ["speech_node"]),
        camera(client, players.jpeg_message(scene.draw_scene(2))),
    ):
        client.open("audio", audio.AudioStamped, qos_profile_sensor_data)
        client.open(topics.MUTE, Bool)
        mute = client.node.resolve_topic_name(topics.MUTE)
        client.wait(lambda: client.node.count_subscribers(mute) >= 2, "both nodes")
        for is_muted, sound in ((True, voices.spoken("shall I get the red laptop")), (False, said)):
            client.send(topics.MUTE, Bool(data=is_muted))
            send_stamped(client, voices.track(0.3))
            send_stamped(client, sound)
        client.wait(lambda: client.answers, "the first answer")

        client.open("audio", audio.AudioData, QoSProfile(depth=100))
        for frame in voices.mp3_frames(said[: -RATE // 2]):  # It stops before the pause is over.
            client.send("audio", audio.AudioData(data=array.array("B", frame)))
        client.wait(lambda: client.answers[1:], "the second answer")
    assert len(client.answers) == 2
    for answer in client.answers:
        assert "that bottle" in answer.transcript and answer.status == Status.RESOLVED
        assert box_of(answer).iou(scene.BOTTLES[2]) > 0.7


@pytest.mark.slow
def test_the_box_follows_the_speech_little_later_than_the_words(client, tmp_path):
    said, ratios = voices.spoken(SENTENCE), []
    seconds = len(said) / RATE
    with (
        (tmp_path / "speech.log").open("w") as log,
        NodeProcesses(client.nodes.namespace, {"audio_topic": "audio"}, log, ["speech_node"]),
        camera(client, players.jpeg_message(scene.draw_scene(2))),
    ):
        statuses = collect_diagnostics(client)
        client.open("audio", audio.AudioStamped, qos_profile_sensor_data)
        for _ in range(9):
            before, ended = len(client.answers), time.monotonic() + 0.2 + seconds
            send_stamped(client, voices.track(seconds + 2, (0.2, said)))
            client.wait(lambda count=before: client.answers[count:], "the answer")
            [answer], wait = client.answers[before:], client.answered_at - ended
            time.sleep(1.2)  # For the next diagnostics.
            values = {pair.key: pair.value for pair in statuses["speech_node"].values}
            own = float(values["recogniser time (s)"])
            print(f"{wait:.2f} s to the box, {own:.2f} s of it the recogniser's")
            ratios.append(wait / own)
            assert answer.status == Status.RESOLVED
    assert statistics.median(ratios) <= 1.5
