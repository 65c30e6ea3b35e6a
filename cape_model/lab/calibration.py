"""How well confidences foretell what is right."""

from collections.abc import Sequence

import numpy as np


def calibration_error(confidences: Sequence[float], is_right: Sequence[float]) -> float:
    """The expected gap between a confidence and how often it is right, over ten equal bins."""
    bins = np.minimum(np.multiply(confidences, 10).astype(int), 9)
    gaps = np.bincount(bins, np.subtract(confidences, is_right, dtype=float))
    return float(np.abs(gaps).sum() / len(bins))
