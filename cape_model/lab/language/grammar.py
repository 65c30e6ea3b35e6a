"""Draws tagged sentences from the model-written grammars beside this file, one a language.

A grammar maps a rule's name to its choices, which lines or semicolons separate. Each intent is a
rule. Within a choice:

    $name       one choice of that rule. `$thing` is a noun of the lexicon, `$invented` a non-word
    (a|b|)      one of these
    <m/f/n>     the one for the mention's gender
    {t ...}     a mention: t target, d destination, a anchor, x excluded, + more of the last target
    [words:tag] a tag of `tags.PARTS`, or one of `_HEADS`
    {k ...}     one part, whatever tags it holds: k a clause, u a purpose, l looks, o nothing
    {n ...}     a use: n the name that is taught, c who is called, v a verb, p its particle

The phrases of the rule `verbs` are tagged as verbs wherever they stand in a command.
"""

import random
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cape_model.core.yaml_files import read_yaml
from cape_model.lab.language.example import Example, Tagged
from cape_model.language import lexicon, tags
from cape_model.language.spelling import PAUSES, cleaned, forms_of, split

VARIETIES = {
    "roundabout": "request", "narrowed": "request", "again": "request",
    "offhand": "request", "addressed": "request", "paired": "request",
    "riddle": "fragment", "rambling": "fragment", "observation": "remark",
    "warning": "prohibition", "learning": "teach", "halt": "cancel", "gossip": "chatter",
    "insisting": "correction", "terse": "fragment", "prompting": "request",
    "explaining": "remark", "muttering": "cancel",
    "checking": "question", "assent": "confirm", "counting": "fragment", "courtesy": "chatter",
}  # fmt: skip
"""Rules for the less plain sentences of an intent."""
_ROLES = {"t": "target", "d": "destination", "a": "anchor", "x": "excluded"}
_WHOLE_PARTS = {"k": "clause", "u": "purpose", "l": "looks", "o": ""}
_USES = {"n": "name", "c": "addressee", "v": "verb", "p": "particle"}
_WITH_VERBS = ("request", "correction", "prohibition", "move")
_HEADS = {  # The part, whether it is plural, and its kind.
    "n": ("noun", False, "object"), "ns": ("noun", True, "object"),
    "it": ("", False, "object"), "them": ("", True, "object"), "both": ("two", True, "object"),
    "room": ("noun", False, "place"), "spot": ("", False, "place"),
    "ref": ("", False, "it"), "refs": ("", True, "it"),
}  # fmt: skip
_CHOICE = re.compile(r"\(([^()]*)\)")
_RULE = re.compile(r"\$(?!thing\b)([a-z_]+)")
_PIECE = re.compile(r"\{.|\}|\[[^\]]*\]|[^{}\[]+")
_SYLLABLES = [c + v for c in [*"bdfgklmnprstvwz", "bl", "gr", "sn", "fl"] for v in "aeiou"]
_KANA = "カキクコサシスタトナニハビブポマミムモラリルロガグゾダドパピ"


@dataclass(eq=False)
class _Brace:
    """What holds inside a pair of braces. One that is no mention shares its mention's `spans`."""

    role: str = ""
    gender: str = ""
    parent: "_Brace | None" = None
    use: str = ""
    part: str | None = None
    spans: list[tuple[str, list[Tagged]]] = field(default_factory=list)


