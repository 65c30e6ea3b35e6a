"""The `find_referent` action, and the questions and speech that go out with or without it."""

import json
import math
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_msgs.msg import String

import cape_ros.action as action
from cape_model.core.limits import MAX_WAITING_TRANSCRIPTS
from cape_model.dialogue.errand import Errand, Outcome, Stage
from cape_model.pipeline.answered import Answered
from cape_model.pipeline.pipeline import Pipeline
from cape_model.recording.messages import Fields, extra_fields
from cape_model.recording.referent_messages import referents_fields
from cape_model.recording.transcripts import Transcript
from cape_ros import calls, conversion, topics
from cape_ros.node import CapeNode


@dataclass
class _Goal:
    handle: Any
    errand: Errand
    deadline: float
    ended: Future
    last: Answered | None = None
    state: Stage | None = None


class _PacedServer(ActionServer):
    """Its queues are deep, and its responses come no faster than a client's usual queue allows."""

    def __init__(self, node: CapeNode, execute: Callable[[Any], Any]) -> None:
        self._calls = node.calls
        super().__init__(
            node,
            action.FindReferent,
            topics.FIND_REFERENT,
            execute,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            goal_service_qos_profile=calls.QOS,
            result_service_qos_profile=calls.QOS,
            cancel_service_qos_profile=calls.QOS,
        )

    def take_data(self) -> Any:
        self._calls.pace()
        return super().take_data()


