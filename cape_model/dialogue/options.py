"""Holds the words of a reply against the objects that a question offered."""

from collections.abc import Sequence

from cape_model.core.answer import Answer
from cape_model.core.finding import Finding
from cape_model.core.utterance import Mention
from cape_model.cues.relations import seen_by_the_camera

_EQUAL = 0.5  # The share of the best chance from which an object might as well have been offered.


def option_named(reply: Mention, finding: Finding, options: Sequence[Mention]) -> int | None:
    """Return the row of the one option that a reply names, by its number, trait or noun."""
    count, chances = len(options), finding.belief.chances
    if count and (reply.ordinal == -1 or 0 < reply.ordinal <= count):
        return count - 1 if reply.ordinal == -1 else reply.ordinal - 1
    if reply.relations or reply.more_extremes or reply.excludes:
        return None
    # With four like cups and three offered, "the left one" may be the fourth.
    if reply.extreme and (chances[count:] >= _EQUAL * chances.max(initial=0)).any():
        return None
    named = [row for row in range(count) if _is_called(reply, finding, row, options[row])]
    return named[0] if len(named) == 1 else None


def speaks_of_the_options(reply: Mention, finding: Finding, asked: Answer) -> bool:
    """Say whether a sentence with a verb of its own, such as "take the bowl", is still a reply."""
    if reply.is_it or reply.role != "target":
        return False
    if option_named(reply, finding, asked.options) is not None:
        return True
    is_of_the_kind = not reply.noun or has_noun(reply, finding.mention.english)
    is_all = reply.plural and not reply.noun and len(asked.options) > 1
    return is_all or (is_of_the_kind and reply.words != reply.noun)


def has_noun(mention: Mention, english: str) -> bool:
    """Compare head words, so that "coffee cup" names a cup."""
    return bool(english) and mention.english.split()[-1:] == english.split()[-1:]


def _is_called(reply: Mention, finding: Finding, row: int, option: Mention) -> bool:
    """All that the reply says must be what the question said of it, or what it is seen to be."""
    label, wanted = finding.belief.objects.labels[row], finding.mention.english
    extreme = seen_by_the_camera(reply.extreme, reply)
    if (extreme and extreme != option.extreme) or reply.colours not in ((), option.colours):
        return False
    if extreme or reply.colours:
        return not reply.noun or has_noun(reply, label) or has_noun(reply, wanted)
    return has_noun(reply, label) and reply.description.lower() == reply.noun.lower()
