"""A network that is not made until it has to be."""

import copy
from collections.abc import Callable
from dataclasses import dataclass

from torch import nn

from cape_model.runtime.loading import weights_digest


@dataclass(frozen=True)
class Blueprint:
    """A start that finds a network's export needs neither its weights nor its library.

    Importing transformers, timm and torchvision takes as long as all the rest of a start.
    """

    name: str
    """Give it another when the network's `forward` changes, since exports are found by it."""
    weights: str
    """Names the weights, as `hub.version_of` does."""
    make: Callable[[], nn.Module]
    """Returns a new module each time."""

    @classmethod
    def of(cls, module: nn.Module) -> "Blueprint":
        """Describe a network that is there already."""
        # The description holds the strides and the like, which the weights do not show.
        weights = weights_digest(module, repr(module), sampled=True)
        return cls(type(module).__name__, weights, lambda: copy.deepcopy(module))
