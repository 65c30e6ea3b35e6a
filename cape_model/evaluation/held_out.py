"""Scores a tuning on rows that it left out, beside the pair that it would replace."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

_log = logging.getLogger(__name__)

Marks = NDArray[np.bool_]

_FOLDS = 4  # Each costs a tuning, and is tuned on three quarters of the rows.
_CHANCE = 0.05  # The p-value of McNemar's exact test from which a difference may be chance.


@dataclass(frozen=True)
class Folds:
    """Leaves out whole groups; or, in a single group, whole photos. A repeat goes with its row."""

    groups: Sequence[str | int | None]
    originals: NDArray[np.int64]

    @property
    def is_one_scene(self) -> bool:
        """Whether all rows have the same `group`."""
        return len(set(self.groups)) == 1 and self.groups[0] is not None

    def __iter__(self) -> Iterator[tuple[Marks, Marks]]:
        """Yield the rows to tune on, and the rows to score. No row is scored twice."""
        keys = [
            f"photo {original}" if group is None or self.is_one_scene else f"group {group}"
            for group, original in zip(self.groups, self.originals, strict=True)
        ]
        largest_first = [key for key, _ in Counter(keys).most_common()]
        for fold in range(_FOLDS):
            is_scored = np.isin(keys, largest_first[fold::_FOLDS])
            is_learnt = ~np.isin(self.originals, self.originals[is_scored])
            if is_scored.any() and is_learnt.any():
                yield is_learnt, is_scored


def report(folds: Folds, is_scored: Marks, tuned: Marks, rivals: Mapping[str, Marks]) -> None:
    """Log how many of the scored rows the tuned pair has right, and how many each rival."""
    if not is_scored.any():
        _log.warning(
            "Too few rows to leave any out, so nothing shows that the tuned pair is better"
        )
        return
    originals, tuned = folds.originals[is_scored], tuned[is_scored]
    for name, marks in rivals.items():
        rival = marks[is_scored]
        text = "Of %d rows that were left out in turn, the tuned pair has %d right, and %s %d"
        _log.info(text, len(tuned), tuned.sum(), name, rival.sum())
        gains = np.bincount(originals, tuned.astype(int) - rival)  # Repeats count once.
        better, worse = int((gains > 0).sum()), int((gains < 0).sum())
        p_value = binomtest(better, better + worse).pvalue if better + worse else 1.0
        if tuned.sum() < rival.sum():
            _log.warning("The tuned pair is worse: keep %s, or add rows", name)
        elif tuned.sum() == rival.sum():
            _log.warning("The tuned pair is no better than %s", name)
        elif p_value >= _CHANCE or better < worse:
            _log.warning("Too few rows to tell that gain from chance (p = %.2f)", p_value)
        else:
            _log.info("The tuned pair is better by more than chance (p = %.2g)", p_value)
    if folds.is_one_scene:
        _log.warning("All rows are of one recording or group, so expect less in any other")