class FindAction:
    """Serves one goal at a time. While one is open, it decides whether a question is asked."""

    def __init__(self, node: CapeNode, next_id: Callable[[], int]) -> None:
        self._node, self._next_id, self._lock = node, next_id, threading.RLock()
        self._goal: _Goal | None = None
        self._pipeline: Pipeline | None = None
        self._server: ActionServer | None = None
        self._given_up: deque[range] = deque(maxlen=MAX_WAITING_TRANSCRIPTS)
        """The ids of the sentences that were heard during goals which their clients ended."""
        self._questions = node.create_publisher(String, topics.REFERENT_QUESTION, topics.VIEW_QOS)
        self._speech = node.create_publisher(String, topics.REFERENT_SPEECH, topics.VIEW_QOS)

    def start(self, pipeline: Pipeline) -> None:
        """Serve a pipeline while the node is active.

        The action is offered from now on, so a client that has waited for it finds the node ready.
        """
        self._pipeline = pipeline
        self._server = self._server or _PacedServer(self._node, self._execute)
        self._node.every(0.1, self._watch)

    def stop(self) -> None:
        """End the open goal, and any that comes before the next `start`."""
        with self._lock:
            self._end(Outcome.FAILED)
            self._pipeline = None

    def take(self, done: Answered) -> None:
        """Take every answer, from any thread."""
        request, answer = done.request, done.answer
        if not request.is_spoken or request.is_withdrawn:
            return
        with self._lock:
            self._end_if_given_up()
            goal = self._goal
            if any(request.id in ids for ids in self._given_up):
                self._close_question(range(request.id, request.id + 1))
                if answer.act in (
                    "cancel",
                    "prohibition",
                ):  # The client may have ended it for this.
                    self._say(answer.statement)
                return
            is_own = goal is not None and request.caller is goal.errand
            if goal and (is_own or goal.errand.concerns(request.id, request.follows, answer)):
                goal.last = done
                if (outcome := goal.errand.take(request.id, answer)) is not None:
                    self._end(outcome)
                    self._say(answer.statement)
                    return
                self._tell(goal, Stage.ASKING, question=answer.question)
            if answer.question:
                self._questions.publish(String(data=answer.question))
            self._say(answer.question or answer.statement)

    def _say(self, sentence: str) -> None:
        if sentence:
            self._speech.publish(String(data=sentence))

    async def _execute(self, handle: Any) -> Any:
        with self._node.calls.owing_a_response():
            goal = self._begin(handle)
            return _result(goal, await goal.ended)

    def _begin(self, handle: Any) -> _Goal:
        wish, now, pipeline = handle.request, self._node.now(), self._pipeline
        errand = Errand(wish.max_questions, self._next_id())
        deadline = now + wish.timeout if wish.timeout > 0 else math.inf
        goal = _Goal(handle, errand, deadline, self._node.calls.future())
        with self._lock:
            self._end(Outcome.PREEMPTED)
            self._goal = goal
            self._tell(goal, Stage.LOOKING if wish.sentence else Stage.WAITING)
            if pipeline is None:
                self._end(Outcome.FAILED)
        if pipeline and wish.sentence:
            pipeline.ask(Transcript(wish.sentence, now), errand, is_spoken=True)
        return goal

    def _watch(self) -> None:
        with self._lock:
            self._end_if_given_up()
            if not (goal := self._goal):
                return
            is_busy = bool(self._pipeline and self._pipeline.unanswered)
            if goal.state == Stage.WAITING and is_busy:
                self._tell(goal, Stage.LOOKING)
            elif goal.state == Stage.LOOKING and not (is_busy or goal.handle.request.sentence):
                self._tell(goal, Stage.WAITING)

    def _end_if_given_up(self) -> None:
        if self._goal and self._goal.handle.is_cancel_requested:
            self._end(Outcome.CANCELLED)
        elif self._goal and self._node.now() > self._goal.deadline:
            self._end(Outcome.TIMED_OUT)

    def _tell(self, goal: _Goal, state: Stage, question: str = "", **extra: str) -> None:
        goal.state = state
        fields = {"state": int(state), "question": question, "questions_asked": goal.errand.asked}
        fields["extra"] = extra_fields(extra | _last_answer(goal.last))
        goal.handle.publish_feedback(conversion.fill(action.FindReferent.Feedback(), fields))

    def _end(self, outcome: Outcome) -> None:
        goal, self._goal = self._goal, None
        if not goal:
            return
        goal.errand.is_over = True
        heard = range(goal.errand.first_id, self._next_id())
        if heard and outcome in (Outcome.CANCELLED, Outcome.PREEMPTED):
            self._given_up.append(heard)
        if outcome in (Outcome.CANCELLED, Outcome.NOT_A_REQUEST):
            self._close_question(heard)
        self._tell(goal, Stage.ENDED, error_code=str(int(outcome)))
        goal.ended.set_result(outcome)

    def _close_question(self, ids: range) -> None:
        """So that a stray "yes" cannot settle a request that nobody waits for."""
        if self._pipeline:
            self._pipeline.withdraw(ids)


def _last_answer(done: Answered | None) -> Fields:
    """BehaviorTree.ROS2 and YASMIN pass on feedback, and drop the result of an aborted goal."""
    if done is None:
        return {}
    answer = done.answer
    fields = {"id": done.request.id, "status": answer.status.name.lower()}
    best = next((each for each in answer.referents if each.candidate == answer.found), None)
    if best and best.position:
        fields |= {axis: f"{value:.4f}" for axis, value in zip("xyz", best.position, strict=True)}
        fields |= {"frame_id": best.frame, "stamp": best.stamp}
    return fields | {"answer": json.dumps(answer.to_json())}


def _result(goal: _Goal, outcome: Outcome) -> Any:
    """Set the goal's last state, and return its result."""
    handle, last = goal.handle, goal.last
    result = action.FindReferent.Result(error_code=int(outcome), questions_asked=goal.errand.asked)
    if last:
        conversion.fill(result.referents, referents_fields(last.request.envelope, last.answer))
    if outcome == Outcome.NONE:
        handle.succeed()
        return result
    reason = outcome.name.lower().replace("_", " ")
    result.error_msg = f"{reason}: {last.answer.detail}" if last and last.answer.detail else reason
    if handle.is_cancel_requested:
        handle.canceled()
    else:
        handle.abort()
    return result
