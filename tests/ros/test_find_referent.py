"""The action, with the guide's own client, against the real nodes."""

import json
import re
import subprocess
import sys

import pytest

pytest.importorskip("cape_ros.action", reason="the ROS package is not built; run `make test`")

from action_msgs.msg import GoalStatus
from cape_ros.action import FindReferent
from cape_ros.msg import Referent
from rclpy.action import ActionClient
from std_msgs.msg import String

from cape_model import Status
from cape_model.dialogue.errand import Outcome, Stage
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene
from cape_ros import topics
from cape_ros.demo import players
from tests.conftest import ROOT
from tests.ros.driving import ask, box_of, camera, collect

Result, Feedback = FindReferent.Result, FindReferent.Feedback


def test_our_outcomes_are_the_actions_constants():
    assert all(getattr(Result, outcome.name) == outcome for outcome in Outcome)
    assert all(getattr(Feedback, stage.name) == stage for stage in Stage)


def test_goals_that_end_without_a_referent(client):
    finder, states = ActionClient(client.node, FindReferent, topics.FIND_REFERENT), []
    endings = []
    client.wait(finder.server_is_ready, "the action")

    def done(future):
        client.wait(future.done, "the action")
        return future.result()

    def send(**fields):
        return done(finder.send_goal_async(FindReferent.Goal(**fields), take))

    def take(message):
        states.append(message.feedback.state)
        if message.feedback.state == Stage.ENDED:
            endings.append({pair.key: pair.value for pair in message.feedback.extra})

    def code(goal):
        return done(goal.get_result_async()).result.error_code

    assert code(send(timeout=0.3)) == Result.TIMED_OUT
    assert code(send(sentence="thank you")) == Result.NOT_A_REQUEST
    assert code(send(sentence="that bottle")) == Result.NO_IMAGE
    first, second = send(), send()
    assert code(first) == Result.PREEMPTED
    done(second.cancel_goal_async())
    assert done(second.get_result_async()).status == GoalStatus.STATUS_CANCELED
    assert {Feedback.WAITING, Feedback.LOOKING} <= set(states)
    with camera(client, players.raw_message(draw_scene(0, 0))):
        questions = collect(client, String, topics.REFERENT_QUESTION)
        assert code(send(sentence="bring me the bottle", max_questions=0)) == Result.AMBIGUOUS
    assert (endings[-1]["error_code"], endings[-1]["status"]) == ("2", "ambiguous")
    assert json.loads(endings[-1]["answer"])["label"] == "bottle"
    client.wait(lambda: len(client.speech) == 2, "the speech")
    assert [said.data for said in client.speech] == [
        "I can't see anything right now.",
        "I'm not sure which one you mean.",
    ]
    with camera(client, players.raw_message(draw_scene(1, 0)[:, ::-1])):  # It needs a new look.
        cancelled = send(sentence="bring me the bottle")
        done(cancelled.cancel_goal_async())
        assert code(cancelled) == Result.CANCELLED
        forbidden = done(send(sentence="don't touch the bottle").get_result_async())
        assert forbidden.result.error_code == Result.NOT_A_REQUEST
        assert [r.role for r in forbidden.result.referents.referents] == [Referent.ROLE_MENTIONED]
        assert code(send(sentence="yes")) == Result.NOT_A_REQUEST
    assert (questions, client.answers) == ([], [])
    finder.destroy()


def test_the_guides_client_gets_the_referent_after_one_question(client):
    guide_page = (ROOT / "docs/guides/dialogue.md").read_text()
    [code] = re.findall(r"```python\n(.*?)```", guide_page, re.S)
    command = [
        sys.executable,
        "-u",
        "-c",
        code,
        "--ros-args",
        "-r",
        f"__ns:={client.node.get_namespace()}",
    ]
    questions = collect(client, String, topics.REFERENT_QUESTION)
    with (
        camera(client, players.raw_message(draw_scene(0, 0))),
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT / "docs") as guide,
    ):
        try:
            assert guide.stdout.readline() == "Listening\n"
            first = ask(client, "Bring me the bottle.")
            client.wait(lambda: questions, "the question")
            assert ask(client, questions[0].data).status == Status.REJECTED
            second = ask(client, "The left one.")
            printed = guide.communicate(timeout=30)[0]
        finally:
            guide.kill()
    assert (first.status, second.status) == (Status.AMBIGUOUS, Status.RESOLVED)
    assert {pair.key: pair.value for pair in second.extra} == {
        "act": "request",
        "follows": str(first.id),
    }
    assert box_of(second).iou(BOTTLES[0]) > 0.7
    assert printed.splitlines() == [
        f"Asked: {questions[0].data}",
        f"bottle at x {second.referent.x_min:.0f}",
    ]
