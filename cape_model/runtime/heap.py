"""Settings of glibc's allocator, for processes that handle large images for days."""

import ctypes
import mmap
from collections.abc import Sequence

import psutil

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # From malloc.h.
_MEGABYTE = 2**20


def _call(function: str, *arguments: object) -> None:
    if found := getattr(ctypes.CDLL(None), function, None):  # Other C libraries have neither.
        found(*arguments)


def keep_large_blocks(spare_megabytes: int = 64) -> None:
    """Reuse the memory of frames, in one pool.

    By default each frame's pages come fresh from the kernel, and those faults cost more than the
    copy. And each thread has a pool of its own, whose gaps no other thread can fill.
    """
    _call("mallopt", _MMAP_THRESHOLD, 32 * _MEGABYTE)
    _call("mallopt", _TRIM_THRESHOLD, spare_megabytes * _MEGABYTE)
    _call("mallopt", _ARENA_MAX, 1)


def trim() -> None:
    """Give unused pages back to the system."""
    _call("malloc_trim", 0)


def drop_code_of(libraries: Sequence[str]) -> None:
    """Let go of the pages that were read from libraries. They are read again if they are used."""
    for mapped in psutil.Process().memory_maps(grouped=False):
        is_unchanged = "w" not in mapped.perms and not (mapped.anonymous or mapped.swap)
        if is_unchanged and any(name in mapped.path for name in libraries):
            start, end = (int(address, 16) for address in mapped.addr.split("-"))
            _call(
                "madvise", ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED
            )
