"""The exports on disk, which all of a user's processes and configurations share."""

import fcntl
import mmap
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

WEIGHTS = "model.bin"

_DAY = 24 * 3600
_UNUSED_DAYS = 30  # By then an export is most likely of an earlier OpenVINO or of other weights.
_MOST_BYTES = 4 * 10**9  # About ten times the exports of the default configuration.


def map_weights(folder: Path) -> mmap.mmap:
    """Map an export's weights. It counts as in use for as long as the map lives."""
    with (folder / WEIGHTS).open("rb") as file:
        with suppress(OSError):  # The cache may be read-only, or on a disk that has no locks.
            fcntl.flock(file, fcntl.LOCK_SH)  # The map keeps the open file, and so its lock.
            os.utime(folder)
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)


def remove_old_exports(exports: Path) -> None:
    """Remove those long unused, and the oldest beyond the size limit. Today's always stay."""
    found = []
    for folder in exports.iterdir():
        with suppress(OSError):  # Another process may be removing it.
            size = sum(file.stat().st_size for file in folder.rglob("*"))
            found.append(((time.time() - folder.stat().st_mtime) / _DAY, size, folder))
    total = 0
    for unused_days, size, folder in sorted(found):
        total += size
        if unused_days > (1 if total > _MOST_BYTES else _UNUSED_DAYS):
            _remove_unless_in_use(folder)


def _remove_unless_in_use(folder: Path) -> None:
    # A killed export has left no weights, so these are made in order to be locked.
    with suppress(OSError), (folder / WEIGHTS).open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(folder)
