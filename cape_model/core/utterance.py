"""A transcript, understood."""

from dataclasses import dataclass, field
from typing import Literal

Act = Literal[
    "none", "request", "question", "correction", "confirm", "cancel",
    "remark", "prohibition", "teach",
]  # fmt: skip
"""In the order of the constants of `cape_ros/Referents`."""
Role = Literal["target", "destination"]
Kind = Literal["object", "place"]
Handling = Literal["", "carried", "in place"]
Extreme = Literal[
    "", "left", "right", "middle", "top", "bottom", "near", "far", "near me", "far from me",
    "big", "small", "tall", "short", "other",
]  # fmt: skip
Relation = Literal[
    "", "on", "in", "under", "above", "next to", "left of", "right of", "behind", "in front of"
]
_ORDINALS = {1: "first", 2: "second", 3: "third", -1: "last"}


@dataclass(frozen=True, kw_only=True)
class Mention:
    """One thing or place that a sentence refers to. With no field set, it is "that one"."""

    role: Role = "target"
    kind: Kind = "object"
    noun: str = ""
    """The spoken words that name it, without adjectives: "coffee mug", "Tasse"."""
    english: str = ""
    """The noun for models that read only English: lower case, with its head word last."""
    description: str = ""
    """All that is said of its looks, for image-text models: "blue striped mug"."""
    plural: bool = False
    count: int = 0
    """2 for "both", and 0 if no number is said."""
    colours: tuple[str, ...] = ()
    """By their English names."""
    extreme: Extreme = ""
    """Among its like, it is the leftmost, the biggest and so on; or the other one.

    `near` and `far` are from the robot.
    """
    more_extremes: tuple[Extreme, ...] = ()
    """The others that are said: "the big cup on the left" has two in all."""
    speakers_side: bool = False
    """Left and right are the speaker's, as in "on my left", and not the camera's."""
    ordinal: int = 0
    """2 for "the second one" and "number two", and -1 for "the last one"."""
    relation: Relation = ""
    anchor: "Mention | None" = None
    """What it stands in `relation` to. It has no noun in "to the right of it"."""
    more_relations: tuple[tuple[Relation, "Mention"], ...] = ()
    """The others that are said, each with its anchor: "on the desk, next to the lamp"."""
    excludes: tuple["Mention", ...] = ()
    """What it is not: the cup of "not the cup, the bowl" and of "anything but the cup"."""
    possessor: str = ""
    """The spoken words that say whose it is: "Peter's", "my". Empty in a taught name."""
    clauses: tuple[str, ...] = ()
    """Each run of spoken words that narrows it down and that no other field holds.

    Such as "I used yesterday", or "that is not on the counter".
    """
    is_it: bool = False
    """It is "it" or "them": a thing that was settled earlier, and is not pointed at."""
    sentence: str = ""
    """The whole transcript, for a detector that reads sentences."""
    position: float = field(default=0.0, compare=False)
    """The share of the sentence's characters that come before its head word."""
    is_pointed_out: bool = field(default=False, compare=False)
    """The sentence has a word such as "that" or "there"."""
    handling: Handling = field(default="", compare=False)
    """What the verb does with it: "bring" has it carried, and "go to" leaves it in place."""

    @property
    def relations(self) -> list[tuple[Relation, "Mention"]]:
        """Each relation that is said, with its anchor."""
        first = [(self.relation, self.anchor)] if self.anchor else []
        return [*first, *self.more_relations]

    @property
    def untestable(self) -> list[str]:
        """The words that narrow it down, and that no picture can confirm."""
        place_in_a_row = _ORDINALS.get(self.ordinal, "")
        return list(filter(None, [self.possessor, place_in_a_row, *self.clauses]))

    @property
    def words(self) -> str:
        """All that singles it out, for a message. It is the noun if nothing else is said."""
        looks = self.description or " ".join([*self.colours, self.noun])
        parts = [*self.untestable, self.extreme, *self.more_extremes, looks.strip()]
        parts += [f"{relation} {anchor.words or 'it'}" for relation, anchor in self.relations]
        parts += [f"not {other.words}" for other in self.excludes]
        return " ".join(dict.fromkeys(filter(None, parts)))

    @property
    def english_looks(self) -> str:
        """The description for models that read only English. Empty if it adds nothing."""
        is_english = self.english == self.noun.lower()
        looks = self.description.lower() if is_english else " ".join([*self.colours, self.english])
        return looks if self.english and looks != self.english else ""

    @property
    def wordings(self) -> list[str]:
        """The ways to name it, from the fullest to the bare noun. Empty for "that one"."""
        words = [*self.colours, *self.english.split()] if self.english else []
        shorter = [" ".join(words[start:]) for start in range(len(words))]
        return list(dict.fromkeys(filter(None, [self.description, *shorter])))


@dataclass(frozen=True, kw_only=True)
class Utterance:
    """What a transcript does, and what it refers to."""

    text: str
    language: str = "en"
    """An ISO 639-1 code."""
    act: Act = "request"
    doubt: float = 0.0
    """The chance that `act` is wrong about whether the speaker asks for the thing."""
    verb: str = ""
    """The spoken words that say what to do: "bring", "pick up"."""
    name: str = ""
    """What a `teach` calls the thing, as it was spoken: "my mug", "Bob"."""
    mentions: tuple[Mention, ...] = ()
    """In the order in which they were spoken."""
    is_fragment: bool = False
    """It names a thing and says nothing to do, as a reply would: "the big one"."""
    rejects_all: bool = False
    """It is "neither", and not just "no"."""
    says_no: bool = True
    """Of a correction: it is "no, the cup", and not "I mean the cup"."""
    wants_repeat: bool = False
    """It is "what?" or "say that again"."""
    refusal: str = ""
    """Why the transcript asks for nothing, if it does not."""

    @property
    def asks_for_a_thing(self) -> bool:
        """Whether the speaker wants something done with what is mentioned."""
        return self.act in ("request", "correction")

    @property
    def target(self) -> Mention | None:
        """The mention that `/referent_box` answers: the first target, else a named destination."""
        objects = [mention for mention in self.mentions if mention.kind == "object"]
        return min(objects, key=lambda mention: mention.role != "target", default=None)
