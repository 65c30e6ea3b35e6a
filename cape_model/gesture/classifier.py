"""How much an arm or a hand looks like a point or a showing. `cape fit gesture` fits it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from cape_model.core.geometry import Array

FITTED = Path(__file__).with_name("classifier.safetensors")


class Network(NamedTuple):
    """One hidden layer. It runs without PyTorch."""

    hidden: Array
    hidden_bias: Array
    output: Array
    bias: Array

    def log_odds(self, features: Array) -> Array:
        """Score the rows of (..., features)."""
        # For `@`, OpenBLAS would wake a thread that then spins on a core until the next frame.
        hidden = np.einsum("...f,fh->...h", features, self.hidden) + self.hidden_bias
        return np.maximum(hidden, 0) @ self.output + self.bias[0]


class Classifier(NamedTuple):
    """The log-odds of a point are those among three people who point for every five who do not.

    Those of a showing are for an arm that does not point.
    """

    arm_points: Network
    arm_shows: Network
    hand_points: Network
    hand_shows: Network

    @property
    def weights(self) -> dict[str, Array]:
        """As they are stored."""
        return {
            f"{name}.{layer}": np.ascontiguousarray(values, np.float32)
            for name, network in self._asdict().items()
            for layer, values in network._asdict().items()
        }


@cache
def shipped() -> Classifier:
    """Return the classifier that comes with the package."""
    weights = load_file(FITTED)
    layers = ([weights[f"{n}.{layer}"] for layer in Network._fields] for n in Classifier._fields)
    return Classifier(*map(Network._make, layers))
