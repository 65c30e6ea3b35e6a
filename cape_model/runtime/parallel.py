"""Spreads work over processes that each load the models."""

import logging
import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Generic, TypeVar

import psutil

from cape_model.config import Config, override
from cape_model.core.errors import CapeError

Item = TypeVar("Item")
Result = TypeVar("Result")
Models = TypeVar("Models")

_BYTES_A_PROCESS = 3 * 10**9


class LoadedOnce(Generic[Models]):
    """Loads at its first call, in whichever process that is, and keeps the models for the rest."""

    def __init__(self, load: Callable[[Config], Models]) -> None:
        self._load = load
        self._models: Models | None = None

    def __call__(self, config: Config) -> Models:
        self._models = self._models or self._load(config)
        return self._models


def count_jobs(asked: int, worthwhile: int, config: Config) -> int:
    """With 0 `asked`, take as many as the work, the cores and the memory allow. A GPU takes one."""
    if asked or worthwhile < 2:
        return asked or 1
    from cape_model.runtime.loading import choose_device

    if choose_device(config.device).type != "cpu":
        return 1
    room = psutil.virtual_memory().available // _BYTES_A_PROCESS
    return max(min(worthwhile, _cores(), room), 1)


def in_parallel(
    work: Callable[[Config, Item], Result], config: Config, items: Sequence[Item], jobs: int
) -> Iterator[Result]:
    """Yield the results in the items' order. Each process gets `work` once, and keeps it."""
    if (jobs := min(jobs, len(items))) <= 1:
        yield from (work(config, item) for item in items)
        return
    shared = override(config, {"speed.threads": config.speed.threads or max(_cores() // jobs, 1)})
    context = multiprocessing.get_context("spawn")  # The models' threads do not survive a fork.
    pool = ProcessPoolExecutor(jobs, context, _start, (work, shared))
    try:
        yield from pool.map(_run, items)
    except BrokenProcessPool as error:
        raise CapeError("a process ended early, perhaps out of memory; try --jobs 1") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0))


_assigned: list[Callable[[object], object]] = []


def _start(work: Callable[[Config, Any], object], config: Config) -> None:
    import torch

    torch.set_num_threads(config.speed.threads)
    handler = logging.StreamHandler()
    handler.addFilter(logging.Filter("cape_model"))
    logging.basicConfig(format="cape: %(message)s", handlers=[handler])
    _assigned.append(lambda item: work(config, item))


def _run(item: object) -> Any:
    return _assigned[0](item)
