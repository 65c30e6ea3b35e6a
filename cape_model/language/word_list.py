"""Finds what an English sentence asks for: the noun, and what sets it apart from its like."""

from typing import Any

from cape_model.core.limits import MAX_TRANSCRIPT_CHARACTERS, transcript_refusal
from cape_model.core.utterance import Mention, Utterance
from cape_model.core.words import tokens_of, words_of
from cape_model.language import lexicon


class WordListParser:
    """The `Parser` over `parse`."""

    def parse(self, text: str) -> Utterance:
        """Understand a transcript."""
        return parse(text)


def parse(text: str) -> Utterance:
    """Find the first object that the text names or points out."""
    if limit := transcript_refusal(text):
        return Utterance(act="none", text=text[:MAX_TRANSCRIPT_CHARACTERS], refusal=limit)
    if not (words := words_of(text)):
        return Utterance(act="none", text=text, refusal="the transcript holds no words")
    tokens = tokens_of(lexicon.IDIOMS.sub(" ", " ".join(tokens_of(text))))
    noun, modifiers, end = _noun_phrase(tokens)
    colours = tuple(dict.fromkeys(lexicon.COLOURS[w] for w in modifiers if w in lexicon.COLOURS))
    extreme = next((lexicon.EXTREMES[w] for w in modifiers if w in lexicon.EXTREMES), "")
    is_pointed_out = not lexicon.DEICTICS.isdisjoint(tokens) or colours or extreme
    if not (noun or is_pointed_out) or lexicon.SMALL_TALK.fullmatch(" ".join(words)):
        return Utterance(act="none", text=text, refusal="the sentence refers to no object")

    rest = " ".join(tokens[end:])
    relation, anchor = "", tuple[str, ...]()
    if side := lexicon.SIDE.match(rest):
        extreme = lexicon.EXTREMES[side["side"]]
    elif found := lexicon.RELATION.match(rest):
        anchor = _noun_phrase(rest[found.end() :].split())[0]
        relation = str(found.lastgroup).replace("_", " ") if anchor else ""
    name, other = " ".join(noun), " ".join(anchor)
    qualities: dict[str, Any] = {"colours": colours, "extreme": extreme, "relation": relation}
    mention = Mention(
        noun=name,
        english=name,
        description=" ".join(filter(None, [*colours, name, relation, other])) if name else "",
        anchor=Mention(noun=other, english=other) if other else None,
        sentence=text,
        **qualities,
    )
    return Utterance(text=text, mentions=(mention,))


def _noun_phrase(tokens: list[str]) -> tuple[tuple[str, ...], list[str], int]:
    """Return the first noun phrase's nouns, its modifiers, and where it ends."""
    noun: list[str] = []
    modifiers: list[str] = []
    end = len(tokens)
    for index, token in enumerate(tokens):
        previous, following = tokens[index - 1] if index else "", [*tokens, ""][index + 1]
        is_open = bool(noun or modifiers) or previous in lexicon.DETERMINERS
        if is_open and token in lexicon.PRONOUNS:  # "That red one on the table" is no table.
            return (), modifiers, index + 1
        if token in lexicon.MODIFIERS and not (noun and token in lexicon.SIDES):
            if (
                is_open
                or token not in lexicon.SIDES
                or not _ends_noun(following)
                or len(tokens) == 1
            ):
                modifiers.append(token)
        elif _is_noun(token, previous, following, is_open=is_open):
            noun.append(token)
        elif noun and lexicon.CONTAINERS.issuperset(noun) and token == "of":
            noun.clear()  # "A pair of scissors".
        elif noun and (token != "s" or _ends_noun(following)):
            end = index
            break
        elif token == "s":
            noun.clear()  # "Anna's cup".
        elif token in lexicon.PLACES and (modifiers or previous in lexicon.DEMONSTRATIVES):
            end = index  # "The orange on the plate", "that on the shelf".
            break
    if not noun and modifiers[-1:] and modifiers[-1] in lexicon.ALSO_MODIFIERS:
        noun.append(modifiers.pop())
    return tuple(noun), modifiers, end


def _ends_noun(token: str) -> bool:
    return not token or token in lexicon.FUNCTION_WORDS


def _is_noun(token: str, previous: str, following: str, *, is_open: bool) -> bool:
    if token in lexicon.ALSO_NOUNS:  # "The can", but not "that cup, can you".
        return (
            is_open and following not in ("you", "i", "me", "it") and previous not in lexicon.MARKS
        )
    if token in lexicon.PARTICIPLES:  # "A standing fan", but "the shirt hanging on the door".
        return False if _ends_noun(following) else is_open
    return token not in lexicon.FUNCTION_WORDS and token not in lexicon.ABSTRACT
