"""Tensors that are the same at every start, and so are kept on disk."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from torch import Tensor

from cape_model.core.errors import CapeError
from cape_model.core.files import cache_folder
from cape_model.runtime import checkpoint


def kept(kind: str, key: str, compute: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
    """`key` must name all that the result depends on."""
    path = cache_folder() / kind / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"
    with suppress(CapeError):
        return checkpoint.read_tensors(path)
    tensors = compute()
    with suppress(OSError):  # A robot's home folder may be read-only.
        checkpoint.write_tensors(path, tensors)
    return tensors
