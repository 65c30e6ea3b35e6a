"""Which earlier answer a sentence follows, if any."""

from collections import deque
from dataclasses import dataclass
from difflib import SequenceMatcher

from cape_model.config.dialogue import DialogueConfig
from cape_model.core.answer import Answer
from cape_model.core.geometry import Box
from cape_model.core.utterance import Mention, Utterance
from cape_model.core.words import words_of
from cape_model.pipeline.requests import Request

REMEMBERED = 8
_ECHO = 0.8  # A recogniser mishears a little of the robot's voice, and may cut off its start.


@dataclass(frozen=True)
class Turn:
    """An answered request, and what its exchange has established."""

    request: Request
    answer: Answer
    wanted: Mention
    language: str
    ruled_out: tuple[Box, ...] = ()


class Conversation:
    """Remembers the last few answers. A spoken reply can only follow the last spoken one."""

    def __init__(self) -> None:
        self._turns: deque[Turn] = deque(maxlen=REMEMBERED)
        self._spoken: Turn | None = None

    def add(self, turn: Turn) -> None:
        """Take an answer."""
        self._turns.append(turn)
        if turn.request.is_spoken:
            self._spoken = turn

    def end(self) -> None:
        """Leave nothing for a spoken reply to follow."""
        self._spoken = None

    def with_id(self, number: int) -> Turn | None:
        """Return an earlier answer, if it is remembered."""
        return next((turn for turn in tuple(self._turns) if turn.request.id == number), None)

    def newest_with_a_box(self) -> Turn | None:
        """Like `with_id`, this may be called from any thread."""
        return next((turn for turn in tuple(self._turns)[::-1] if turn.answer.referent), None)

    def followed_by(self, said: Utterance, time: float, config: DialogueConfig) -> Turn | None:
        """A correction follows any recent answer. "Yes" and "the bowl" need an open question."""
        if not (turn := self._recent(time, config)):
            return None
        if said.act == "correction":
            return turn
        is_reply = said.act == "confirm" or (
            said.is_fragment and len(said.mentions) == 1 and said.target
        )
        return turn if turn.answer.question and is_reply else None

    def is_echo(self, text: str, time: float, config: DialogueConfig) -> bool:
        """Say whether a transcript is the open question, heard through the robot's microphone."""
        turn = self._recent(time, config)
        if not (turn and turn.answer.question):
            return False
        asked, heard = ("".join(words_of(one)) for one in (turn.answer.question, text))
        return SequenceMatcher(None, asked, heard).ratio() >= _ECHO

    def _recent(self, time: float, config: DialogueConfig) -> Turn | None:
        if (turn := self._spoken) is None:
            return None
        patience = config.reply_time if turn.answer.question else config.correction_time
        return turn if 0 <= time - turn.request.transcript.time <= patience else None
