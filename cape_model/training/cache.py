"""The outputs of a frozen encoder, kept on disk for every line and every run that uses it."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from cape_model.core.files import cache_folder
from cape_model.runtime import checkpoint
from cape_model.runtime.loading import weights_digest


class FeatureCache:
    """Files are named by the encoder's weights and the input, so none can be stale."""

    def __init__(
        self, encoder: nn.Module, setting: str = "", precision: torch.dtype = torch.float16
    ) -> None:
        self._precision = precision
        self.folder = cache_folder() / "features" / weights_digest(encoder, setting)

    def fill(self, jobs: Mapping[str, Callable[[], Tensor]], description: str) -> None:
        """Run those of the jobs whose key has no file yet."""
        missing = [key for key in jobs if not self._path(key).exists()]
        for key in tqdm(missing, description, disable=not missing, mininterval=1):
            if not self._path(key).exists():  # Another run may be filling it too.
                checkpoint.write_tensors(
                    self._path(key), {"features": jobs[key]().to(self._precision)}
                )

    def __getitem__(self, key: str) -> Tensor:
        return checkpoint.read_tensors(self._path(key))["features"].float()

    def _path(self, key: str) -> Path:
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"


def file_key(path: Path) -> str:
    """Identify a file's present content without reading it."""
    status = path.stat()
    return f"{path.resolve()}:{status.st_size}:{status.st_mtime_ns}"
