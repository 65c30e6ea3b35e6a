"""Puts the robot's questions into words. The templates are model-written.

Left and right are the camera's, so the robot calls them its own.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from cape_model.core.utterance import Mention
from cape_model.core.yaml_files import read_yaml
from cape_model.language.lexicon import name_in


@cache
def _templates() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("questions.yaml"))


def question_for(language: str, options: Sequence[Mention]) -> str:
    """Return "The cup or the bowl?", or nothing if the language has no word for one of them.

    They are spoken in the order in which the overlay numbers them, so "the first" has one meaning.
    """
    words = _words(language)
    if not all(parts := [_option(language, option) for option in options]):
        return ""
    return _capitalised(words["choice"][len(parts) - 1].format(*parts)) if parts else words["which"]


def offer_to_get(language: str, english: str) -> str:
    """Return "Shall I get the cup?"."""
    return str(_words(language)["get"].format(_object(language, english)))


def offer_to_remember(language: str, english: str, name: str) -> str:
    """Return "Shall I remember the cup as 'my mug'?"."""
    return str(_words(language)["remember"].format(_object(language, english), name))


def _words(language: str) -> dict[str, Any]:
    return _templates().get(language) or _templates()["en"]


def _capitalised(text: str) -> str:
    first = next(index for index, letter in enumerate(text) if letter.isalpha())
    return text[:first] + text[first].upper() + text[first + 1 :]


def _option(language: str, option: Mention) -> str:
    if option.noun:
        return _thing(language, option.english, "articles")
    return str(_words(language)["traits"][option.extreme or option.colours[0]])


def _object(language: str, english: str) -> str:
    """Name a thing as the object of a verb, or say "that" if there is no word for it."""
    words = _words(language)
    case = "object_articles" if "object_articles" in words else "articles"
    return (english and _thing(language, english, case)) or str(words["that"])


def _thing(language: str, english: str, articles: str) -> str:
    words = _words(language)
    if words is _templates()["en"]:
        return f"the {english}"
    if (name := name_in(language, english)) is None:
        return ""
    article = words[articles][name.gender + "p" * name.is_plural]
    if language in ("fr", "it") and not name.is_plural and name.word[0] in "aàâeéèêiîoôu":
        article = "l'"
    elif language == "it" and name.gender == "m" and _takes_lo(name.word):
        article = "gli " if name.is_plural else "lo "
    return f"{article}{name.word}"


def _takes_lo(word: str) -> bool:
    return word[0] in "aeiouz" or (word[0] == "s" and word[1] not in "aeiou")
