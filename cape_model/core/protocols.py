"""The steps of a request. `Resolver` takes anything that has these members."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, runtime_checkable

from numpy.typing import ArrayLike

from cape_model.core.belief import Belief
from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention, Utterance

Seen = TypeVar("Seen")


class Parser(Protocol):
    """Understands a transcript."""

    def parse(self, text: str) -> Utterance:
        """Never raises: a text that asks for nothing has a `refusal`."""


class Proposer(Protocol[Seen]):
    """Finds objects in two steps, so that the first can run while the person is still speaking."""

    name: str

    def look(self, scene: Scene) -> Seen:
        """Do all that needs no words."""

    def propose(self, seen: Seen, mention: Mention) -> Objects:
        """Return the objects, with two columns from 0 to 1.

        `objectness` is the chance that a box holds any object. `noun` is how well it fits the
        mention's noun, and is left out if there is none or the proposer has no word for it.
        """


@dataclass(frozen=True)
class Traits:
    """What a proposer can do beyond proposing. The defaults are those of any user's own."""

    is_fitted: bool = False
    """The pair's confidence was fitted to its scores."""
    remembers_images: bool = False
    """A look with no gesture does most of the work of a later one at the same image."""
    ranks_its_boxes: bool = False
    """It weighs the gesture itself as it looks, as the paper's networks do."""
    classes: Sequence[str] = ()
    """The names that it was trained on."""


@runtime_checkable
class HasTraits(Protocol):
    """A proposer that says what it can do."""

    traits: Traits


@runtime_checkable
class HasFirstOpinion(Protocol):
    """A proposer of two models, of which the cheaper one often does alone."""

    first: Proposer[Any]

    def seen_by_the_first(self, seen: Any) -> Any:
        """Return that one's part of a look."""


class Cue(Protocol):
    """Measures one thing about every object."""

    name: str

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> ArrayLike:
        """Return a number for each object, or NaN where there is nothing to measure.

        A ranker takes a cue that it does not know for log-odds: 0 says nothing, and -2 makes an
        object seven times less likely.
        """


class Ranker(Protocol):
    """Turns evidence into chances."""

    def rank(self, scene: Scene, objects: Objects, mention: Mention) -> Belief:
        """Weigh objects that have a column for each cue."""


class Scorer(Protocol):
    """Says how well boxes fit a description. One that subclasses this needs only `score`."""

    kind: str = ""
    """`siglip`, `clip` or `dbnet`: the scale of its scores."""

    def score(self, image: Pixels, sentence: str, boxes: Sequence[Box]) -> list[float]:
        """Score each box, higher for a better fit."""

    def knows(self, sentence: str) -> bool:
        """Say whether it can judge these words."""
        return True

    def has_learnt(self, name: str) -> bool:
        """Say whether it was trained to find things of this name."""
        return False

    def embed(self, image: Pixels, boxes: Sequence[Box]) -> Mapping[Box, Array]:
        """Do the work on crops that needs no words, if there is any."""
        return {}

    def recall(self, image: Pixels, crops: Mapping[Box, Array]) -> None:
        """Take what `embed` gave for a frame that shows the same."""
        return None
