"""The exports on disk, which all of a user's processes and configurations share."""

import fcntl
import mmap
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from cape_model.core.files import write_atomically

GRAPH, WEIGHTS = "model.xml", "model.bin"
_END = b"end of the plan"  # OpenVINO would read on past the end of a file that was cut short.

_DAY = 24 * 3600
_UNUSED_DAYS = 30  # By then an export is most likely of an earlier OpenVINO or of other weights.
_MOST_BYTES = 4 * 10**9  # About three times the exports and plans of the default configuration.


def open_export(folder: Path) -> tuple[bytes, mmap.mmap]:
    """Return an export's graph and weights. Raises `OSError` or `ValueError` unless it is whole."""
    graph, weights = (folder / GRAPH).read_bytes(), _map_weights(folder)
    constants = re.findall(rb'offset="(\d+)" size="(\d+)"', graph)
    needed = max((int(offset) + int(size) for offset, size in constants), default=0)
    if not graph.rstrip().endswith(b"</net>") or len(weights) < needed:
        raise ValueError(f"{folder} was cut short")
    return graph, weights


def _map_weights(folder: Path) -> mmap.mmap:
    """Map an export's weights. It counts as in use for as long as the map lives."""
    with (folder / WEIGHTS).open("rb") as file:
        with suppress(OSError):  # The cache may be read-only, or on a disk that has no locks.
            fcntl.flock(file, fcntl.LOCK_SH)  # The map keeps the open file, and so its lock.
            os.utime(folder)
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)


def write_plan(path: Path, plan: bytes) -> None:
    """Keep a compiled network beside its export, if the cache can be written."""
    with suppress(OSError):
        write_atomically(path, plan + _END)


def map_plan(path: Path) -> mmap.mmap:
    """Map what `write_plan` kept. Raises `OSError` or `ValueError` unless it is there, whole."""
    with path.open("rb") as file:
        length = path.stat().st_size - len(_END)
        file.seek(length)
        if file.read() != _END:
            raise ValueError(f"{path} was cut short")
        return mmap.mmap(file.fileno(), length, access=mmap.ACCESS_COPY)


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
