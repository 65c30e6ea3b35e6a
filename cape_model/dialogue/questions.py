"""Puts the robot's questions into words.

Left and right are the camera's, so the robot calls them its own.
"""

from collections.abc import Sequence

from cape_model.core.utterance import Mention
from cape_model.dialogue.wording import capitalised, thing_named, words_in


def question_for(language: str, options: Sequence[Mention]) -> str:
    """Return "The cup or the bowl?", or nothing if the language has no word for one of them.

    They are spoken in the order in which the overlay numbers them, so "the first" has one meaning.
    """
    words = words_in(language)
    if not all(parts := [_option(language, option) for option in options]):
        return ""
    return capitalised(words["choice"][len(parts) - 1].format(*parts)) if parts else words["which"]


def offer_to_get(language: str, english: str) -> str:
    """Return "Shall I get the cup?"."""
    return str(words_in(language)["get"].format(_object(language, english)))


def offer_to_remember(language: str, english: str, name: str) -> str:
    """Return "Shall I remember the cup as 'my mug'?"."""
    return str(words_in(language)["remember"].format(_object(language, english), name))


def _option(language: str, option: Mention) -> str:
    if option.noun:
        return thing_named(language, option.english)
    return str(words_in(language)["traits"][option.extreme or option.colours[0]])


def _object(language: str, english: str) -> str:
    """Name a thing as the object of a verb, or say "that" if there is no word for it."""
    named = english and thing_named(language, english, "object_articles")
    return named or str(words_in(language)["that"])
