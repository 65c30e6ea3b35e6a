"""Which earlier answer a sentence follows, if any, and what "it" is."""

from collections import deque
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from cape_model.config.dialogue import DialogueConfig
from cape_model.core.answer import Answer
from cape_model.core.finding import Finding
from cape_model.core.geometry import Box
from cape_model.core.reasons import Cause
from cape_model.core.utterance import Utterance
from cape_model.core.words import words_of
from cape_model.dialogue.concluding import boxed_index
from cape_model.dialogue.options import speaks_of_the_options
from cape_model.space.viewpoint import Bodies

REMEMBERED = 8
_ECHO = 0.8  # A recogniser mishears a little of the robot's voice, and may cut off its start.
_MISHEARD = 0.15  # The share by which that changes a statement's length. Set.
_ECHO_TIME = 15.0  # Seconds in which an answer is made, spoken, heard and transcribed. Set.


@dataclass(frozen=True)
class Exchange:
    """What a sentence and the replies to it have established."""

    opening: Utterance
    findings: tuple[Finding, ...]
    ruled_out: tuple[Box, ...] = ()
    denied: tuple[Bodies, ...] = ()
    """What was ruled out, by its place in the room, once other views have been searched."""

    @property
    def finding(self) -> Finding:
        """The one that questions and replies are about."""
        return self.findings[boxed_index(self.findings)]

    def with_finding(self, finding: Finding) -> "Exchange":
        """Replace that one. The sentence's other referents stay."""
        own = self.finding
        return replace(self, findings=tuple(finding if f is own else f for f in self.findings))


@dataclass(frozen=True)
class Turn:
    """An answered sentence."""

    id: int
    time: float
    exchange: Exchange
    answer: Answer

    def is_declined_by(self, said: Utterance) -> bool:
        """Say whether a sentence is a plain no to "Shall I get it?" or "Shall I remember it?"."""
        is_an_offer = self.answer.is_unclear or self.answer.awaits_consent
        return is_an_offer and said.act == "correction" and not said.mentions


class Conversation:
    """Remembers the last few answers. A spoken reply can only follow the last spoken request."""

    def __init__(self) -> None:
        self._turns: deque[Turn] = deque(maxlen=REMEMBERED)
        self._open: Turn | None = None
        self._things: deque[Turn] = deque(maxlen=2)
        """The last turn that asked for a thing, and any later one that only spoke of one."""
        self._statements: deque[tuple[float, str]] = deque(maxlen=2)

    def add(self, turn: Turn, *, is_spoken: bool) -> None:
        """Take an answer. A remark in passing leaves an earlier request open to replies."""
        self._turns.append(turn)
        if not is_spoken:
            return
        opening = turn.exchange.opening
        is_in_passing = opening.act in ("remark", "question") and not turn.answer.question
        if not (is_in_passing and self._open and self._open.exchange.opening.asks_for_a_thing):
            self._open = turn
        if turn.exchange.finding.mention.kind == "object":
            asked = [t for t in self._things if t.exchange.opening.asks_for_a_thing]
            self._things = deque([turn] if opening.asks_for_a_thing else [*asked, turn], maxlen=2)

    def note_statement(self, text: str, time: float) -> None:
        """Take what the robot may say aloud that is no question."""
        self._statements.append((time, "".join(words_of(text))))

    def end(self) -> None:
        """Leave nothing for a spoken reply to follow."""
        self._open = None

    def forget(self) -> None:
        """Also leave nothing for "it" to mean."""
        self.end()
        self._things.clear()

    def withdraw(self, ids: range) -> None:
        """Close a question that was never asked aloud. Any thread may call this."""
        if (turn := self._open) and turn.id in ids:
            self.end()

    def with_id(self, number: int) -> Turn | None:
        """Return an earlier answer, if it is remembered. Any thread may call this."""
        return next((turn for turn in tuple(self._turns) if turn.id == number), None)

    def newest_with_a_box(self) -> Turn | None:
        """Any thread may call this."""
        return next((turn for turn in tuple(self._turns)[::-1] if turn.answer.found), None)

    def it(self, time: float, config: DialogueConfig) -> Finding | None:
        """Return the thing that was last spoken of, which is as sure or unsure as it was then."""
        recent = [turn for turn in self._things if 0 <= time - turn.time <= config.it_time]
        if not recent:
            return None
        first, last = recent[0], recent[-1]
        finding = last.exchange.finding
        is_unwanted = last.exchange.opening.act == "prohibition" or last.answer.is_unclear
        if is_unwanted or not _show_one_thing(first.answer, last.answer):
            finding = replace(finding, doubts=(Cause.UNCLEAR_IT.of(),))
        return finding.following(last.answer.sentence)

    def followed_by(self, said: Utterance, time: float, config: DialogueConfig) -> Turn | None:
        """A correction follows any recent answer. Every other reply needs an open question."""
        if not (turn := self._recent(time, config)):
            return None
        if said.act == "correction":
            return turn
        if not turn.answer.question:
            return None
        if said.act == "confirm" or said.wants_repeat:
            return turn
        if not (said.act == "request" and said.target and len(said.mentions) == 1):
            return None
        if said.is_fragment or speaks_of_the_options(
            said.target, turn.exchange.finding, turn.answer
        ):
            return turn
        return None

    def is_echo(self, said: Utterance, time: float, config: DialogueConfig) -> bool:
        """Say whether a transcript is the robot's own voice, heard through its microphone."""
        heard = "".join(words_of(said.text))
        for spoken_at, stated in tuple(self._statements):
            # All of it, since "the red cup" alone is a request.
            is_whole = abs(len(heard) - len(stated)) <= _MISHEARD * len(stated)
            is_recent = 0 <= time - spoken_at <= _ECHO_TIME
            if is_whole and is_recent and SequenceMatcher(None, stated, heard).ratio() >= _ECHO:
                return True
        turn = self._recent(time, config)
        if not (turn and turn.answer.question):
            return False
        asked = "".join(words_of(turn.answer.question))
        if SequenceMatcher(None, asked, heard).ratio() < _ECHO:
            return False
        # "I mean the bottle" is very like "Do you mean the bottle?", but it is no part of it.
        is_a_reply = said.act in ("correction", "confirm") or said.is_fragment
        return asked.endswith(heard) or len(turn.answer.options) > 1 or not is_a_reply

    def _recent(self, time: float, config: DialogueConfig) -> Turn | None:
        if (turn := self._open) is None:
            return None
        patience = config.reply_time if turn.answer.question else config.correction_time
        return turn if 0 <= time - turn.time <= patience else None


def _show_one_thing(first: Answer, second: Answer) -> bool:
    if first is second:
        return True
    return bool(first.found and second.found and first.found.box.iou(second.found.box) >= 0.5)
