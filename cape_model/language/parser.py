"""The learned parser: a small head on a frozen multilingual encoder."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import torch

from cape_model.core.limits import MAX_TRANSCRIPT_CHARACTERS, transcript_refusal
from cape_model.core.utterance import Act, Mention, Utterance
from cape_model.language import hints, spelling, tags
from cape_model.language.encoder import Encoder
from cape_model.language.head import Head, Scores
from cape_model.language.mentions import mentions_of
from cape_model.language.tagging import Tagging
from cape_model.runtime.threads import on_one_core

_NO_OBJECT = "the sentence refers to no object"
_SURE_YES = 0.55  # A clear majority: a false yes moves a robot, and a missed one is said again.
_ACTS: dict[str, tuple[Act, str]] = {  # Each intent's act, and its refusal.
    "request": ("request", ""),
    "fragment": ("request", ""),
    "question": ("question", ""),
    "correction": ("correction", ""),
    "remark": ("remark", ""),
    "prohibition": ("prohibition", ""),
    "teach": ("teach", ""),
    "repeat": ("none", "the sentence asks to hear something again"),
    "move": ("request", _NO_OBJECT),
    "confirm": ("confirm", "the sentence only agrees"),
    "deny": ("correction", "the sentence only disagrees"),
    "neither": ("correction", "the sentence only disagrees"),
    "cancel": ("cancel", "the sentence calls a request off"),
    "chatter": ("none", _NO_OBJECT),
}


class LearnedParser:
    """Understands English, German, Spanish, French, Italian and Japanese. Safe across threads."""

    def __init__(self, encoder: Encoder, head: Head, robot_names: Sequence[str] = ()) -> None:
        self._encoder, self._head = encoder, head
        names = ([word.form for word in spelling.split(spelling.cleaned(n))] for n in robot_names)
        self._names = sorted(filter(None, names), key=len, reverse=True)

    @torch.inference_mode()
    @on_one_core()
    def parse(self, text: str) -> Utterance:
        """Understand a transcript."""
        if limit := transcript_refusal(text):
            return Utterance(act="none", text=text[:MAX_TRANSCRIPT_CHARACTERS], refusal=limit)
        if (result := _recognisers_result(text)) is not None:
            if isinstance(final := result.get("text"), str) and final:
                return self.parse(final)
            return Utterance(act="none", text=text, refusal="the recogniser's result has no text")
        clean = spelling.said_once(spelling.cleaned(text))
        words = spelling.with_plain_name(spelling.split(clean), self._names)
        if not any(word.form.isalnum() for word in words):
            return Utterance(act="none", text=text, refusal="the transcript holds no words")
        if "".join(word.form for word in words).rstrip("?") in spelling.ROBOT:
            return Utterance(act="none", text=text, refusal="the sentence only calls the robot")
        [features] = self._encoder.words([[word.form for word in words]])
        chances = self._head(features)
        return self._understood(text, Tagging(clean, words, chances), chances)

    def _understood(self, text: str, tagging: Tagging, chances: Scores) -> Utterance:
        elsewhere = tagging.chance_of_an_addressee() if self._names else 0.0
        intent, doubt = _intent(chances, elsewhere)
        name = tagging.name() if intent == "teach" else ""
        if intent == "teach" and not name:
            intent = "remark"
        act, refusal = _ACTS[intent]
        mentions = [] if refusal else mentions_of(tagging)
        is_only_a_place = mentions and all(m.kind == "place" and not m.noun for m in mentions)
        if is_only_a_place and doubt > tags.UNSURE and not tagging.verb():  # "Hi there".
            return Utterance(text=text, language=tagging.language, act="none", refusal=_NO_OBJECT)
        has_verb = mentions and intent in ("request", "correction", "prohibition")
        verb = tagging.verb() if has_verb else ""
        return Utterance(
            text=text,
            language=tagging.language,
            act=act,
            doubt=doubt,
            verb=verb,
            name=name,
            mentions=tuple(_in_its_sentence(m, text, verb, tagging.language) for m in mentions),
            is_fragment=intent == "fragment",
            says_no=act != "correction" or not mentions or self._opens_with_no(tagging),
            rejects_all=intent == "neither",
            wants_repeat=intent == "repeat",
            refusal=refusal,
        )

    def _opens_with_no(self, tagging: Tagging) -> bool:
        """Tell "no, the cup" from "I mean the cup", by reading the opening words on their own."""
        if "excluded" in tagging.roles.values():
            return True
        forms = [word.form for word in tagging.words]
        pauses = [at for at in range(min(tagging.roles)) if forms[at] in spelling.PAUSES]
        shortest = 2 if tagging.language == "ja" else 1
        [features] = self._encoder.words([forms[: pauses[-1] if pauses else shortest]])
        intent = tags.INTENTS[int(self._head(features).intent.argmax())]
        return intent in ("deny", "correction")


def _in_its_sentence(mention: Mention, text: str, verb: str, language: str) -> Mention:
    is_a_goal = mention.role == "destination"
    return replace(
        mention,
        sentence=text,
        is_pointed_out=hints.is_pointed_out(text, language),
        handling="in place" if is_a_goal else hints.handling_by(verb, language),
    )


def _recognisers_result(text: str) -> dict[str, Any] | None:
    """Return the JSON object that a text is, as Vosk writes its results."""
    with suppress(ValueError, RecursionError):
        if isinstance(result := json.loads(text), dict):
            return result
    return None


def _intent(scores: Scores, elsewhere: float) -> tuple[str, float]:
    """Return the intent, and its doubt. `elsewhere` is the chance that another is spoken to.

    Several intents ask for a thing, and several more refer to one, so those are decided first.
    """
    chances = dict(zip(tags.INTENTS, scores.intent.tolist(), strict=True))
    for intent in tags.INTENTS:
        if intent not in ("remark", "chatter", "cancel"):  # "Stop" holds, whatever name is heard.
            chances["remark" if intent in tags.REFERRING else "chatter"] += (
                elsewhere * chances[intent]
            )
            chances[intent] *= 1 - elsewhere
    asks = sum(chances[intent] for intent in tags.ASKING)
    refers = sum(chances[intent] for intent in tags.REFERRING)
    fitting = [
        intent
        for intent in tags.INTENTS
        if (intent in tags.ASKING, intent in tags.REFERRING) == (asks > 0.5, refers > 0.5)
    ]
    if chances["confirm"] < _SURE_YES:
        fitting = [intent for intent in fitting if intent != "confirm"]
    return max(fitting, key=chances.__getitem__), max(0.0, min(asks, 1 - asks))
