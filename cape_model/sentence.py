"""Finds what an English sentence asks for."""

import re
import unicodedata
from dataclasses import dataclass

from cape_model.limits import MAX_TRANSCRIPT_CHARACTERS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DEICTICS = _words("that this these those there here it them one ones thing things object item")
_DETERMINERS = _words("the a an my your his her our their some that this these those another")
# After the noun, these end its phrase: "the mug | next to the laptop".
_LINKS = _words("""
    on in at under underneath beneath below above over behind beside besides near next by between
    inside outside against across along around atop onto into to from with without of for off up
    down back out and or but then so which who where is are was were has have sitting standing
    lying laying hanging located placed left right front top bottom middle away closest nearest
""")
_FILLERS = _words("""
    i me we us you he she they s m d ll re ve t am be been do does don did can could would will
    shall should may might must please kindly just now again too also very really quickly
    bring give get fetch grab take pick hand pass put move carry hold lift show find look see go
    come throw toss open close turn clean wipe want need like mean let help tell use what when how
    hey hi hello ok okay yes yeah no not oh um uh er well robot thanks thank sorry stop wait bye
    goodbye good great mind possible if able stuff thats theres
""")
# Fillers and links that are nouns, or part of one, straight after a determiner or an adjective.
_ALSO_NOUNS = _words("can robot top hand pick back")
_QUALITIES = _words("""
    red orange yellow green blue purple pink brown black white grey gray silver gold golden dark
    light big bigger biggest large larger largest small smaller smallest little tiny tall short
    long other first second third last same
""")
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|<[^>]*>")  # "[BLANK_AUDIO]", "(coughs)"
_CLAUSE_MARKS = ",.;:!?"


@dataclass(frozen=True)
class Sentence:
    """A transcript, understood."""

    text: str
    noun: tuple[str, ...] = ()
    """The words that name the target, head last: ("red", "mug"). Empty for "that one"."""
    refusal: str = ""
    """Why the transcript is no request for an object, if it is none."""


def words_of(text: str) -> list[str]:
    """Split a text into words, without case or punctuation."""
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def parse(text: str) -> Sentence:
    """Find the first object that the text names or points out."""
    if len(text) > MAX_TRANSCRIPT_CHARACTERS:
        limit = f"{len(text)} characters is over the limit of {MAX_TRANSCRIPT_CHARACTERS}"
        return Sentence(text[:MAX_TRANSCRIPT_CHARACTERS], refusal=limit)
    spoken = _SOUND.sub(" ", unicodedata.normalize("NFKC", text).casefold())
    tokens = re.findall(rf"[^\W_]+|[{_CLAUSE_MARKS}]", spoken)
    if all(token in _CLAUSE_MARKS for token in tokens):
        return Sentence(text, refusal="the transcript holds no words")
    noun = _first_noun_phrase(tokens)
    if not noun and _DEICTICS.isdisjoint(tokens):
        return Sentence(text, refusal="the sentence refers to no object")
    return Sentence(text, noun)


def _first_noun_phrase(tokens: list[str]) -> tuple[str, ...]:
    phrase: list[str] = []
    for previous, token in zip(["", *tokens], tokens, strict=False):
        in_phrase = previous in _DETERMINERS or bool(phrase)
        if in_phrase and token in ("one", "ones", "thing", "things", "object", "item"):
            return ()  # "That red one on the table" does not ask for the table.
        if token in _ALSO_NOUNS and (previous in _DETERMINERS or (phrase and token == "can")):
            phrase.append(token)
        elif token in _CLAUSE_MARKS or token in _LINKS | _FILLERS | _DETERMINERS | _DEICTICS:
            if phrase and not _QUALITIES.issuperset(phrase[-1:]):
                break
            if phrase == ["orange"] or phrase[-1:] == ["light"]:
                break
            if previous in _DETERMINERS & _DEICTICS and token in ("on", "in", "under", "next"):
                return ()  # "That on the table".
        else:
            phrase.append(token)
    return tuple(phrase)
