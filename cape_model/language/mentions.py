"""Puts a sentence's mentions together from its words' tags."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cape_model.core.utterance import Mention
from cape_model.language import tags
from cape_model.language.english import in_english, is_an_english_plural
from cape_model.language.lexicon import ROOMS
from cape_model.language.tagging import Tagging, runs


def mentions_of(tagging: Tagging) -> list[Mention]:
    """Return the targets and destinations as they were spoken, with what they exclude."""
    asked: list[Mention] = []
    excluded = []
    for head, role in tagging.roles.items():
        if role == "excluded":
            excluded.append(_mention(tagging, head))
        elif role != "anchor":
            asked.append(_mention(tagging, head))
    # Beside a thing, "it" is that thing: "take the cup and bring it to me".
    targets = [mention for mention in asked if mention.role == "target"]
    kept = [mention for mention in targets if not mention.is_it] or targets[:1]
    asked = [m for m in asked if m.role != "target" or any(m is other for other in kept)]
    if excluded:
        if not targets:
            asked.insert(0, Mention())
        first = next(at for at, mention in enumerate(asked) if mention.role == "target")
        asked[first] = _excluding(asked[first], excluded)
    return asked


def _mention(tagging: Tagging, head: int) -> Mention:
    owned = [at for at, owner in enumerate(tagging.owners) if owner == head and at != head]
    own = sorted([head, *(at for at in owned if at not in tagging.roles)])
    parts = [tagging.parts[at] for at in own]

    def tagged(*wanted: str) -> list[int]:
        return [at for at in own if tagging.parts[at] in wanted]

    named = _noun(tagging, head)
    noun = tagging.spoken(named)
    anchors = [at for at in owned if at in tagging.roles]
    relations, unplaced = _relations(tagging, head, anchors)
    # A noun that stands apart from the head still tells its looks: "the cup, the coffee one".
    looks = tagged("noun", "looks", "purpose", *tags.COLOURS)
    if "purpose" in parts:
        looks.append(head)
    role = tagging.roles[head]
    is_spot = tagging.kind(head) == "place" or noun.lower() in ROOMS
    is_place = is_spot and role in ("destination", "anchor")
    extremes: list[Any] = list(dict.fromkeys(p for p in reversed(parts) if p in tags.EXTREMES))
    if "speaker" in parts:
        extremes = [tags.FROM_THE_SPEAKER.get(extreme, extreme) for extreme in extremes]
    relation: Any
    relation, anchor = relations[0] if relations else ("", None)
    mention = Mention(
        role="destination" if role == "destination" else "target",
        kind="place" if is_place else "object",
        noun=noun,
        english="" if is_place else in_english(noun, tagging.language),
        description=tagging.spoken([*named, *looks]),
        plural=tagging.is_plural(head) or (tagging.language == "en" and is_an_english_plural(noun)),
        count=2 if "two" in parts else 0,
        colours=tuple(dict.fromkeys(part for part in parts if part in tags.COLOURS)),
        extreme=extremes[0] if extremes else "",
        more_extremes=tuple(extremes[1:]),
        speakers_side="speaker" in parts and not {"left", "right"}.isdisjoint(extremes),
        ordinal=next((int(part) for part in parts if part in tags.ORDINALS), 0),
        relation=relation,
        anchor=anchor,
        more_relations=tuple(relations[1:]),
        possessor=tagging.as_written(tagged("whose")),
        clauses=tuple(map(tagging.as_written, runs([*tagged(*tags.CLAUSES), *unplaced]))),
        position=tagging.words[head].start / tagging.words[-1].end,
    )
    is_bare = mention == Mention(plural=mention.plural)
    return replace(mention, is_it=is_bare and role == "target" and tagging.kind(head) == "it")


def _noun(tagging: Tagging, head: int) -> list[int]:
    """Return the words of the noun around a head, which ends or starts it."""
    if tagging.parts[head] != "noun":
        return []
    found = [head]
    for step in (-1, 1):
        at = head + step
        while 0 <= at < len(tagging.words) and at not in tagging.roles:
            is_hyphenated = "-" in (tagging.words[at].form, tagging.words[at - step].form)
            is_own = tagging.parts[at] == "noun" and tagging.owners[at] == head
            if not (is_own or (is_hyphenated and tagging.language != "fr")):
                break
            found.append(at)
            at += step
    return sorted(found)


def _relations(
    tagging: Tagging, head: int, anchors: Sequence[int]
) -> tuple[list[tuple[Any, Mention]], list[int]]:
    """Return each anchor with its relation, and the words of either that lacks the other."""
    relations, unplaced = [], []
    for anchor in anchors:
        if found := _preposition(tagging, anchor):
            relations.append((tagging.parts[found[0]], _mention(tagging, anchor)))
        else:
            unplaced += _phrase(tagging, anchor)
    every_anchor = (at for at, role in tagging.roles.items() if role == "anchor")
    placed = {at for anchor in every_anchor for at in _preposition(tagging, anchor)}
    for at, part in enumerate(tagging.parts):
        if part in tags.RELATIONS and at not in placed and tagging.owners[at] == head:
            unplaced.append(at)
    return relations, unplaced


def _preposition(tagging: Tagging, anchor: int) -> list[int]:
    """Return the words of the relation that leads to an anchor. "Daneben" is both."""
    found: list[int] = []
    at = anchor
    while 0 <= at < len(tagging.words) and (at == anchor or at not in tagging.roles):
        if tagging.parts[at] in tags.RELATIONS:
            found.append(at)
        elif found:
            break
        at -= tagging.outwards
    return found


def _phrase(tagging: Tagging, head: int) -> list[int]:
    """Return a head, its tagged words, and those of its anchors."""
    found = [head]
    for at, owner in enumerate(tagging.owners):
        if owner == head and at in tagging.roles:
            found += _phrase(tagging, at)
        elif owner == head and tagging.parts[at]:
            found.append(at)
    return found


def _excluding(target: Mention, excluded: Sequence[Mention]) -> Mention:
    """Keep in each exclusion only what sets it apart from the target."""
    kept = []
    for other in excluded:
        if _has_qualities(other) and _has_qualities(target) and other.noun and not target.noun:
            description = f"{target.description} {other.noun}".strip()
            target = replace(  # "Not the red cup, the blue one".
                target, noun=other.noun, english=other.english, description=description
            )
        if other.noun == target.noun or (other.english and other.english == target.english):
            looks = other.description.replace(other.noun, "").strip()
            other = replace(other, noun="", english="", description=looks)
        if other != Mention(plural=other.plural):
            kept.append(other)
        elif not (target.noun or _has_qualities(target)):
            target = replace(target, extreme="other")  # "Not that one".
    return replace(target, excludes=tuple(kept), is_it=False)


def _has_qualities(mention: Mention) -> bool:
    """Say whether more is said of a thing than its noun."""
    noun = mention.noun
    return mention != Mention(
        noun=noun, english=mention.english, description=noun, plural=mention.plural
    )
