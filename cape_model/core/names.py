"""Hears taught names in a text, however a recogniser spells them."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

import regex

from cape_model.core.words import SIGN, SOUND, run_together, spoken_form

# Scripts with no spaces, where a name may begin at any letter.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_PIECE = regex.compile(
    rf"{_UNSPACED}\p{{M}}*|\d+(?:[.,]\d+)+|(?:(?!{_UNSPACED})[\p{{L}}\p{{N}}]\p{{M}}*)+|{SIGN}+"
)
# The marks that writers often leave out. A vowel sign of Hindi or Thai is not one.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}\u0435])\p{M}+")
_SHORT = 3  # Letters. Up to here an accent mostly makes another word: "the", "thé"; "bar", "Bär".
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_SAID_ALIKE = str.maketrans(
    {"&": "and", ",": "."}
    | {digit: unicodedata.name(digit).removeprefix("DIGIT ").lower() for digit in "0123456789"}
)


class Names:
    """A name's own spelling counts first. Another counts if it fits one name and no other."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_spelling = {spoken_form(name): name for name in names if spoken_form(name)}
        self._by_sound = defaultdict[str, set[str]](set)
        for name in self._by_spelling.values():
            for sound in _ways_to_say(name):
                self._by_sound[sound].add(name)
        self._longest = max(map(len, self._by_sound), default=0)

    def __bool__(self) -> bool:
        return bool(self._by_spelling)

    def meant_by(self, text: str) -> str | None:
        """Return the name that a whole text spells."""
        return self._spelt(spoken_form(text)) or self._spelt(spoken_form(text.lower()))

    def replaced(self, text: str, stand_in: Callable[[str], str | None]) -> str:
        """Return a text without its sounds, and with what `stand_in` gives for each name in it."""
        text = SOUND.sub(self._unless_in_a_name, unicodedata.normalize("NFKC", text))
        pieces = list(_PIECE.finditer(text))
        while pieces:  # From the back, so that the pieces keep their places.
            end = pieces[-1].end()
            count, name = self._longest_at_the_end(text, pieces)
            if name and (word := stand_in(name)):
                text = text[: pieces[-count].start()] + word + text[end:]
            del pieces[-count:]
        return text

    def _longest_at_the_end(self, text: str, pieces: list[regex.Match]) -> tuple[int, str | None]:
        found: tuple[int, str | None] = 1, None
        for count, first in enumerate(reversed(pieces), start=1):
            spelling = run_together(text[first.start() : pieces[-1].end()])
            if len(_sound_of(spelling)) > self._longest:
                break
            if name := self._spelt(spelling):
                found = count, name
        return found

    def _spelt(self, spelling: str) -> str | None:
        if spelling in self._by_spelling:
            return self._by_spelling[spelling]
        alike = self._by_sound.get(_sound_of(spelling), ())
        return next(iter(alike)) if len(alike) == 1 else None

    def _unless_in_a_name(self, sound: regex.Match) -> str:
        """The "(red)" of "Mug (red)" is no cough."""
        inner = sound[0][1:-1]
        names = (unicodedata.normalize("NFKC", name) for name in self._by_spelling.values())
        bracketed = {run_together(part) for name in names for part in SOUND.findall(name)}
        return f" {inner} " if run_together(inner) in bracketed else " "


@lru_cache(4096)
def _ways_to_say(name: str) -> set[str]:
    """With or without its signs, and with a capital A as a letter or as an article."""
    spellings = (name, name.lower(), regex.sub(f"{SIGN}|-$", " ", name))
    return {_sound_of(spoken_form(spelling)) for spelling in spellings} - {""}


def _sound_of(spelling: str) -> str:
    """Return what recognisers agree on: "R2 D2" and "r two d two", "Chloé" and "Chloe"."""
    if len(spelling) > _SHORT:
        spelling = _ACCENTS.sub("", unicodedata.normalize("NFD", spelling.casefold()))
    return spelling.translate(_TO_HIRAGANA).translate(_SAID_ALIKE)
