"""A thread that keeps slow work out of ROS callbacks, and its stand-in for replay."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

_log = logging.getLogger(__name__)

Job = TypeVar("Job")


class Worker(Generic[Job]):
    """Handles jobs in order. Once `capacity` jobs wait, a new one pushes out the oldest.

    A chore runs only when no job waits, and a newer chore replaces one that has not begun.
    """

    def __init__(self, handle: Callable[[Job], None], *, capacity: int | None = None) -> None:
        self._handle = handle
        self._jobs: deque[Job] = deque(maxlen=capacity)
        self._chore: Callable[[], object] | None = None
        self._changed = threading.Condition()
        self._busy = self.is_stopping = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def unfinished(self) -> int:
        """The jobs that wait, and the one being handled."""
        with self._changed:
            return len(self._jobs) + self._busy

    def put(self, job: Job) -> None:
        """Add a job, without blocking."""
        with self._changed:
            self._jobs.append(job)
            self._changed.notify()

    def when_idle(self, chore: Callable[[], object]) -> None:
        """Set the chore, without blocking."""
        with self._changed:
            self._chore = chore
            self._changed.notify()

    def next_job(self) -> Job | None:
        """Return the job that waits longest."""
        with self._changed:
            return self._jobs[0] if self._jobs else None

    def stop(self) -> list[Job]:
        """Finish the job in hand, and return those that were not begun."""
        with self._changed:
            self.is_stopping = True
            self._changed.notify()
        self._thread.join()
        return list(self._jobs)

    def _run(self) -> None:
        work: Callable[[], object]
        while True:
            with self._changed:
                self._busy = False
                self._changed.wait_for(lambda: self._jobs or self._chore or self.is_stopping)
                if self.is_stopping:
                    return
                if self._jobs:
                    work, self._busy = partial(self._handle, self._jobs.popleft()), True
                else:
                    assert self._chore
                    work, self._chore = partial(self._chore), None
            try:
                work()
            except Exception:  # One bad job must not leave the node alive and deaf.
                _log.exception("Dropped a message")


class Inline(Generic[Job]):
    """A `Worker` that handles each job at once, and so is never idle for a chore."""

    unfinished, is_stopping = 0, False

    def __init__(self, handle: Callable[[Job], None]) -> None:
        self.put = handle

    def when_idle(self, chore: Callable[[], object]) -> None:
        """Leave the chore undone."""

    def next_job(self) -> None:
        """No job ever waits."""

    def stop(self) -> list[Job]:
        """No job is left over."""
        return []
