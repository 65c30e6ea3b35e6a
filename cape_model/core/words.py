"""Splits a text into words."""

import re
import unicodedata

_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|<[^>]*>|【[^】]*】")
_WORD = re.compile(r"[^\W_]+")


def without_sounds(text: str) -> str:
    """Drop what a recogniser writes for sounds and silence: "[BLANK_AUDIO]", "(coughs)"."""
    return _SOUND.sub(" ", text)


def words_of(text: str) -> list[str]:
    """Return the words, without case, marks or sounds."""
    return _WORD.findall(without_sounds(unicodedata.normalize("NFKC", text).casefold()))


def spoken_form(name: str) -> str:
    """Return what two spellings of one name share: "the Tea-Pot" and "teapot" give the same."""
    words = words_of(name)
    return "".join(words[1:] if words[1:] and words[0] in ("the", "a", "an") else words)
