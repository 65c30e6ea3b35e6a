"""The outputs of a frozen encoder, kept on disk until no run has used them for a month."""

import hashlib
import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from cape_model.core.files import cache_folder
from cape_model.runtime import checkpoint
from cape_model.runtime.loading import weights_digest

_UNUSED_DAYS = 30  # As long as an unused export is kept.
_FILE = "[0-9a-f]" * 24 + ".safetensors"


class FeatureCache:
    """Files are named by the encoder's weights and the input, so none can be stale."""

    def __init__(
        self, encoder: nn.Module, setting: str = "", precision: torch.dtype = torch.float16
    ) -> None:
        self._precision = precision
        self.folder = cache_folder() / "features" / weights_digest(encoder, setting)

    def fill(self, jobs: Mapping[str, Callable[[], Tensor]], description: str) -> None:
        """Run those of the jobs whose key has no file yet."""
        for key in jobs:
            mark_as_used(self._path(key))
        missing = [key for key in jobs if not self._path(key).exists()]
        for key in tqdm(missing, description, disable=not missing, mininterval=1):
            if not self._path(key).exists():  # Another run may be filling it too.
                checkpoint.write_tensors(
                    self._path(key), {"features": jobs[key]().to(self._precision)}
                )

    def __getitem__(self, key: str) -> Tensor:
        mark_as_used(path := self._path(key))
        return checkpoint.read_tensors(path)["features"].float()

    def _path(self, key: str) -> Path:
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"


def mark_as_used(path: Path) -> None:
    """Keep a cached file, if there is one, from `remove_unused`."""
    with suppress(OSError):  # The cache may be read-only.
        os.utime(path)


def remove_unused() -> None:
    """Delete the features and looks that no run has used lately. Any can be computed again."""
    cache, oldest = cache_folder(), time.time() - _UNUSED_DAYS * 24 * 3600
    for path in (*cache.glob(f"features/*/{_FILE}"), *cache.glob(f"looks/{_FILE}")):
        with suppress(OSError):  # Another run may be removing it.
            if path.stat().st_mtime < oldest:
                path.unlink()


def file_key(path: Path) -> str:
    """Identify a file's present content without reading it."""
    status = path.stat()
    return f"{path.resolve()}:{status.st_size}:{status.st_mtime_ns}"
