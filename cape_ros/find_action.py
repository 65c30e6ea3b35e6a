"""The `find_referent` action, and the questions that go out with or without it."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_msgs.msg import String

import cape_ros.action as action
from cape_model.dialogue.errand import Errand, Outcome
from cape_model.pipeline.pipeline import Answered, Pipeline
from cape_model.pipeline.referent_messages import referents_fields
from cape_model.recording.transcripts import Transcript
from cape_ros import conversion, topics
from cape_ros.node import CapeNode

_Feedback = action.FindReferent.Feedback


@dataclass
class _Goal:
    handle: Any
    errand: Errand
    deadline: float
    ended: Future
    last: Answered | None = None
    state: int | None = None


class FindAction:
    """Serves one goal at a time. While one is open, it decides whether a question is asked."""

    def __init__(self, node: CapeNode, next_id: Callable[[], int]) -> None:
        self._node, self._next_id, self._lock = node, next_id, threading.RLock()
        self._goal: _Goal | None = None
        self._pipeline: Pipeline | None = None
        self._questions = node.create_publisher(String, topics.REFERENT_QUESTION, topics.VIEW_QOS)
        self._server = ActionServer(
            node,
            action.FindReferent,
            topics.FIND_REFERENT,
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def start(self, pipeline: Pipeline) -> None:
        """Serve a pipeline while the node is active."""
        self._pipeline = pipeline
        self._node.every(0.1, self._watch)
        self._node.while_active.callback(self._stop)

    def take(self, done: Answered) -> None:
        """Take every answer, from any thread."""
        request, answer = done.request, done.answer
        with self._lock:
            goal = self._goal
            if (
                goal
                and request.is_spoken
                and (
                    request.caller is goal.errand
                    or goal.errand.concerns(request.id, request.follows, answer)
                )
            ):
                goal.last = done
                if (outcome := goal.errand.take(request.id, answer)) is not None:
                    self._end(outcome)
                    return
                self._tell(goal, _Feedback.ASKING, answer.question)
            if answer.question and request.is_spoken:
                self._questions.publish(String(data=answer.question))

    async def _execute(self, handle: Any) -> Any:
        wish, now, pipeline = handle.request, self._node.now(), self._pipeline
        errand = Errand(wish.max_questions, self._next_id())
        deadline = now + wish.timeout if wish.timeout > 0 else math.inf
        goal = _Goal(handle, errand, deadline, self._node.calls.future())
        with self._lock:
            self._end(Outcome.PREEMPTED)
            self._goal = goal
            self._tell(goal, _Feedback.LOOKING if wish.sentence else _Feedback.WAITING)
            if pipeline is None:
                self._end(Outcome.FAILED)
        if pipeline and wish.sentence:
            pipeline.ask(Transcript(wish.sentence, now), errand, is_spoken=True)
        outcome = await goal.ended

        result = action.FindReferent.Result(error_code=int(outcome), questions_asked=errand.asked)
        if last := goal.last:
            conversion.fill(result.referents, referents_fields(last.request, last.answer))
        if outcome == Outcome.NONE:
            handle.succeed()
            return result
        reason = outcome.name.lower().replace("_", " ")
        result.error_msg = (
            f"{reason}: {last.answer.detail}" if last and last.answer.detail else reason
        )
        handle.canceled() if handle.is_cancel_requested else handle.abort()
        return result

    def _watch(self) -> None:
        with self._lock:
            if not (goal := self._goal):
                return
            is_busy = bool(self._pipeline and self._pipeline.unanswered)
            if goal.handle.is_cancel_requested:
                self._end(Outcome.CANCELLED)
            elif self._node.now() > goal.deadline:
                self._end(Outcome.TIMED_OUT)
            elif goal.state == _Feedback.WAITING and is_busy:
                self._tell(goal, _Feedback.LOOKING)
            elif goal.state == _Feedback.LOOKING and not (is_busy or goal.handle.request.sentence):
                self._tell(goal, _Feedback.WAITING)

    def _tell(self, goal: _Goal, state: int, question: str = "") -> None:
        goal.state = state
        feedback = _Feedback(state=state, question=question, questions_asked=goal.errand.asked)
        goal.handle.publish_feedback(feedback)

    def _end(self, outcome: Outcome) -> None:
        goal, self._goal = self._goal, None
        if goal:
            goal.ended.set_result(outcome)

    def _stop(self) -> None:
        with self._lock:
            self._pipeline = None
            self._end(Outcome.FAILED)
