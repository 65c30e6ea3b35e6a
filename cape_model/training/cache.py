"""The outputs of a frozen encoder, kept on disk for every line and every run that uses it."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path

from torch import Tensor, nn
from tqdm import tqdm

from cape_model import checkpoint
from cape_model.files import cache_folder


class FeatureCache:
    """Files are named by the encoder's weights and the input, so none can be stale."""

    def __init__(self, encoder: nn.Module, setting: str = "") -> None:
        digest = hashlib.sha256(setting.encode())
        for _, tensor in sorted(encoder.state_dict().items()):
            digest.update(tensor.cpu().contiguous().numpy().data)
        self.folder = cache_folder() / "features" / digest.hexdigest()[:16]

    def fill(self, jobs: Mapping[str, Callable[[], Tensor]], description: str) -> None:
        """Run those of the jobs whose key has no file yet."""
        missing = [key for key in jobs if not self._path(key).exists()]
        for key in tqdm(missing, description, disable=not missing, mininterval=1):
            if not self._path(key).exists():  # Another run may be filling it too.
                checkpoint.write_tensors(self._path(key), {"features": jobs[key]().half()})

    def __getitem__(self, key: str) -> Tensor:
        return checkpoint.read_tensors(self._path(key))["features"].float()

    def _path(self, key: str) -> Path:
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"


def file_key(path: Path) -> str:
    """Identify a file's present content without reading it."""
    status = path.stat()
    return f"{path.resolve()}:{status.st_size}:{status.st_mtime_ns}"
