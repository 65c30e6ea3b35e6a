"""Splits a text into words."""

import unicodedata

import regex

SOUND = regex.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|<[^>]*>|【[^】]*】")
SIGN = r"[\p{S}#%&@]"
"""A character that is no letter but is read aloud, as in "C++"."""

# Vowel signs, tone marks and accents belong to their letter. A variation selector only styles it.
_LETTERS = r"[\p{L}\p{N}](?:[\p{L}\p{N}]|(?!\p{Variation_Selector})\p{M})*"
_WORD = regex.compile(_LETTERS)
_MINUS = r"(?<!\S)-(?=\d)|(?<=.)-$"
_BETWEEN_DIGITS = r"(?<=\d)(?:[.,:/-]|\W+)(?=\d)"  # "1.5 l" is not "15 l".
_TELLING = regex.compile("|".join([_LETTERS, _BETWEEN_DIGITS, _MINUS, f"(?![<>]){SIGN}"]))
# A capital A may be a letter, as in "A team".
_ARTICLE = regex.compile(r"^\W*(?:(?i:the)\s+(?=\W*\w)|an?\s+(?=\W*\p{L}))")


def without_sounds(text: str) -> str:
    """Drop what a recogniser writes for sounds and silence: "[BLANK_AUDIO]", "(coughs)"."""
    return SOUND.sub(" ", text)


def words_of(text: str) -> list[str]:
    """Return the words, without case, punctuation or sounds."""
    return _WORD.findall(without_sounds(unicodedata.normalize("NFKC", text).casefold()))


def spoken_form(name: str) -> str:
    """Return what makes a name that name: "the Tea-Pot" and "teapot" give the same."""
    return run_together(_ARTICLE.sub("", unicodedata.normalize("NFKC", name)))


def run_together(text: str) -> str:
    """Drop capitals, spaces and the punctuation that nobody says."""
    return "".join(_TELLING.findall(unicodedata.normalize("NFKC", text).lower()))
