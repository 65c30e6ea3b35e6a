"""The robot's words in each language, and things' names with their articles.

The templates are model-written.
"""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from cape_model.core.yaml_files import read_yaml
from cape_model.language.lexicon import Name, name_in

Case = Literal["articles", "object_articles", "indefinite_articles"]

_VOWELS = "aàâeéèêiîoôu"


@cache
def _templates() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("wording.yaml"))


def spoken_language(language: str) -> str:
    """Return the language that the robot answers in."""
    return language if language in _templates() else "en"


def words_in(language: str) -> dict[str, Any]:
    """Return a language's templates."""
    return dict(_templates()[spoken_language(language)])


def capitalised(text: str) -> str:
    """Begin a sentence, whose first letter may follow a mark: "¿La taza?"."""
    first = next(index for index, letter in enumerate(text) if letter.isalpha())
    return text[:first] + text[first].upper() + text[first + 1 :]


def thing_named(language: str, english: str, case: Case = "articles", colour: str = "") -> str:
    """Return "the red cup", or nothing if the language has no word for it."""
    language, words = spoken_language(language), words_in(language)
    name = name_in(language, english)
    if language == "en":
        noun = f"{colour} {english}".strip()
        if case != "indefinite_articles":
            return f"the {noun}"
        return noun if name and name.is_plural else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    if name is None:
        return ""
    noun = name.word
    if colour and not name.is_plural:
        masculine, _, feminine = words["colours"][colour].partition("/")
        noun = words["coloured"].format(
            noun, feminine if feminine and name.gender == "f" else masculine
        )
    return _article(language, name, case) + noun


def _article(language: str, name: Name, case: Case) -> str:
    words, is_definite = words_in(language), case != "indefinite_articles"
    article = str(words.get(case, words["articles"])[name.gender + "p" * name.is_plural])
    is_elided = name.word[0] in _VOWELS and not name.is_plural
    if language in ("fr", "it") and is_definite and is_elided:
        return "l'"
    if language != "it":
        return article
    if is_elided:
        return "un'" if name.gender == "f" else article
    if name.gender == "m" and _takes_lo(name.word):
        return (("uno ", "degli "), ("lo ", "gli "))[is_definite][name.is_plural]
    return article


def _takes_lo(word: str) -> bool:
    return word[0] in "aeiouz" or (word[0] == "s" and word[1] not in "aeiou")
