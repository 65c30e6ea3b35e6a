"""A text model's word table, of which only the rows that a text needs are read."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open

from cape_model.core.errors import CapeError, first_line
from cape_model.core.geometry import Array
from cape_model.runtime.hub import may_fetch_later
from cape_model.runtime.short_model import ORIGIN, Origin

_log = logging.getLogger(__name__)

# Seconds. Set, not fitted: a request waits for the hub, so a robot with no network must not often.
_TIMEOUT, _PAUSE = 3, 60


class WordTable:
    """The tensor `name` of a safetensors file, or the rows that lie beside a short model's."""

    def __init__(self, path: str, name: str) -> None:
        self._path, self._name, self._folder = path, name, Path(path).parent
        self._origin = Origin.of(self._folder) if (self._folder / ORIGIN).exists() else None
        self._may_fetch, self._next_try = may_fetch_later(), 0.0

    def has(self, ids: Sequence[int]) -> bool:
        """Say whether all these rows are here, after fetching those that can be."""
        if self._origin is None:
            return True
        absent = [i for i in set(ids) if not self._origin.find(self._folder, i)]
        lacking = set(map(self._origin.block_of, absent))
        if not lacking or time.monotonic() < self._next_try:
            return not lacking
        try:
            if not self._may_fetch:
                raise CapeError("downloads are switched off")
            for block in lacking:
                self._origin.fetch(self._folder, block, timeout=_TIMEOUT, max_retries=0)
        except Exception as error:  # The hub, HTTP and the disk each raise their own.
            self._next_try = time.monotonic() + _PAUSE
            advice = "`cape download` fetches them all"
            _log.warning(
                "%s lacks rare words; %s: %s", self._origin.name, advice, first_line(error)
            )
            return False
        return True

    def rows(self, ids: Sequence[int]) -> Array:
        """Return (ids, width). No page of a file stays resident."""
        if self._origin is None:
            with safe_open(self._path, "numpy") as weights:
                table = weights.get_slice(self._name)
                return np.concatenate([table[i : i + 1] for i in ids])
        if not self.has(ids):
            raise CapeError(f"{self._origin.name} lacks a rare word; `cape download` fetches it")
        found = {i: np.frombuffer(self._origin.read(self._folder, i), np.float32) for i in set(ids)}
        return np.stack([found[i] for i in ids])
