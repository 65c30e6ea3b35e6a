"""Draws tagged sentences from the model-written grammars beside this file, one a language.

A grammar maps a rule's name to its choices, which lines or semicolons separate. Each intent is a
rule. Within a choice:

    $name       one choice of that rule. `$thing` is a noun of the lexicon, `$invented` a non-word
    (a|b|)      one of these
    <m/f/n>     the one for the mention's gender
    {t ...}     a mention: t target, d destination, a anchor, x excluded, + more of the last target
    [words:tag] a tag of `tags.PARTS`, or one of `_HEADS`
"""

import random
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from cape_model.core.text_files import read_text
from cape_model.language import lexicon, tags
from cape_model.language.spelling import PAUSES, cleaned, split
from cape_model.training.sentences.example import Example, Tagged

VARIETIES = {"roundabout": "request", "gossip": "chatter"}
"""Rules for the less plain sentences of an intent."""
_ROLES = {"t": "target", "d": "destination", "a": "anchor", "x": "excluded"}
_HEADS = {  # The part, whether it is plural, and whether it is a place.
    "n": ("noun", False, False), "ns": ("noun", True, False), "room": ("noun", False, True),
    "it": ("", False, False), "them": ("", True, False), "spot": ("", False, True),
}  # fmt: skip
_CHOICE = re.compile(r"\(([^()]*)\)")
_RULE = re.compile(r"\$(?!thing\b)([a-z_]+)")
_PIECE = re.compile(r"\{.|\}|\[[^\]]*\]|[^{}\[]+")
_SYLLABLES = [c + v for c in [*"bdfgklmnprstvwz", "bl", "gr", "sn", "fl"] for v in "aeiou"]
_KANA = "カキクコサシスタトナニハビブポマミムモラリルロガグゾダドパピ"


@dataclass
class _Mention:
    role: str
    gender: str
    parent: "_Mention | None" = None
    spans: list[tuple[str, list[Tagged]]] = field(default_factory=list)


class Grammar:
    """One language's sentences."""

    def __init__(self, language: str) -> None:
        self.language, self._random = language, random.Random()
        rules: dict[str, Any] = {}
        for name in ("common", language):
            rules |= yaml.safe_load(read_text(Path(__file__).with_name(f"{name}.yaml")))
        self._contractions: dict[str, str] = rules.pop("contractions", {})
        self._rules = {
            name: [choice.strip() for choice in re.split("[;\n]", text.strip())]
            for name, text in rules.items()
        }
        self._things = [n for n in lexicon.all_names(language) if not n.is_plural]

    def draw(self, rule: str, seed: int) -> Example:
        """Return a random sentence of an intent, or of one of `VARIETIES`."""
        self._random.seed(f"{self.language} {rule} {seed}")
        words: list[Tagged] = []
        mentions: list[_Mention] = []
        inside: list[_Mention] = []
        for piece in _PIECE.findall(self._expanded(f"${rule}")):
            if piece == "}":
                inside.pop()
            elif piece == "{+":
                inside.append([m for m in mentions if m.role == "target"][-1])
            elif piece[0] == "{":
                gender = self._random.choice(self._things).gender
                mentions.append(_Mention(_ROLES[piece[1]], gender, inside[-1] if inside else None))
                inside.append(mentions[-1])
            else:
                text, tag = piece[1:-1].rsplit(":", 1) if piece[0] == "[" else (piece, "")
                text = self._agreeing(text, inside[-1].gender if inside else "")
                # The word before keeps a pause at the piece's start, and the one after at its end.
                span = [Tagged(word.form) for word in split(cleaned(f"x {text} x"))[1:-1]]
                words += span
                if tag and inside and span:
                    inside[-1].spans.append((tag, span))
        heads = {id(mention): self._tag(mention) for mention in mentions}
        for mention in mentions:
            if mention.parent and mention.role == "anchor":
                heads[id(mention)].owner = heads[id(mention.parent)]
        return Example(self.language, VARIETIES.get(rule, rule), self._as_written(words))

    def _expanded(self, text: str) -> str:
        choose = self._random.choice
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda found: choose(found[1].split("|")), text)
        return _RULE.sub(
            lambda found: (
                self._invented()
                if found[1] == "invented"
                else self._expanded(choose(self._rules[found[1]]))
            ),
            text,
        )

    def _invented(self) -> str:
        choose = self._random.choice
        if self.language == "ja":
            return "".join(choose(_KANA) + choose(["", "", "ー", "ン"]) for _ in range(3))
        return choose(_SYLLABLES) + choose(_SYLLABLES) + choose(["", "", "x", "r", "n", "t", "l"])

    def _agreeing(self, text: str, gender: str) -> str:
        if "$thing" in text:
            fitting = [name.word for name in self._things if name.gender == gender]
            text = text.replace("$thing", self._random.choice(fitting))
        index = max("mfn".find(gender), 0)
        return re.sub(r"<([^>]*)>", lambda found: found[1].split("/")[index], text)

    def _tag(self, mention: _Mention) -> Tagged:
        """Tag a mention's words. Its head is its noun, else its pronoun, else its last word."""
        nouns = [span for span in mention.spans if span[0] in ("n", "ns", "room")]
        pronouns = [span for span in mention.spans if span[0] in _HEADS]
        tag, span = (nouns or pronouns or mention.spans)[-1]
        head = span[0 if nouns and self.language in tags.HEAD_FIRST else -1]
        for name, words in mention.spans:
            for word in words:
                word.part = _HEADS[name][0] if name in _HEADS else name
                word.owner = head if word.part and word is not head else None
        head.role = mention.role
        _, head.plural, head.place = _HEADS.get(tag, _HEADS["it"])
        return head

    def _as_written(self, words: list[Tagged]) -> tuple[Tagged, ...]:
        """Drop stray pauses, and contract: "de le" is "du", and "le" before a vowel "l'"."""
        written: list[Tagged] = []
        for word in words:
            before = written[-1].form if written else ","
            if word.form in PAUSES and before in PAUSES:
                continue
            if not word.role and (both := self._contractions.get(f"{before} {word.form}")):
                written[-1].form = both
                continue
            if word.form[0] in "aeiouéèœ" and (short := self._contractions.get(before)):
                written[-1].form = short
                written.append(Tagged("'", part=written[-1].part, owner=written[-1].owner))
            written.append(word)
        return tuple(written[:-1] if written[-1].form == "," else written)
