"""Scores a parser on labelled sentences."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from pydantic import BaseModel, ValidationError
from scipy.cluster.hierarchy import DisjointSet

from cape_model.core.errors import CapeError
from cape_model.core.protocols import Parser
from cape_model.core.text_files import read_json_lines
from cape_model.core.utterance import Utterance
from cape_model.language.spelling import forms_of, joined
from cape_model.language.tags import HEAD_FIRST, UNSURE

_HELD_OUT = 0.35
_ASKING_INTENTS = ("request", "fetch", "find")
_LARGEST_HELD_OUT = 8  # One large family of near-copies would decide the score.


class Labelled(BaseModel):
    """A sentence and the head noun of its target, which is None if no noun names one."""

    sentence: str
    object: str | None
    language: str = "en"
    also: list[str] = []
    destination: str | None = None
    kind: str = "request"
    intent: str | None = None
    """With it, the row counts only for whether it is taken as a request for a thing."""

    @property
    def forms(self) -> tuple[str, ...]:
        """Its words."""
        return tuple(forms_of(self.sentence))


def read_sentences(path: Path) -> list[Labelled]:
    """Read JSON Lines."""
    rows = []
    for where, row in read_json_lines(path):
        try:
            rows.append(Labelled.model_validate(row))
        except ValidationError as error:
            first = error.errors()[0]
            raise CapeError(f"{where}: '{first['loc'][0]}': {first['msg']}") from error
    if not rows:
        raise CapeError(f"{path}: holds no sentences")
    return rows


def near_copy_keys(forms: tuple[str, ...], shortest: int = 0) -> set[tuple[str, ...]]:
    """Two sentences share a key if one word is added, dropped or changed between them.

    A sentence of fewer than `shortest` words has only itself for a key.
    """
    if len(forms) < shortest:
        return {forms}
    return {forms, *(forms[:at] + forms[at + 1 :] for at in range(len(forms)))}


def split_commands(rows: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """Return the rows to train on and those held out. Chains of near-copies stay together."""
    families = DisjointSet(row.forms for row in rows)
    first: dict[tuple[str, ...], tuple[str, ...]] = {}
    for row in rows:
        for key in near_copy_keys(row.forms):
            families.merge(row.forms, first.setdefault(key, row.forms))
    sides: tuple[list[Labelled], list[Labelled]] = [], []
    for row in rows:
        family = families.subset(row.forms)
        lot = hashlib.sha256(" ".join(min(family)).encode()).digest()[0] / 256
        sides[lot < _HELD_OUT and len(family) <= _LARGEST_HELD_OUT].append(row)
    return sides


def has_right_noun(row: Labelled, said: Utterance) -> bool:
    """The first target's noun, or its head word, is the label; or both are absent."""
    noun = forms_of(next((m.noun for m in said.mentions if m.role == "target"), ""))
    if not (noun and row.object):
        return not (noun or row.object)
    head = noun if row.language == "ja" else noun[:1] if row.language in HEAD_FIRST else noun[-1:]
    labels = {joined(forms_of(label))[0] for label in (row.object, *row.also)}
    return not labels.isdisjoint([joined(head)[0], joined(noun)[0]])


@dataclass
class Tally:
    """How a parser did on some sentences."""

    counts: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    mistakes: list[tuple[Labelled, Utterance]] = field(default_factory=list)
    milliseconds: float = 0.0
    """The median CPU time of a sentence."""


def score(parser: Parser, rows: Sequence[Labelled]) -> Tally:
    """Count the right nouns in each language, the refusals, and the requests."""
    tally, times = Tally(), []
    for row in rows:
        start = time.process_time()
        said = parser.parse(row.sentence)
        times.append(time.process_time() - start)
        if row.intent:
            asks = said.act in ("request", "correction") and said.target is not None
            is_wanted = row.intent in _ASKING_INTENTS
            is_right = asks == is_wanted
            name = f"{row.intent} asks" if is_wanted else "others ask"
            tally.counts[name].append(asks)
            tally.counts[f"{name} surely"].append(asks and said.doubt <= UNSURE)
        elif row.kind == "chatter":
            is_right = bool(said.refusal)
            tally.counts["chatter refused"].append(is_right)
        else:
            is_right = has_right_noun(row, said)
            named = "noun" if row.object else "no noun"
            tally.counts[f"{row.language}, {named}"].append(is_right)
            # A command with no label may be "turn left", which refers to nothing.
            if row.object or row.destination or "kind" in row.model_fields_set:
                tally.counts["requests refused"].append(bool(said.refusal))
                is_right &= not said.refusal
        if not is_right:
            tally.mistakes.append((row, said))
    tally.milliseconds = 1000 * median(times)
    return tally
