"""Holds the words of a reply against the objects of the answer that it follows."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import softmax

from cape_model.core.answer import Answer
from cape_model.core.finding import Finding
from cape_model.core.geometry import Array, Box, shared_areas
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.colours import Colour
from cape_model.cues.relations import extreme_fits, neighbour_fits, seen_by_the_camera

_EQUAL = 0.5  # The share of the best chance from which an object might as well have been offered.
CONTENDER = 0.25  # The share of the best from which an object is in the running.
_COMPARED = 5  # Objects beside the options that the scorer sees, in case none of those is meant.

Describe = Callable[[Scene, Sequence[Box], str], Sequence[float] | None]
"""Gives log-odds of how well boxes fit some words, or None if there is no scorer for that."""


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


def reply_fits(
    reply: Mention,
    finding: Finding,
    is_offered: np.ndarray,
    offered: Sequence[Box],
    describe: Describe,
) -> Array:
    """Return how well each object fits a reply. NaN if it tells none from another."""
    scene, belief, objects = finding.scene, finding.belief, finding.belief.objects
    colour = Colour().measure(scene, objects, reply)
    presence = belief.chances * np.nan_to_num(colour, nan=1)
    presence = np.minimum(presence / presence.max(initial=1e-12) / CONTENDER, 1)
    presence = np.where(is_offered & (not reply.colours), 1, presence)
    extreme = seen_by_the_camera(reply.extreme, reply)
    parts = [colour, presence * extreme_fits(scene, objects, presence, extreme)]
    if is_beside_it(reply) and offered:
        parts.append(neighbour_fits(objects, offered[0], seen_by_the_camera(reply.relation, reply)))
    elif reply.description.lower() != reply.noun.lower() and not reply.colours:
        parts.append(_described(reply.description, finding, is_offered, describe))
    if not (measured := [part for part in parts if not np.isnan(part).all()]):
        return colour
    fits = np.prod(measured, axis=0)
    return fits / fits.max() if fits.max() > CONTENDER else fits


def is_beside_it(reply: Mention) -> bool:
    """Say whether a reply goes by the earlier answer's box: "the one to the left of it"."""
    return reply.anchor is not None and not reply.anchor.words


def has_noun(mention: Mention, english: str) -> bool:
    """Compare head words, so that "coffee cup" names a cup."""
    return bool(english) and mention.english.split()[-1:] == english.split()[-1:]


def _described(words: str, finding: Finding, is_offered: np.ndarray, describe: Describe) -> Array:
    """Let the scorer choose: "the thing you eat cereal from"."""
    objects = finding.belief.objects
    is_apart = ~shared_areas(objects.xyxy[is_offered], objects.xyxy).any(axis=0)
    others = [row for row in np.argsort(-objects.sureness) if is_apart[row]]
    rows = [*np.flatnonzero(is_offered), *others[:_COMPARED]]
    if (scores := describe(finding.scene, objects[rows].boxes, words)) is None:
        return np.full(len(objects), np.nan)
    fits = np.zeros(len(objects))
    fits[rows] = softmax(scores)
    return fits


def _is_called(reply: Mention, finding: Finding, row: int, option: Mention) -> bool:
    """All that the reply says must be what the question said of it, or what it is seen to be."""
    label, wanted = finding.belief.objects.labels[row], finding.mention.english
    extreme = seen_by_the_camera(reply.extreme, reply)
    if (extreme and extreme != option.extreme) or reply.colours not in ((), option.colours):
        return False
    if extreme or reply.colours:
        return not reply.noun or has_noun(reply, label) or has_noun(reply, wanted)
    return has_noun(reply, label) and reply.description.lower() == reply.noun.lower()
