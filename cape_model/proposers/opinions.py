"""A proposer's opinions of a scene, the cheaper one first. Each looks only when it is asked."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from cape_model.core.objects import Objects
from cape_model.core.protocols import HasFirstOpinion, Proposer
from cape_model.core.scene import Look, Scene
from cape_model.core.utterance import Mention


class Opinion(NamedTuple):
    """One model's objects, or those of all."""

    propose: Callable[[Mention], Objects]
    is_last: bool


def opinions(
    proposer: Proposer[Any], scene: Scene, look: Look[Any] | None, *, first_may_do: bool
) -> list[Opinion]:
    """Return them in the order in which they are to be weighed."""
    seen = cache(lambda: look.seen if look else proposer.look(scene))
    whole = Opinion(lambda mention: proposer.propose(seen(), mention), is_last=True)
    if not (first_may_do and isinstance(proposer, HasFirstOpinion)):
        return [whole]

    def by_the_first(mention: Mention) -> Objects:
        part = proposer.seen_by_the_first(look.seen) if look else proposer.first.look(scene)
        return proposer.first.propose(part, mention)

    return [Opinion(by_the_first, is_last=False), whole]


def is_about_one_box(scene: Scene, mention: Mention) -> bool:
    """Say whether a request holds even if other things are missed. "The leftmost" does not."""
    compares = mention.extreme or mention.relations or mention.excludes or mention.plural
    return scene.gesture is not None and not compares
