"""One goal of `find_referent`: from a request, through its questions, to the referents."""

import enum
from dataclasses import dataclass

from cape_model.core.answer import Answer, Status
from cape_model.pipeline.requests import Request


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


_OF_STATUS = {
    Status.RESOLVED: Outcome.NONE,
    Status.NOT_FOUND: Outcome.NOT_FOUND,
    Status.AMBIGUOUS: Outcome.AMBIGUOUS,
    Status.NO_IMAGE: Outcome.NO_IMAGE,
    Status.REJECTED: Outcome.NOT_A_REQUEST,
    Status.ERROR: Outcome.FAILED,
}


@dataclass
class Errand:
    """Takes the answers to the requests from `first_id` on, until it has an outcome."""

    max_questions: int
    first_id: int
    asked: int = 0

    def concerns(self, request: Request, answer: Answer) -> bool:
        """Chatter and our own voice do not end it. Its own sentence does, whatever that is."""
        if not request.is_spoken or request.id < self.first_id:
            return False
        is_called_off = request.utterance is not None and request.utterance.act == "cancel"
        return answer.status != Status.REJECTED or is_called_off or request.caller is self

    def take(self, request: Request, answer: Answer) -> Outcome | None:
        """Return how it ends, or None if the answer's question is to be asked."""
        if request.utterance and request.utterance.act == "cancel":
            return Outcome.CALLED_OFF
        if answer.question and self.asked < self.max_questions:
            self.asked += 1
            return None
        statuses = [referent.status for referent in answer.referents] or [answer.status]
        return _OF_STATUS[next((s for s in statuses if s != Status.RESOLVED), Status.RESOLVED)]
