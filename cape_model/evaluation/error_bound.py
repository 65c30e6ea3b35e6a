"""Chooses the confidence from which `RESOLVED` is wrong at most so often.

Thresholds are tested from strict to lax with the binomial test, up to the first that fails. Their
order takes no account of the labels, so the choice keeps the level of a single test. This is the
fixed-sequence testing of Angelopoulos et al., "Learn then Test".
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom, nbinom

from cape_model.core.geometry import Array

CONFIDENCE = 0.95
_THRESHOLDS = np.arange(1000, 0, -1) / 1000
# The first test takes this share of the answers, so that among many, one sure mistake does not end
# the sequence. In simulations, none, a half and 0.7 each lost far more at their worst.
_SUREST = 1 / 3
_GROWTHS = np.geomspace(1.01, 1000, 700)  # Of the data, in steps of 1%.


class Tally(NamedTuple):
    """The answers that are `RESOLVED` at one threshold."""

    threshold: float
    resolved: int
    wrong: int
    distinct: int
    """How many they are, if repeats count once."""
    mistakes: float
    """The wrong ones among those. A request with repeats is wrong by their share."""


class Shortfall(NamedTuple):
    """An estimate of how many more requests a bound needs."""

    requests: int
    must_be_right: bool
    """No number would do at the present share of mistakes, so the new ones may add none."""


@dataclass(frozen=True)
class Evidence:
    """Labelled requests, as they were answered at the threshold `laxest`."""

    confidences: Array
    """NaN unless the answer is `RESOLVED`."""
    is_wrong: NDArray[np.bool_]
    originals: NDArray[np.int64]
    """The same for requests that repeat each other."""
    laxest: float

    @property
    def distinct(self) -> int:
        """The number of requests, if repeats count once."""
        return len(np.unique(self.originals))

    def at(self, threshold: float) -> Tally:
        """Count the answers that stay `RESOLVED`."""
        stays = self.confidences >= threshold
        is_wrong = self.is_wrong[stays]
        _, which, repeats = np.unique(
            self.originals[stays], return_inverse=True, return_counts=True
        )
        mistakes = float((is_wrong / repeats[which]).sum())
        if len(is_wrong):  # A mistake that is often repeated must not count as a rare one.
            mistakes = max(mistakes, float(is_wrong.mean()) * len(repeats))
        return Tally(threshold, len(is_wrong), int(is_wrong.sum()), len(repeats), mistakes)

    def threshold_for(self, wrong: float) -> float | None:
        """Return the laxest threshold that is shown to keep the share `wrong`, if any is."""
        tallies, chosen = self._tallies(), None
        first_size = _first_size(tallies[-1].distinct, wrong)
        for tally in tallies:
            if tally.distinct >= first_size:
                if not passes(tally.mistakes, tally.distinct, wrong):
                    break
                chosen = tally.threshold
        return chosen

    def shortfall(self, wrong: float) -> Shortfall:
        """Estimate how many more distinct requests like these would give a threshold."""
        tallies = self._tallies()
        sizes = np.array([tally.distinct for tally in tallies])
        if sizes[-1]:
            for must_be_right in (False, True):
                for growth in _GROWTHS:
                    index = np.searchsorted(sizes * growth, _first_size(sizes[-1] * growth, wrong))
                    if index == len(sizes):
                        continue
                    mistakes = tallies[index].mistakes * (1 if must_be_right else growth)
                    if passes(mistakes, int(sizes[index] * growth), wrong):
                        return Shortfall(math.ceil(self.distinct * (growth - 1)), must_be_right)
        return Shortfall(_first_size(0, wrong), must_be_right=True)

    def _tallies(self) -> list[Tally]:
        """From strict to lax. Of thresholds that keep the same answers, only the laxest."""
        thresholds = np.r_[_THRESHOLDS[self.laxest < _THRESHOLDS], self.laxest]
        kept = (self.confidences >= thresholds[:, None]).sum(axis=1)
        return [self.at(float(t)) for t in thresholds[np.diff(kept, append=np.inf) > 0]]


def passes(mistakes: float, answers: int, wrong: float) -> bool:
    """Say whether so few mistakes would be unlikely if the share `wrong` were the true one."""
    whole = math.ceil(round(mistakes, 6))  # A sum of shares may lie a hair above a whole number.
    return bool(binom.cdf(whole, answers, wrong) <= 1 - CONFIDENCE)


def _first_size(answers: float, wrong: float) -> int:
    """Return the fewest answers that may hold as many mistakes as the surest share of all may."""
    allowed = max(binom.ppf(1 - CONFIDENCE, int(answers * _SUREST), wrong) - 1, 0)
    return int(allowed + 1 + nbinom.ppf(CONFIDENCE, allowed + 1, wrong))
