"""What is believed about one mention."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cape_model.core.geometry import Array
from cape_model.core.objects import Objects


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
    """Whether a chance is how often such a box is right, so that a low one can be acted on."""

    @property
    def none(self) -> float:
        """The chance that none of the objects is meant."""
        return max(1 - float(self.chances.sum()), 0.0)
