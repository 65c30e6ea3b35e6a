"""Real sentences, with the few tags that their labels give."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cape_model.core.text_files import read_json_lines
from cape_model.lab.language.bench import Labelled
from cape_model.lab.language.example import UNASKED, Example, Tagged
from cape_model.language.lexicon import all_names
from cape_model.language.spelling import forms_of

# Most of YouRefIt's sentences are one noun phrase, whose head comes before the first preposition.
_PHRASE = re.compile(
    r"(?P<phrase>(?:(?:this|that|there|it) is |(?:these|those) are )?(?:the|an?|my|this|that)"
    r"(?: [a-z]+){1,4}?)(?: (?:is|are|on|in|at|under|near|next|behind|beside|with|of|by)\b.*)?"
)
_NOT_SO_SIMPLE = re.compile(
    r".+ (?:to|over|there|here|one|left|right|from|for|inside|above|close|which|that|and|i|down"
    r"|pair|piece|set|roll|bunch|\w+ing|\w+ed)\b"
)
_PRONOUNS = {"it", "them", "this", "that", "lo", "questo"}
_STATEMENT = re.compile(r"\b(?:is|are|s|theres|thats)\b")


def command_example(row: Labelled) -> Example:
    """Tag a command's object and destination. What else its words are is not known."""
    words = [Tagged(form, role=UNASKED, part=None) for form in forms_of(row.sentence)]
    for role, noun in (("target", row.object), ("destination", row.destination)):
        head = forms_of(noun or "")
        if role == "target" and row.language == "en":
            head = head[-1:]
        if found := [word for word in words if [word.form] == head]:
            named = found[0 if role == "target" else -1]
            named.role, named.part = role, "noun"
        elif noun or (row.object and role == "destination"):  # It may be "here", or a person.
            for word in words:
                if noun or word.form in ("here", "there", "qui", "lì", "person"):
                    word.role = None if word.role == UNASKED else word.role
    if not row.object and _PRONOUNS & {word.form for word in words}:  # It may be the target.
        for word in words:
            word.role = None if word.role == UNASKED else word.role
    intent = "request" if row.object or row.destination else "move"
    if intent == "move" and {"there", "this", "that", "it", "lì"} & {w.form for w in words}:
        return Example(row.language, "request", tuple(Tagged(w.form, None, None) for w in words))
    return Example(row.language, intent, tuple(words))


def reference_examples(path: Path) -> Iterator[Example]:
    """Yield YouRefIt's training sentences whose head a simple rule is sure of.

    People also say a name with no article, so the short ones and the lexicon's come bare too.
    """
    texts = (row["sentence"] for _, row in read_json_lines(path) if row["split"] == "train")
    names = {" ".join(forms_of(name.word)) for name in all_names("en")}
    for text in sorted({" ".join(forms_of(text)) for text in texts}):
        found = _PHRASE.fullmatch(text)
        if found and not _NOT_SO_SIMPLE.match(found["phrase"]):
            example = _fragment(text, head=found["phrase"].count(" "))
            # "This is a cup" refers to a thing, but does not ask for it.
            yield replace(example, intent=None) if _STATEMENT.search(text) else example
            text = re.sub(r"^(\w+ (is|are) )?\w+ ", "", found["phrase"])
        elif not text.replace(" ", "").isalpha() or _NOT_SO_SIMPLE.match(text):
            continue
        if text.count(" ") <= 1:
            names.add(text)
    for name in sorted(names):
        yield from [_fragment(name, head=-1)] * (1 if " " in name else 2)


def _fragment(text: str, head: int) -> Example:
    words = [Tagged(form, role=UNASKED, part=None) for form in text.split()]
    words[head].role, words[head].part = "target", "noun"
    return Example("en", "fragment", tuple(words))
