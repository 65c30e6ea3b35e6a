"""A bag's clock, made to run evenly from the start of the recording.

A recorder on simulated time writes 0 until the first `/clock`. A computer with no battery starts in
1970, and jumps when the network sets its time. A simulator that is reset starts over.
"""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from cape_model.recording.storage import Entry

SECOND = 10**9

_JUMP = 24 * 3600 * SECOND  # A longer silence is a clock that was set.
_RUN = 5  # Messages; fewer, on a clock of their own, are strays.


class Clock:
    """Maps recorded times onto the clock on which most messages were recorded."""

    def __init__(self, times: Mapping[str, NDArray[np.int64]], *, starts_at_zero: bool) -> None:
        """`times` are each topic's, in the order of the file."""
        every = np.sort(np.concatenate(list(times.values())))
        self.first = int(every[0])
        """The earliest time as recorded, at which other tools put the start."""
        later = every[every > 0]
        if not starts_at_zero and len(later) and later[0] > SECOND:
            every = later
        spans = np.split(every, np.flatnonzero(np.diff(every) > _JUMP) + 1)
        main = max(reversed(range(len(spans))), key=lambda index: len(spans[index]))
        spans = [span for n, span in enumerate(spans) if n >= main or len(span) >= _RUN]
        self._firsts = [int(span[0]) for span in spans]
        lengths = [int(span[-1] - span[0]) for span in spans]
        elapsed = np.cumsum([0, *lengths]).tolist()
        self.main_start = max(zip(map(len, spans), self._firsts, strict=True))[1]
        """When the clock of most messages began, which is later than `start` if it was set."""
        self.start: int = self.main_start - elapsed[self._firsts.index(self.main_start)]
        self._starts = [self.start + before for before in elapsed[:-1]]
        self.end: int = self.start + elapsed[-1]
        self.moved = sum(
            int(np.count_nonzero((own < self.main_start) | (own > self.end)))
            for own in times.values()
        )
        """How many messages were recorded on another clock."""
        self.restarts = any(map(_starts_over, times.values()))
        """Whether two runs share the same times, so that only the file's order parts them."""

    def mended(self, time: int) -> int:
        """Close the jumps. What was recorded with no time at all comes at the start."""
        span = bisect.bisect_right(self._firsts, time) - 1
        return self.start if span < 0 else self._starts[span] + time - self._firsts[span]

    def one_after_another(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Given every message in the order of the file, let each run go on where the last ended."""
        offset = earlier_offset = 0
        last = self.start
        for entry in entries:
            time = self.mended(entry.time)
            if time + offset > last + SECOND and abs(time + earlier_offset - last) <= SECOND:
                offset = earlier_offset  # The step back was a stray message's, not the clock's.
            elif time + offset < last - SECOND:
                earlier_offset, offset = offset, last - time
            last = max(last, time + offset)
            yield entry._replace(time=last)


def _starts_over(times: NDArray[np.int64]) -> bool:
    """Say whether a topic steps back, and then runs through times that it has been through."""
    times = times[times > 0]
    runs = np.split(times, np.flatnonzero(np.diff(times) < -SECOND) + 1)
    spans = sorted((run[0], run[-1]) for run in runs if len(run) >= _RUN)
    return any(start < end for (_, end), (start, _) in itertools.pairwise(spans))
