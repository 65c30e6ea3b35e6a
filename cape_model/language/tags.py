"""What the parser's head says of a sentence and of each word."""

from typing import get_args

from cape_model.core.utterance import Extreme, Relation

LANGUAGES = ("en", "de", "es", "fr", "it", "ja")
HEAD_FIRST = ("es", "fr", "it")
"""Their compounds start with the head word: "brosse à dents"."""

ASKING = ("request", "fragment", "correction")
"""The intents that ask for a thing."""
REFERRING = (*ASKING, "question", "remark", "prohibition", "teach")
"""The intents that have mentions. A `move` has none: "turn left"."""
INTENTS = (*REFERRING, "move", "confirm", "deny", "neither", "cancel", "repeat", "chatter")
UNSURE = 0.2
"""With more doubt than this about its intent, a sentence is no sure request."""

ROLES = ("", "target", "destination", "anchor", "excluded")
"""One word of each mention has its role: its head, which the mention's other words point to."""
KINDS = ("object", "place", "it")
"""What a head stands for. An `it` was settled earlier."""

COLOURS = (
    "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey"
)  # fmt: skip
FROM_THE_SPEAKER = {"near": "near me", "far": "far from me"}
EXTREMES = tuple(e for e in get_args(Extreme)[1:] if e not in FROM_THE_SPEAKER.values())
RELATIONS: tuple[Relation, ...] = get_args(Relation)[1:]
ORDINALS = ("1", "2", "3", "-1")
CLAUSES = ("clause", "purpose")
"""Words that no field holds. A `purpose` describes too: "the thing you eat cereal from"."""
PARTS = (
    "", "noun", "looks", "whose", "speaker", "two",
    *CLAUSES, *COLOURS, *EXTREMES, *RELATIONS, *ORDINALS
)  # fmt: skip
"""What a word adds to its mention."""

USES = ("", "verb", "particle", "name", "addressee")
"""What a word adds to the sentence. A `particle` stands apart from its verb: "pick it up"."""
