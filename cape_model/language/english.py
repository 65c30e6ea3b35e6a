"""Gives a noun its English name, for the detectors that read only English."""

import unicodedata
from functools import cache

from cape_model.language.lexicon import all_names
from cape_model.language.spelling import forms_of
from cape_model.language.tags import HEAD_FIRST, LANGUAGES

# A plural's ending, and the singular's. Accents are dropped first, which also undoes an umlaut.
_PLURALS = {
    "de": (("n", ""), ("en", ""), ("e", ""), ("er", ""), ("s", "")),
    "es": (("s", ""), ("es", ""), ("ces", "z")),
    "fr": (("s", ""), ("x", ""), ("aux", "al")),
    "it": (("e", "a"), ("i", "o"), ("i", "e"), ("i", "io"), ("he", "a"), ("hi", "o")),
}
_SHORTEST_PART = {"de": 3, "ja": 1}  # Of a compound that is written as one word.


def in_english(noun: str, language: str) -> str:
    """Look up a noun, its singular, or the head of a compound: "Kaffeetassen" is a cup.

    A noun that the lexicon lacks has none. The encoder is no help with a single word: the English
    name that it puts nearest to a rare one is mostly another thing's.
    """
    if language == "en" or not noun:
        return noun.lower()
    words = forms_of(noun)
    whole = _key(noun)
    if language in HEAD_FIRST:
        parts = [_key(" ".join(words[:end])) for end in range(len(words), 0, -1)]
    else:
        parts = [whole[at:] for at in range(max(1, len(whole) - _SHORTEST_PART[language] + 1))]
    endings = (("", ""), *_PLURALS.get(language, ()))
    tries = [
        (language, part.removesuffix(plural) + singular)
        for part in parts
        for plural, singular in endings
        if part.endswith(plural)
    ]
    # A few words may not show their language, and a borrowed word keeps its own.
    tries += [(other, whole) for other in LANGUAGES]
    return next((_index(other)[key] for other, key in tries if key in _index(other)), "")


def is_an_english_plural(word: str) -> bool:
    """Say whether a word is the regular plural of a known thing. The head misses a quarter."""
    names, key = _index("en"), _key(word)
    singulars = (key.removesuffix(ending) for ending in ("s", "es"))
    return key not in names and any(singular in names for singular in singulars)


@cache
def _index(language: str) -> dict[str, str]:
    return {_key(name.word): name.english for name in reversed(all_names(language))}


def _key(text: str) -> str:
    letters = unicodedata.normalize("NFD", "".join(forms_of(text)).casefold())
    plain = "".join(c for c in letters if c not in "-'" and not "\u0300" <= c <= "\u036f")
    return unicodedata.normalize("NFC", plain)
