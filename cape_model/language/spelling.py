"""A transcript as the parser reads it, however a recogniser spelt it."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from operator import eq
from typing import NamedTuple

from cape_model.core.words import without_sounds

_JAPANESE = "\u3005\u3041-\u30fa\u30fc\u4e00-\u9fff"
_WORD = re.compile(rf"[{_JAPANESE}]|[^\W_{_JAPANESE}]+|(?<=\w)-(?=\w)|'|[,.;:!?、。]+")
is_japanese = re.compile(f"[{_JAPANESE}]").match
PAUSES = (",", "?")
_SHORTEST_REPEAT = 3  # Words, as in "take that cup", unless the copies are the whole text.
ROBOT = ("robot", "ロボット")


class Word(NamedTuple):
    """A word, a mark or one character of Japanese, and where it stands in the text."""

    form: str
    start: int
    end: int


def cleaned(text: str) -> str:
    """Return the text with one form of each character, and without bracketed sounds."""
    return without_sounds(unicodedata.normalize("NFKC", text)).replace("\u2019", "'")


def split(text: str) -> list[Word]:
    """Split a cleaned text. Case is dropped, and each pause is a comma or a question mark."""
    words: list[Word] = []
    for found in _WORD.finditer(text):
        form = found[0].lower()
        if not form.strip(",.;:!?、。"):
            form = "?" if "?" in form else ","
            if not words or words[-1].form in PAUSES:
                continue
        words.append(Word(form, *found.span()))
    return words[:-1] if words and words[-1].form == "," else words


def forms_of(text: str) -> list[str]:
    """Return the words of any text, without its pauses."""
    return [word.form for word in split(cleaned(text)) if word.form not in PAUSES]


def joined(forms: Sequence[str]) -> tuple[str, list[int]]:
    """Write words with the usual spaces. Returns the text, and where each word starts."""
    text, starts = "", []
    for form in forms:
        is_tight = not text or form in ",?'-" or text[-1] in "'-"
        if not (is_tight or is_japanese(form) or is_japanese(text[-1])):
            text += " "
        starts.append(len(text))
        text += form
    return text, starts


def said_once(text: str) -> str:
    """Cut a cleaned text's repeats: "Get that cup. Get that cup." asks once.

    Only whole copies count, so "that one and that one and that one" stays as it is.
    """
    words = [word for word in split(text) if word.form not in PAUSES]
    forms = [word.form for word in words]
    shortest = _SHORTEST_REPEAT * (2 if any(map(is_japanese, forms)) else 1)
    for period in range(2, len(forms) // 2 + 1):
        start = 0
        for is_same, run in groupby(map(eq, forms, forms[period:])):
            length = len(list(run))
            is_long = period >= shortest or period + length == len(forms)
            if is_same and is_long and length % period == 0:
                return said_once(text[: words[start].start] + text[words[start + length].start :])
            start += length
    return text


def with_plain_name(words: list[Word], names: Sequence[Sequence[str]]) -> list[Word]:
    """Read each of the robot's names as "robot", which is a call or a thing by its place alone.

    The words keep their place in the text, so "Pepper, pass the pepper" still asks for pepper.
    """
    for name in names:
        plain = list(ROBOT[1]) if is_japanese(name[0]) else [ROBOT[0]]
        for at in reversed(range(len(words))):
            found = words[at : at + len(name)]
            if [word.form for word in found] == list(name):
                called = [Word(form, found[0].start, found[-1].end) for form in plain]
                words = [*words[:at], *called, *words[at + len(name) :]]
    return words
