import array
import os
import shutil
import signal
import subprocess
from contextlib import closing, contextmanager

import pytest

pytest.importorskip("launch_ros", reason="needs an installed ROS 2")
pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from lifecycle_msgs.srv import GetState
from rclpy.qos import QoSProfile

from cape_model import Config, Status
from cape_model.drawing import drawn_scene as scene
from cape_ros.demo import players
from cape_ros.demo.client import Client
from tests import voices
from tests.ros.driving import ask, box_of, call, camera, change_state

LAUNCH = [shutil.which("ros2"), "launch", "cape_ros", "referent.launch.py"]
NODES = ["pose_node", "overlay_node", "referent_node"]


@contextmanager
def launched(arguments, nodes, config, log):
    """Gives a client. Ends with Ctrl-C, after which each of `nodes` must finish cleanly."""
    with log.open("w") as output:
        command = [*LAUNCH, "namespace:=launched", *arguments]
        launch = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)

    def check():
        assert launch.poll() is None, log.read_text()

    try:
        with closing(Client("launched", check, config)) as client:
            yield client
    finally:
        if launch.poll() is None:
            os.killpg(launch.pid, signal.SIGINT)  # As a terminal does.
        launch.wait(timeout=60)
    text = log.read_text()
    assert launch.returncode == 0, text
    assert text.count("process started") == text.count("finished cleanly") == len(nodes), text
    assert "Traceback" not in text


def test_arguments_and_the_config_reach_the_nodes(ros, tmp_path):
    (tmp_path / "robot.yaml").write_text("transcript_topic: heard\nimage_topic: unused\n")
    arguments = [f"config:={tmp_path}/robot.yaml", "image_topic:=eye", "ensemble:=confidence_only"]
    config = Config(image_topic="eye", transcript_topic="heard")
    with launched(arguments, NODES, config, tmp_path / "log") as client:
        client.wait_until_ready(timeout=600)
        with camera(client, players.jpeg_message(scene.draw_scene(2))):
            answer = ask(client, "bring me that bottle")
    assert (answer.status, answer.ensemble) == (Status.RESOLVED, "confidence_only")
    assert box_of(answer).iou(scene.BOTTLES[2]) > 0.7


def test_a_manager_starts_four_nodes_that_answer_a_spoken_request(ros, tmp_path):
    audio = pytest.importorskip("audio_common_msgs.msg", reason="run `make test`")
    said = voices.track(2.6, (0.2, voices.spoken("Please give me that bottle")))
    arguments, nodes = ["autostart:=false", "audio_topic:=ear"], [*NODES, "speech_node"]
    with launched(arguments, nodes, Config(), tmp_path / "log") as client:
        for node in nodes:
            assert call(client, GetState, f"{node}/get_state").current_state.label == "unconfigured"
            change_state(client, node, "CONFIGURE", "ACTIVATE")
        client.wait_until_ready()
        client.open("ear", audio.AudioData, QoSProfile(depth=100))
        with camera(client, players.jpeg_message(scene.draw_scene(2))):
            for frame in voices.mp3_frames(said):
                client.send("ear", audio.AudioData(data=array.array("B", frame)))
            client.wait(lambda: client.answers, "the answer")
    [answer] = client.answers
    assert "that bottle" in answer.transcript
    assert box_of(answer).iou(scene.BOTTLES[2]) > 0.7


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("ensemble:=best", "'ensemble': Input should be 'auto'"),
        ("microphone:=no-such-device", "no one microphone is 'no-such-device'"),
    ],
)
def test_a_bad_argument_ends_the_launch_and_says_why(argument, cause):
    ended = subprocess.run([*LAUNCH, argument], capture_output=True, text=True, timeout=120)
    assert cause in ended.stdout + ended.stderr
