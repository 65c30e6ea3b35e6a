"""How much an arm looks like a point. `cape fit gesture` makes the numbers."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from cape_model.core.geometry import Array

FITTED = Path(__file__).with_name("classifier.safetensors")


class Classifier:
    """One hidden layer over an arm's features. It runs without PyTorch."""

    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights

    def log_odds(self, features: Array) -> Array:
        """Score the rows of (..., features)."""
        w = self.weights
        # For `@`, OpenBLAS would wake a thread that then spins on a core until the next frame.
        hidden = np.einsum("...f,fh->...h", features, w["hidden"]) + w["hidden_bias"]
        return np.maximum(hidden, 0) @ w["output"] + w["bias"][0]


@cache
def shipped() -> Classifier:
    """Return the classifier that comes with the package."""
    return Classifier(load_file(FITTED))
