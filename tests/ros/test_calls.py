"""`resolve_referent`, `find_referent` and transcripts under load, and as the node ends."""

import os
import signal
import statistics
import subprocess
import sys
import time

import pytest

srv = pytest.importorskip("cape_ros.srv", reason="the ROS package is not built; run `make test`")

import rclpy
from cape_ros.action import FindReferent
from cape_ros.msg import ReferentBox
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile
from std_msgs.msg import String

from cape_ros import topics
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

    def spin_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            self.executor.spin_once(timeout_sec=0.05)

    def results(self, futures):
        self.spin_until(lambda: all(future.done() for future in futures))
        return [future.result() for future in futures if future.done()]

    def answers(self, calls):
        return [response.answer for response in self.results(calls)]

    def finder(self):
        finder = ActionClient(self.node, FindReferent, topics.FIND_REFERENT)
        assert finder.wait_for_server(120)
        return finder


@pytest.fixture
def callers(ros, request):
    namespace = f"/calls_{os.getpid()}_{request.node.originalname}"
    command = [sys.executable, "-m", "tests.ros.quick_node", "--ros-args"]
    command += ["-p", "transcript_topic:=speech/transcript", "-r"]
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


def test_no_goal_and_no_transcript_is_lost_from_the_actions_start_to_the_end(callers):
    node, heard, Result = callers.node, [], FindReferent.Result
    node.create_subscription(ReferentBox, topics.REFERENT_BOX, heard.append, topics.SENTENCE_QOS)
    speech = node.create_publisher(String, "speech/transcript", topics.SENTENCE_QOS)
    finder = callers.finder()
    speech.publish(String(data="thanks"))  # The action is offered only once this is heard.
    callers.spin_until(lambda: heard)
    assert [answer.transcript for answer in heard] == ["thanks"]

    goals = [FindReferent.Goal(sentence="slowly that cup")] * 49 + [FindReferent.Goal()]
    handles = callers.results([finder.send_goal_async(goal) for goal in goals])
    *ended, still_open = [handle.get_result_async() for handle in handles]
    codes = [response.result.error_code for response in callers.results(ended)]
    assert len(codes) == 49
    assert set(codes) <= {Result.PREEMPTED, Result.NO_IMAGE}
    began = time.monotonic()
    callers.connect(depth=10)
    assert time.monotonic() - began < 5  # The preempted sentences would take ten seconds.

    lifecycle = node.create_client(ChangeState, "referent_node/change_state")
    assert lifecycle.wait_for_service(30)

    def change(name):
        transition = Transition(id=getattr(Transition, f"TRANSITION_{name}"))
        [done] = callers.results([lifecycle.call_async(ChangeState.Request(transition=transition))])
        assert done.success

    for number in range(25):
        speech.publish(String(data=f"that cup {number}"))
    change("DEACTIVATE")
    callers.spin_until(lambda: len(heard) == 26, 10)
    assert len({answer.transcript for answer in heard}) == len(heard) == 26
    assert len(callers.results([still_open])) == 1

    change("ACTIVATE")
    [handle] = callers.results([finder.send_goal_async(FindReferent.Goal())])
    result = handle.get_result_async()
    callers.process.send_signal(signal.SIGINT)
    assert [response.result.error_code for response in callers.results([result])] == [Result.FAILED]
    finder.destroy()
