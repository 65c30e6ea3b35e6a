"""All that is known of one mention, before it has a status."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from cape_model.core.belief import Belief
from cape_model.core.geometry import Box, Spot
from cape_model.core.objects import Objects
from cape_model.core.reasons import NO_DEPTH_ON_IT, Cause, Reason
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention

CHECK = "check "
"""Starts the name of a column that holds a qualifier's fit. A ranker does not weigh those."""


class Qualifier(NamedTuple):
    """Words that narrow a mention down, and that the ranker's own doubt does not answer for."""

    words: str
    column: str = ""
    """Of each object's fit, from 0 to 1. Empty if nothing can test the words."""
    outranks_the_point: bool = False
    """An object that does not fit is in doubt even if it is pointed at."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Finding:
    """Rival scenes, replies and sets all work on this. `conclude` makes an answer of it, last."""

    mention: Mention
    scene: Scene
    belief: Belief = field(default_factory=lambda: Belief(Objects.merged([]), np.empty(0)))
    qualifiers: tuple[Qualifier, ...] = ()
    doubts: tuple[Reason, ...] = ()
    """What keeps it from being `RESOLVED`, however sure the belief is."""
    notes: tuple[Reason, ...] = ()
    """What it was made from, or without."""
    members: tuple[int, ...] = ()
    """The belief's rows that make up a set, the first among them. Empty for one object."""
    spot: Spot | None = None
    """Of a place."""
    considered: tuple[Box, ...] = ()
    detector: str = ""
    support: float = 1.0
    """What the words and the objects say for its scene, against rival scenes."""

    @property
    def confidence(self) -> float:
        """The chance of the first object, of the set or of the spot."""
        if self.mention.kind == "object":
            return min(float(self.belief.chances[list(self.members) or slice(1)].sum()), 1.0)
        if self.mention.noun or not self.scene.gesture:
            return 0.0
        return self.scene.gesture.confidence / (1 if self.spot else 2)

    @property
    def has_a_reply(self) -> bool:
        """Whether the speaker has answered a question about it, and so has had the last word."""
        return "reply" in self.belief.contributions

    @property
    def all_notes(self) -> tuple[Reason, ...]:
        """The notes, and those that follow from which object is first."""
        notes = [Cause.ONE_OF_A_SET.of(len(self.members))] if self.members else []
        positions = self.belief.objects.positions
        if positions is not None and np.isnan(positions[:1]).any():
            notes.append(Cause.NO_POSITION.of(NO_DEPTH_ON_IT))
        return (*notes, *self.notes)

    def following(self, sentence: str) -> "Finding":
        """Return a copy that says which earlier sentence it goes on from."""
        notes = (note for note in self.notes if note.cause != Cause.FOLLOWS)
        return replace(self, notes=(Cause.FOLLOWS.of(sentence), *notes))

    def with_unchecked(self, mention: Mention) -> "Finding":
        """Return a copy that also has what a mention says and no cue can test."""
        added = map(Qualifier, mention.untestable)
        return replace(self, qualifiers=(*self.qualifiers, *added))

    def noting(self, *notes: Reason) -> "Finding":
        """Return a copy with more notes."""
        return replace(self, notes=(*self.notes, *notes))


Weigh = Callable[[Scene, Mention], Finding]
"""Weighs one mention in one scene, as `Resolver.weigh` does."""


class Rival(NamedTuple):
    """One of the scenes that a sentence may be about."""

    prior: float
    """Its chance before the words and the objects count."""
    scene: Callable[[], Scene]
    """Decodes it, which an unlikely one never needs."""
    priors: tuple[float, ...] = ()
    """With word times, its `prior` for each of the sentence's mentions."""
