"""What the parser's head says of a sentence and of each word."""

from typing import get_args

from cape_model.core.utterance import Extreme, Relation

LANGUAGES = ("en", "de", "es", "fr", "it", "ja")
HEAD_FIRST = ("es", "fr", "it")
"""Their compounds start with the head word: "brosse à dents"."""

INTENTS = (
    "request", "fragment", "question", "correction",
    "move", "confirm", "deny", "neither", "cancel", "chatter",
)  # fmt: skip
REFERRING = INTENTS[:4]
"""The intents that have mentions. A `move` has none: "turn left"."""

ROLES = ("", "target", "destination", "anchor", "excluded")
"""One word of each mention has its role: its head, which the mention's other words point to."""

COLOURS = (
    "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey"
)  # fmt: skip
FROM_THE_SPEAKER = {"near": "near me", "far": "far from me"}
EXTREMES = tuple(e for e in get_args(Extreme)[1:] if e not in FROM_THE_SPEAKER.values())
RELATIONS: tuple[Relation, ...] = get_args(Relation)[1:]
ORDINALS = ("1", "2", "3")
PARTS = ("", "noun", "looks", "speaker", *COLOURS, *EXTREMES, *RELATIONS, *ORDINALS)
"""What a word adds to its mention."""
