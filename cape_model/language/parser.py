"""The learned parser: a small head on a frozen multilingual encoder."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from cape_model.core.limits import MAX_TRANSCRIPT_CHARACTERS, transcript_refusal
from cape_model.core.utterance import Act, Utterance
from cape_model.language import spelling, tags
from cape_model.language.encoder import Encoder
from cape_model.language.head import Head, Scores
from cape_model.language.mentions import Tagging

_NO_OBJECT = "the sentence refers to no object"
_ACTS: dict[str, tuple[Act, str]] = {  # Each intent's act, and its refusal.
    "request": ("request", ""),
    "fragment": ("request", ""),
    "question": ("question", ""),
    "correction": ("correction", ""),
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
    def parse(self, text: str) -> Utterance:
        """Understand a transcript."""
        if limit := transcript_refusal(text):
            return Utterance(act="none", text=text[:MAX_TRANSCRIPT_CHARACTERS], refusal=limit)
        clean = spelling.cleaned(text)
        words = spelling.with_plain_name(spelling.split(clean), self._names)
        if not any(word.form.isalnum() for word in words):
            return Utterance(act="none", text=text, refusal="the transcript holds no words")
        if "".join(word.form for word in words).rstrip("?") in spelling.ROBOT:
            return Utterance(act="none", text=text, refusal="the sentence only calls the robot")
        [features] = self._encoder.words([[word.form for word in words]])
        scores = Scores(*(batch[0] for batch in self._head(features[None])))
        language, intent = tags.LANGUAGES[int(scores.language.argmax())], _intent(scores)
        act, refusal = _ACTS[intent]
        mentions = []
        if not refusal:
            mentions = Tagging(clean, words, scores, language).mentions()
        return Utterance(
            text=text,
            language=language,
            act=act,
            mentions=tuple(replace(m, sentence=text) for m in mentions),
            is_fragment=intent == "fragment",
            rejects_all=intent == "neither",
            refusal=refusal,
        )


def _intent(scores: Scores) -> str:
    """Decide first whether the sentence refers to anything, since several intents do."""
    chances = dict(zip(tags.INTENTS, scores.intent.softmax(-1).tolist(), strict=True))
    refers = sum(chances[intent] for intent in tags.REFERRING) > 0.5
    return max((i for i in chances if (i in tags.REFERRING) == refers), key=chances.__getitem__)