class Grammar:
    """One language's sentences."""

    def __init__(self, language: str) -> None:
        self.language, self._random = language, random.Random()
        rules: dict[str, Any] = {}
        for name in ("common", language):
            rules |= read_yaml(Path(__file__).with_name(f"{name}.yaml"))
        self._contractions: dict[str, str] = rules.pop("contractions", {})
        self._rules = {
            name: [choice.strip() for choice in re.split("[;\n]", text.strip())]
            for name, text in rules.items()
        }
        self._things = [n for n in lexicon.all_names(language) if not n.is_plural]
        self._verbs = {tuple(forms_of(verb)) for verb in self._every("$verbs")}

    def draw(self, rule: str, seed: int) -> Example:
        """Return a random sentence of an intent, or of one of `VARIETIES`."""
        self._random.seed(f"{self.language} {rule} {seed}")
        intent = VARIETIES.get(rule, rule)
        words: list[Tagged] = []
        mentions: list[_Brace] = []
        inside, describing = [_Brace()], set[Tagged]()
        for piece in _PIECE.findall(self._expanded(f"${rule}")):
            if piece == "}":
                inside.pop()
            elif piece[0] == "{":
                inside.append(self._opened(piece[1], inside[-1], mentions))
            else:
                span = self._span(piece, inside[-1])
                words += span
                if inside[-1].role and not piece.endswith((":ref]", ":refs]")):
                    describing.update(span)
        heads = {mention: self._tag(mention) for mention in mentions}
        for mention in mentions:
            if mention.role == "anchor":  # One that stands alone locates the first target.
                located = mention.parent or next(m for m in mentions if m.role == "target")
                heads[mention].owner = heads[located]
        if intent in _WITH_VERBS:
            self._tag_verbs(words, describing)
        return Example(self.language, intent, self._as_written(words))

    def _opened(self, letter: str, outer: _Brace, mentions: list[_Brace]) -> _Brace:
        if letter in _USES:
            return replace(outer, use=_USES[letter])
        if letter in _WHOLE_PARTS:
            return replace(outer, part=_WHOLE_PARTS[letter])
        if letter == "+":
            return [mention for mention in mentions if mention.role == "target"][-1]
        gender = self._random.choice(self._things).gender
        if outer.part is not None:
            return replace(outer, gender=gender)
        mentions.append(_Brace(_ROLES[letter], gender, outer if outer.role else None, outer.use))
        return mentions[-1]

    def _span(self, piece: str, brace: _Brace) -> list[Tagged]:
        text, tag = piece[1:-1].rsplit(":", 1) if piece[0] == "[" else (piece, "")
        tag = tag if brace.part is None else brace.part
        text = self._agreeing(text, brace.gender)
        # A word on either side keeps a pause or a hyphen at the piece's ends.
        padded = f"x {text.strip()} x".replace(" -", "-").replace("- ", "-")
        span = [Tagged(word.form, use=brace.use) for word in split(cleaned(padded))[1:-1]]
        if tag and (spoken := [word for word in span if word.form not in PAUSES]):
            brace.spans.append((tag, spoken))
        return span

    def _tag_verbs(self, words: list[Tagged], describing: set[Tagged]) -> None:
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                run = words[start:end]
                if run[-1] in describing or run[-1].use not in ("", "verb"):
                    break
                if tuple(word.form for word in run) in self._verbs:
                    for word in run:
                        word.use = "verb"

    def _every(self, text: str) -> set[str]:
        """Return all that a small rule can give."""
        if found := _CHOICE.search(text):
            choices = found[1].split("|")
        elif found := _RULE.search(text):
            choices = self._rules[found[1]]
        else:
            return {text}
        before, after = text[: found.start()], text[found.end() :]
        return {whole for choice in choices for whole in self._every(before + choice + after)}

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

    def _tag(self, mention: _Brace) -> Tagged:
        """Tag a mention's words. Its head is its noun, else its pronoun, else its last word."""
        nouns = [span for span in mention.spans if span[0] in ("n", "ns", "room")]
        pronouns = [span for span in mention.spans if span[0] in _HEADS]
        qualities = [span for span in mention.spans if span[0] not in (*tags.CLAUSES, "whose")]
        tag, span = (nouns or pronouns or qualities or mention.spans)[-1]
        head = span[0 if nouns and self.language in tags.HEAD_FIRST else -1]
        for name, words in mention.spans:
            for word in words:
                word.part = _HEADS[name][0] if name in _HEADS else name
                word.owner = head if word.part and word is not head else None
        head.role = mention.role
        _, head.plural, head.kind = _HEADS.get(tag, _HEADS["it"])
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
                written.append(replace(written[-1], form="'", role="", plural=None, kind=None))
            written.append(word)
        return tuple(written[:-1] if written[-1].form == "," else written)
