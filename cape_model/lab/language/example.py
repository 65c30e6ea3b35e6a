"""A sentence with its tags."""

from dataclasses import dataclass, replace

from cape_model.language.spelling import PAUSES

UNASKED = "unasked"
"""The role of a word that is no target and no destination, but may have another role."""


@dataclass(eq=False)
class Tagged:
    """A word. A tag that is None is not known, and is not trained on."""

    form: str
    role: str | None = ""
    part: str | None = ""
    plural: bool | None = None
    kind: str | None = None
    use: str | None = None
    owner: "Tagged | None" = None


@dataclass(frozen=True)
class Example:
    """A sentence to learn from."""

    language: str
    intent: str | None
    words: tuple[Tagged, ...]

    @property
    def forms(self) -> tuple[str, ...]:
        """What the encoder reads."""
        return tuple(word.form for word in self.words)

    def without_pauses(self) -> "Example":
        """The same as a recogniser without punctuation writes it."""
        return replace(self, words=tuple(word for word in self.words if word.form not in PAUSES))
