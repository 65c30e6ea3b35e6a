"""What is believed about one mention."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cape_model.core.geometry import Array
from cape_model.core.objects import Objects

LEAST_FIT = 0.02
"""The detector may have missed the thing. Set; the pair was fitted with it."""


@dataclass(frozen=True, eq=False)
class Belief:
    """Each object's chance of being the one that is meant."""

    objects: Objects
    """One box for each object: the ensemble's pick first, then the rest by their chance."""
    chances: Array
    contributions: Mapping[str, Array] = field(default_factory=dict)
    """By cue, the log-odds that it gave each object."""
    ensemble: str = ""
    is_calibrated: bool = True
    """Whether a chance is how often such a box is right. If not, a low one is still offered."""
    outside_share: float = 0.0
    """How much of `none` is the chance that the point leads to a thing out of the picture."""
    aim: float = 1.0
    """What the ranker has learnt to multiply `support` by."""

    def __getitem__(self, rows: Any) -> "Belief":
        """Select objects, or put them in another order."""
        contributions = {name: values[rows] for name, values in self.contributions.items()}
        objects, chances = self.objects[rows], self.chances[rows]
        return replace(self, objects=objects, chances=chances, contributions=contributions)

    @property
    def none(self) -> float:
        """The chance that none of the objects is meant."""
        return max(1 - float(self.chances.sum()), 0.0)

    @property
    def outside(self) -> float:
        """The chance that what is meant lies along the point, out of the picture."""
        return self.none * self.outside_share

    @property
    def support(self) -> float:
        """How much likelier the objects are if the arm points at one, than if it is just there."""
        return self.aim * max(1 - self.none + self.outside, LEAST_FIT)

    def updated(self, name: str, log_likelihoods: Array, of_none: float = 0.0) -> "Belief":
        """Weigh in more evidence, such as a reply, and order the objects by their new chances.

        Ruling an object out gives its chance to "none" as much as to the others.
        """
        weights = np.append(self.chances * np.exp(log_likelihoods), self.none * np.exp(of_none))
        chances = weights[:-1] / max(weights.sum(), 1e-300)
        order = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)]
        added = self.contributions.get(name, 0) + log_likelihoods - of_none
        contributions = {**self.contributions, name: added}
        return replace(self, chances=chances, contributions=contributions)[order]
