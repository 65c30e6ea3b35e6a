"""Splits a text into words."""

import re
import unicodedata

_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|<[^>]*>")  # "[BLANK_AUDIO]", "(coughs)"
_TOKEN = re.compile(r"[^\W_]+|[,.;:!?]")


def tokens_of(text: str) -> list[str]:
    """Return the words and punctuation marks, without case or a recogniser's bracketed sounds."""
    return _TOKEN.findall(_SOUND.sub(" ", unicodedata.normalize("NFKC", text).casefold()))


def words_of(text: str) -> list[str]:
    """The same without the marks."""
    return [token for token in tokens_of(text) if token not in ",.;:!?"]
