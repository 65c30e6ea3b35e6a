"""One goal of `find_referent`: from a request, through its questions, to the referents."""

import enum
from dataclasses import dataclass

from cape_model.core.answer import Answer, Status
from cape_model.core.reasons import Cause


class Outcome(enum.IntEnum):
    """The values are those of the action's `error_code`."""

    NONE = 0
    NOT_FOUND = 1
    AMBIGUOUS = 2
    NO_IMAGE = 3
    NOT_A_REQUEST = 4
    FAILED = 5
    TIMED_OUT = 6
    CALLED_OFF = 7
    CANCELLED = 8
    PREEMPTED = 9


class Stage(enum.IntEnum):
    """The values are those of the feedback's `state`."""

    WAITING = 0
    LOOKING = 1
    ASKING = 2
    ENDED = 3


_OF_STATUS = {
    Status.RESOLVED: Outcome.NONE,
    Status.NOT_FOUND: Outcome.NOT_FOUND,
    Status.AMBIGUOUS: Outcome.AMBIGUOUS,
    Status.NO_IMAGE: Outcome.NO_IMAGE,
    Status.ERROR: Outcome.FAILED,
}


@dataclass(eq=False)
class Errand:
    """Takes the answers to the spoken requests from `first_id` on, until it has an outcome."""

    max_questions: int
    first_id: int
    asked: int = 0
    open_question: int = 0
    """The id of the answer whose question awaits its reply."""
    is_over: bool = False

    def concerns(self, request_id: int, follows: int, answer: Answer) -> bool:
        """Say whether a transcript bears on it. Chatter, remarks and our own voice do not."""
        if request_id < self.first_id:
            return False
        is_the_reply = bool(follows) and follows == self.open_question
        closes_the_question = bool(self.open_question) and answer.act == "prohibition"
        is_called_off = answer.act == "cancel" or closes_the_question
        return answer.status != Status.REJECTED or is_the_reply or is_called_off

    def take(self, request_id: int, answer: Answer) -> Outcome | None:
        """Return how it ends, or None if the answer's question is to be asked."""
        if answer.reason(Cause.QUEUE_FULL):
            return Outcome.FAILED
        if answer.reason(Cause.SEARCH_CALLED_OFF):
            return Outcome.CALLED_OFF
        if answer.status == Status.REJECTED:
            is_called_off = answer.act == "cancel" or self.open_question
            return Outcome.CALLED_OFF if is_called_off else Outcome.NOT_A_REQUEST
        is_a_repeat = answer.act == "none" and bool(self.open_question)  # "What?"
        if answer.question and (is_a_repeat or self.asked < self.max_questions):
            self.asked += not is_a_repeat
            self.open_question = request_id
            return None
        statuses = [referent.status for referent in answer.referents] or [answer.status]
        return _OF_STATUS[next((s for s in statuses if s != Status.RESOLVED), Status.RESOLVED)]
