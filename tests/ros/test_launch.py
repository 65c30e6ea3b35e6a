import os
import shutil
import signal
import subprocess
from contextlib import closing

import pytest

pytest.importorskip("launch_ros", reason="needs an installed ROS 2")
pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from cape_model import Config, Status
from cape_model.drawing import drawn_scene as scene
from cape_ros.demo import players
from cape_ros.demo.client import Client
from tests.ros.driving import ask, box_of, camera

LAUNCH = [shutil.which("ros2"), "launch", "cape_ros", "referent.launch.py"]


def test_arguments_and_the_config_reach_the_nodes(ros, tmp_path):
    (tmp_path / "robot.yaml").write_text("transcript_topic: heard\nimage_topic: unused\n")
    arguments = [f"config:={tmp_path}/robot.yaml", "image_topic:=eye", "ensemble:=confidence_only"]
    launch = subprocess.Popen([*LAUNCH, "namespace:=launched", *arguments], start_new_session=True)

    def check():
        assert launch.poll() is None

    try:
        config = Config(image_topic="eye", transcript_topic="heard")
        with closing(Client("launched", check, config)) as client:
            client.wait_until_ready(timeout=600)
            with camera(client, players.jpeg_message(scene.draw_scene(2))):
                answer = ask(client, "bring me that bottle")
    finally:
        os.killpg(launch.pid, signal.SIGINT)  # As a terminal does on Ctrl-C.
    assert launch.wait(timeout=60) == 0
    assert (answer.status, answer.ensemble) == (Status.RESOLVED, "confidence_only")
    assert box_of(answer).iou(scene.BOTTLES[2]) > 0.7


def test_a_bad_argument_ends_the_launch_and_says_why():
    ended = subprocess.run([*LAUNCH, "ensemble:=best"], capture_output=True, text=True, timeout=120)
    assert "'ensemble': Input should be 'auto'" in ended.stdout + ended.stderr
