"""Keeps MediaPipe's start-up notes off the terminal. Its C++ has no switch for them."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress

# Notes and warnings. Its errors, which begin with E or F, go through.
_NOISE = r"^([IW]0000 00:00:|INFO: Created TensorFlow Lite|WARNING: All log messages before absl)"


@contextmanager
def without_native_noise() -> Iterator[None]:
    """Filter what C++ writes to stderr. Python's own stderr stays the terminal that it was.

    The filter is a process, so that the last words of a crash still come out.
    """
    if sys.stderr is None or sys.stderr is not sys.__stderr__ or not shutil.which("grep"):
        yield
        return
    # It stays open, since log handlers and progress bars keep hold of it.
    terminal = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace", closefd=False)
    grep = subprocess.Popen(
        ["grep", "--text", "--line-buffered", "-Ev", _NOISE],
        stdin=subprocess.PIPE,
        stdout=terminal,
        start_new_session=True,  # Out of reach of Ctrl-C. It ends when its input does.
    )
    assert grep.stdin
    with grep.stdin:
        os.dup2(grep.stdin.fileno(), 2)
    try:
        with redirect_stderr(terminal):
            yield
    finally:
        os.dup2(terminal.fileno(), 2)
        with suppress(subprocess.TimeoutExpired):  # A child of ours may hold the pipe open.
            grep.wait(timeout=1)
