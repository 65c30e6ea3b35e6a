"""Lets a parser take any taught name for a noun, however unlike a word it is."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from cape_model.core.limits import transcript_refusal
from cape_model.core.names import Names
from cape_model.core.protocols import Parser
from cape_model.core.utterance import Mention, Utterance
from cape_model.language import spelling

# Nouns of several languages, which stand in for the names while the sentence is parsed.
_LATIN = ("radio", "laptop", "sofa", "tablet", "pizza", "piano")
_KANA = ("ラジオ", "ソファ", "ピザ", "ピアノ")


class WithOwnNames:
    """A mention of one of the `names` has it for its noun, as it was taught, and no `english`."""

    def __init__(self, parser: Parser, names: Callable[[], Iterable[str]]) -> None:
        self._parser, self._names = parser, names

    def parse(self, text: str) -> Utterance:
        """Understand a transcript. A name that is no noun in it stays an ordinary word."""
        said = self._parser.parse(text)
        names = Names(self._names())
        if not names or said.act == "teach" or transcript_refusal(text):
            return said
        while True:
            plain, meanings = _with_stand_ins(said.text, names)
            if not meanings:
                return said
            named = self._parser.parse(plain)
            used: set[str] = set()
            mentions = tuple(_restored(m, meanings, said.text, used) for m in named.mentions)
            if used == set(meanings.values()):
                name = meanings.get(named.name.lower(), named.name)
                return replace(named, text=said.text, name=name, mentions=mentions)
            # Fewer each time, and the others are read as they were spoken.
            names = Names(used)
            if not names:
                return said


def _restored(mention: Mention, meanings: dict[str, str], text: str, used: set[str]) -> Mention:
    """Put the names back, and add those that are nouns to `used`."""

    def restored(other: Mention) -> Mention:
        return _restored(other, meanings, text, used)

    def as_spoken(words: str) -> str:
        return re.sub("|".join(meanings), lambda found: meanings[found[0]], words)

    mention = replace(
        mention,
        anchor=mention.anchor and restored(mention.anchor),
        more_relations=tuple((how, restored(anchor)) for how, anchor in mention.more_relations),
        excludes=tuple(map(restored, mention.excludes)),
        description=as_spoken(mention.description),
        possessor=as_spoken(mention.possessor),
        clauses=tuple(map(as_spoken, mention.clauses)),
        sentence=mention.sentence and text,
    )
    for stand_in, name in meanings.items():
        if stand_in in mention.noun.lower():
            used.add(name)
            return replace(mention, kind="object", noun=name, english="", description=name)
    return mention


def _with_stand_ins(text: str, names: Names) -> tuple[str, dict[str, str]]:
    """Return the text with nouns in place of the names, and the name that each stands for."""
    nouns = _KANA if any(map(spelling.is_japanese, spelling.cleaned(text))) else _LATIN
    free, stand_ins = [noun for noun in nouns if noun not in text.lower()], dict[str, str]()

    def stand_in(name: str) -> str | None:
        if name not in stand_ins and free:
            stand_ins[name] = free.pop(0)
        return stand_ins.get(name)

    plain = names.replaced(text, stand_in)
    return plain, {noun: name for name, noun in stand_ins.items()}
