"""Puts a choice among objects into a short question. The templates are model-written.

Left and right are the camera's, so the robot calls them its own.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from cape_model.core.text_files import read_text
from cape_model.core.utterance import Mention
from cape_model.language.lexicon import name_in


@cache
def _templates() -> dict[str, Any]:
    return yaml.safe_load(read_text(Path(__file__).with_name("questions.yaml")))


def question_for(language: str, options: Sequence[Mention]) -> str:
    """Return "The cup or the bowl?", or nothing if the language has no word for one of them.

    They are spoken in the order in which the overlay numbers them, so "the first" has one meaning.
    """
    words = _templates().get(language) or _templates()["en"]
    if not all(parts := [_phrase(language, words, option) for option in options]):
        return ""
    if not parts:
        return str(words["which"])
    text = words["choice"][len(parts) - 1].format(*parts)
    first = next(index for index, letter in enumerate(text) if letter.isalpha())
    return str(text[:first] + text[first].upper() + text[first + 1 :])


def _phrase(language: str, words: dict[str, Any], option: Mention) -> str:
    if not option.noun:
        return str(words["traits"][option.extreme or option.colours[0]])
    if words is _templates()["en"]:
        return f"the {option.noun}"
    if (name := name_in(language, option.english)) is None:
        return ""
    article = words["articles"][name.gender + "p" * name.is_plural]
    if language in ("fr", "it") and not name.is_plural and name.word[0] in "aàâeéèêiîoôu":
        article = "l'"
    elif language == "it" and name.gender == "m" and _takes_lo(name.word):
        article = "gli " if name.is_plural else "lo "
    return f"{article}{name.word}"


def _takes_lo(word: str) -> bool:
    return word[0] in "aeiouz" or (word[0] == "s" and word[1] not in "aeiou")
