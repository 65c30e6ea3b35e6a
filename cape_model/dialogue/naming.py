"""Teaches a name for what an earlier answer found."""

from dataclasses import replace
from typing import TYPE_CHECKING

from cape_model.core.answer import Status
from cape_model.core.errors import CapeError
from cape_model.core.images import crop
from cape_model.core.reasons import Cause
from cape_model.dialogue.conversation import REMEMBERED, Conversation, Exchange, Turn
from cape_model.teaching.folder import Thing

if TYPE_CHECKING:
    from cape_model.teaching.things import TaughtThings


def name_referent(
    conversation: Conversation, things: "TaughtThings", name: str, answer_id: int
) -> Thing:
    """Teach the thing of a sure answer. Id 0 is the newest answer with a box."""
    turn = conversation.with_id(answer_id) if answer_id else conversation.newest_with_a_box()
    if not (turn and turn.answer.found):
        which = f"answer {answer_id} is not" if answer_id else "no answer is"
        raise CapeError(f"{which} among the last {REMEMBERED} with a box")
    if turn.answer.of_its_thing().status != Status.RESOLVED:
        raise CapeError(f"answer {turn.id} was AMBIGUOUS: reply to its question, and teach that")
    return _teach(turn, things, name)


def remembered(offer: Turn, things: "TaughtThings") -> Exchange:
    """Take a yes to "Shall I remember it?". A second yes then stores nothing."""
    opening, finding = offer.exchange.opening, offer.exchange.finding
    thing = _teach(offer, things, opening.name)
    exchange = offer.exchange.with_finding(finding.noting(Cause.REMEMBERED.of(thing.name)))
    return replace(exchange, opening=replace(opening, name=""))


def _teach(turn: Turn, things: "TaughtThings", name: str) -> Thing:
    assert turn.answer.found
    return things.teach(name, [crop(turn.exchange.finding.scene.image, turn.answer.found.box)])
