"""Keeps PyTorch's small networks on the thread that calls them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from threadpoolctl import ThreadpoolController


@contextmanager
def on_one_core() -> Iterator[None]:
    """Waking a second core takes longer than a small layer does. Other threads are not affected."""
    torch.get_num_threads()  # A thread's first call to PyTorch would undo the limit.
    with _openmp().limit(limits=1):
        yield


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
