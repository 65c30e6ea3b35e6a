"""`resolve_referent` under load."""

import os
import signal
import statistics
import subprocess
import sys
import time

import pytest

srv = pytest.importorskip("cape_ros.srv", reason="the ROS package is not built; run `make test`")

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile

from tests.conftest import ROOT


class Callers:
    def __init__(self, namespace):
        self.node = rclpy.create_node("callers", namespace=namespace)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.node)

    def connect(self, depth):
        client = self.node.create_client(
            srv.ResolveReferent, "resolve_referent", qos_profile=QoSProfile(depth=depth)
        )
        assert client.wait_for_service(120)
        assert len(self.answers(self.send(client, "thanks", 1))) == 1
        return client

    def send(self, client, sentence, count):
        request = srv.ResolveReferent.Request
        return [client.call_async(request(sentence=f"{sentence} {n}")) for n in range(count)]

    def answers(self, calls):
        deadline = time.monotonic() + 60
        while not all(call.done() for call in calls) and time.monotonic() < deadline:
            self.executor.spin_once(timeout_sec=0.05)
        return [call.result().answer for call in calls if call.done()]


@pytest.fixture
def callers(ros, request):
    namespace = f"/calls_{os.getpid()}_{request.node.originalname}"
    command = [sys.executable, "-m", "tests.ros.quick_node", "--ros-args", "-r"]
    with subprocess.Popen([*command, f"__ns:={namespace}"], cwd=ROOT) as process:
        callers = Callers(namespace)
        callers.process = process
        yield callers
        process.kill()
    callers.node.destroy_node()


def test_each_of_many_calls_gets_its_own_response_and_at_once(callers):
    client = callers.connect(depth=200)
    answers = callers.answers(callers.send(client, "that cup", 150))
    assert [answer.transcript for answer in answers] == [f"that cup {n}" for n in range(150)]
    assert len({answer.id for answer in answers}) == 150

    waits = []
    for _ in range(9):  # Left to the node's 0.1 s timer, each would wait most of a period.
        time.sleep(0.013)
        sent = time.monotonic()
        [answer] = callers.answers(callers.send(client, "slowly that cup", 1))
        waits.append(time.monotonic() - sent - answer.latency)
    assert statistics.median(waits) < 0.03


def test_calls_that_are_open_at_a_signal_get_their_responses(callers):
    calls = callers.send(callers.connect(depth=50), "slowly that cup", 20)
    callers.answers(calls[:1])
    callers.process.send_signal(signal.SIGINT)
    answers = callers.answers(calls)
    assert len(answers) == 20
    assert "stopped" in answers[-1].detail
    assert callers.process.wait(30) == 0
