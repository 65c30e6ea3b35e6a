"""Nodes that end. This file sorts last, so that no other has to start the shared ones again."""

import signal
import subprocess
import sys
import time

import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from cape_model.drawing import drawn_scene as scene
from cape_ros.demo import players
from cape_ros.demo.processes import NodeProcesses
from tests.released import weights
from tests.released.interface import DATA
from tests.ros.driving import all_answers, camera, set_parameter

SIGNALS_ITSELF = """
import signal, sys
from cape_ros.node import CapeNode, run

class Node(CapeNode):
    NAME, SETTINGS = "signalled", ()

    def start(self):
        self.every(0.1, self.work)

    def work(self):
        signal.raise_signal(int(sys.argv[1]))
        print("finished")

run(Node)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_lets_the_running_callback_finish(number):
    command = [sys.executable, "-c", SIGNALS_ITSELF, str(int(number))]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (0, "finished\n"), ended.stderr


def test_ctrl_c_answers_what_waits_and_exits_cleanly(client):
    assert set_parameter(client, "speed.look_ahead", False).successful  # So that they do wait.
    with camera(client, players.raw_message(scene.draw_scene(3))):
        for _ in range(100):
            client.say("that bottle")
        time.sleep(0.3)
        processes = [client.nodes.processes.pop(name) for name in list(client.nodes.processes)]
        for process in processes * 2:
            process.send_signal(signal.SIGINT)
        assert [process.wait(timeout=30) for process in processes] == [0, 0, 0]
    assert "stopped before it could answer" in all_answers(client)[-1].detail
    assert "KeyboardInterrupt" not in client.log.read_text()


def test_a_damaged_checkpoint_ends_the_node_with_one_line(tmp_path):
    weights.filled(DATA / "paper/tuned", tmp_path / "run")
    (tmp_path / "run/w2f/model.safetensors").write_bytes(b"half")
    with (
        (tmp_path / "log").open("w") as log,
        NodeProcesses(
            "damaged", {"checkpoint": str(tmp_path / "run")}, log, ["referent_node"]
        ) as nodes,
    ):
        assert nodes.processes["referent_node"].wait(timeout=120) == 1
    [line] = (tmp_path / "log").read_text().splitlines()
    assert "w2f/model.safetensors: missing or damaged" in line
