"""Teaches a name for what an earlier answer found."""

from typing import TYPE_CHECKING

from cape_model.core.answer import Status
from cape_model.core.errors import CapeError
from cape_model.core.images import crop
from cape_model.pipeline.dialogue.conversation import REMEMBERED, Conversation
from cape_model.teaching.folder import Thing

if TYPE_CHECKING:
    from cape_model.teaching.things import TaughtThings


def name_referent(
    conversation: Conversation, things: "TaughtThings", name: str, answer_id: int
) -> tuple[Thing, str]:
    """Return the thing, and a caution if there is one. Id 0 is the newest answer with a box."""
    turn = conversation.with_id(answer_id) if answer_id else conversation.newest_with_a_box()
    if not (turn and turn.answer.referent and turn.request.moment):
        which = f"answer {answer_id} is not" if answer_id else "no answer is"
        raise CapeError(f"{which} among the last {REMEMBERED} with a box")
    thing = things.teach(name, [crop(turn.request.moment.frame.pixels(), turn.answer.referent.box)])
    is_sure = turn.answer.status == Status.RESOLVED
    return thing, "" if is_sure else f"answer {turn.request.id} was unsure of its box"
