"""Puts a sentence's mentions together from the head's tags."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from cape_model.core.utterance import Mention
from cape_model.language import tags
from cape_model.language.english import in_english
from cape_model.language.head import Scores
from cape_model.language.lexicon import ROOMS
from cape_model.language.spelling import PAUSES, Word

_NUMBER = ("number", "option", "nummer", "número", "numéro", "numero")
_NUMERALS = ("1 one eins uno un", "2 two zwei dos deux due", "3 three drei tres trois tre")
_SURE_QUALITY = 0.6  # A colour or side that was not said would move the box.


class Tagging:
    """One sentence, with the scores of its words."""

    def __init__(self, text: str, words: Sequence[Word], scores: Scores, language: str) -> None:
        self._text, self._words, self._scores = text, words, scores
        self._language = language
        chances, parts = scores.part.softmax(-1).max(-1)
        self._parts = [
            "" if word.form in PAUSES else _unless_doubtful(tags.PARTS[part], chance)
            for word, part, chance in zip(words, parts.tolist(), chances.tolist(), strict=True)
        ]
        self._roles = self._heads()
        self._owners = {at: self._owner(at) for at in range(len(words))}

    def mentions(self) -> list[Mention]:
        """Return the targets and destinations as they were spoken, with what they exclude."""
        found = [(role, self._mention(at)) for at, role in self._roles.items() if role != "anchor"]
        asked = [mention for role, mention in found if role != "excluded"]
        excluded = [mention for role, mention in found if role == "excluded"]
        if excluded:
            if not any(mention.role == "target" for mention in asked):
                asked.insert(0, Mention())
            first = next(at for at, mention in enumerate(asked) if mention.role == "target")
            asked[first] = _excluding(asked[first], excluded)
        return asked

    def _heads(self) -> dict[int, str]:
        """Return each head's role. There is at least one, and a noun has only one."""
        chances = self._scores.role.softmax(-1)
        is_head, roles = (1 - chances[:, 0]).tolist(), (chances[:, 1:].argmax(-1) + 1).tolist()
        likeliest = {}
        for is_noun, run in groupby(range(len(roles)), lambda at: self._parts[at] == "noun"):
            for group in [list(run)] if is_noun else [[at] for at in run]:
                sure = [at for at in group if is_head[at] > 0.5]
                # Two nouns may touch: "not the cup bowl", or a German destination.
                for role in {roles[at] for at in sure}:
                    rivals = [at for at in sure if roles[at] == role]
                    likeliest[max(rivals, key=is_head.__getitem__)] = tags.ROLES[role]
                if not sure and sum(is_head[at] for at in group) > 0.5:
                    best = max(group, key=is_head.__getitem__)
                    likeliest[best] = tags.ROLES[roles[best]]
        if set(likeliest.values()) <= {"anchor"}:
            at, role = divmod(int(chances[:, 1:3].argmax()), 2)
            likeliest[at] = tags.ROLES[role + 1]
        return dict(sorted(likeliest.items()))

    def _owner(self, at: int) -> int:
        role = self._roles.get(at)
        if role and role != "anchor":
            return at
        heads = [head for head in self._roles if head != at]
        return max(heads, key=self._scores.owner[at].tolist().__getitem__)

    def _mention(self, head: int) -> Mention:
        owned = [at for at, owner in self._owners.items() if owner == head and at != head]
        own = sorted([head, *(at for at in owned if at not in self._roles)])
        parts = [self._parts[at] for at in own]
        named = self._noun(head)
        looks = [at for at in own if self._parts[at] in ("looks", *tags.COLOURS)]
        looks += self._accessory(head) if named else []
        noun = self._spoken(named)
        role: Any = "destination" if self._roles[head] == "destination" else "target"
        is_spot = bool(self._scores.place[head].argmax())
        is_place = role == "destination" and (is_spot or noun.lower() in ROOMS)
        extreme = next((value for value in reversed(parts) if value in tags.EXTREMES), "")
        if "speaker" in parts:
            extreme = tags.FROM_THE_SPEAKER.get(extreme, extreme)
        fields: dict[str, Any] = {"extreme": extreme}
        anchors = [at for at in owned if self._roles.get(at) == "anchor"]
        if anchors and self._roles[head] != "anchor":
            # The pointer may give the preposition to the anchor.
            between = [
                part
                for at, part in enumerate(self._parts)
                if part in tags.RELATIONS and self._owners[at] in (head, anchors[0])
            ]
            if between:
                fields |= {"relation": between[0], "anchor": self._mention(anchors[0])}
        return Mention(
            role=role,
            kind="place" if is_place else "object",
            noun=noun,
            english="" if is_place else in_english(noun, self._language),
            description=self._spoken(sorted({*named, *looks})),
            plural=bool(self._scores.plural[head].argmax()),
            colours=tuple(dict.fromkeys(part for part in parts if part in tags.COLOURS)),
            speakers_side="speaker" in parts and extreme in ("left", "right"),
            ordinal=next((int(part) for part in parts if part in tags.ORDINALS), self._numbered()),
            **fields,
        )

    def _numbered(self) -> int:
        """Read "number two", whose numeral the head takes for a count and leaves out."""
        *_, word, numeral = ["", *(word.form for word in self._words if word.form not in PAUSES)]
        fitting = (n for n, forms in enumerate(_NUMERALS, 1) if numeral in forms.split())
        return next(fitting, 0) if word in _NUMBER else 0

    def _noun(self, head: int) -> list[int]:
        """Return the words of the noun around a head, which ends or starts it."""
        if self._parts[head] != "noun":
            return []
        found = [head]
        for step in (-1, 1):
            at = head + step
            while 0 <= at < len(self._parts) and at not in self._roles:
                is_hyphenated = "-" in (self._words[at].form, self._words[at - step].form)
                is_own = self._parts[at] == "noun" and self._owners[at] == head
                if not (is_own or (is_hyphenated and self._language != "fr")):
                    break
                found.append(at)
                at += step
        return sorted(found)

    def _accessory(self, head: int) -> list[int]:
        """Return "with the tiger" after a noun. The head takes it for a tool, and leaves it out."""
        after = range(head + 1, min(head + 4, len(self._words)))
        forms = [self._words[at].form for at in after]
        if len(forms) < 3 or forms[0] != "with" or forms[1] not in ("the", "a", "an"):
            return []
        if forms[2] in PAUSES:
            return []
        return [] if any(at in self._roles for at in after) else list(after)

    def _spoken(self, indices: Sequence[int]) -> str:
        """Return those words as they were written, in lower case but for German's nouns."""
        runs = [
            [self._words[at] for _, at in run]
            for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0])
        ]
        space = "" if self._language == "ja" else " "
        text = space.join(" ".join(self._text[r[0].start : r[-1].end].split()) for r in runs)
        return text if self._language == "de" else text.lower()


def _unless_doubtful(part: str, chance: float) -> str:
    if part in ("", "noun", "looks") or chance > _SURE_QUALITY:
        return part
    return "looks" if part in tags.COLOURS else ""


def _excluding(target: Mention, excluded: Sequence[Mention]) -> Mention:
    """Keep in each exclusion only what sets it apart from the target."""
    kept = []
    for other in excluded:
        has_qualities = other.description != other.noun or other.extreme or other.relation
        if has_qualities and other.noun and not target.noun:  # "Not the red cup, the blue one".
            description = f"{target.description} {other.noun}".strip()
            target = replace(
                target, noun=other.noun, english=other.english, description=description
            )
        if other.noun == target.noun or (other.english and other.english == target.english):
            looks = other.description.replace(other.noun, "").strip()
            other = replace(other, noun="", english="", description=looks)
        if other != Mention(plural=other.plural):
            kept.append(other)
        elif not (target.description or target.extreme or target.relation or target.ordinal):
            target = replace(target, extreme="other")  # "Not that one".
    return replace(target, excludes=tuple(kept))
