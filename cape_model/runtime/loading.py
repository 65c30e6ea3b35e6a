"""Putting models on a device."""

import gc
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
import transformers
from huggingface_hub import constants
from torch import nn

from cape_model.config import Downloads
from cape_model.core.errors import CapeError, first_line
from cape_model.runtime import heap

Model = TypeVar("Model")


def choose_device(setting: str) -> torch.device:
    """Resolve `auto`, and refuse a GPU that is not there."""
    if setting == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    device = torch.device(setting)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise CapeError(
            f"device '{setting}' is not available: PyTorch sees {torch.cuda.device_count()} GPUs"
        )
    return device


def cache_first(load: Callable[[], Model], downloads: Downloads) -> Model:
    """Load from the hub's cache, and go online only if that fails.

    Otherwise each start asks the hub about each file, and with no network waits for it to time out.
    """
    if downloads == "always":
        return load()
    was_offline, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
    try:
        return load()
    except CapeError:
        if was_offline or downloads == "never":
            raise
    finally:
        constants.HF_HUB_OFFLINE = was_offline
    return load()


def weights_digest(module: nn.Module, setting: str = "") -> str:
    """Name what is computed from a network, so that other weights cannot find it."""
    digest = hashlib.sha256(setting.encode())
    for _, tensor in sorted(module.state_dict().items()):
        digest.update(tensor.cpu().contiguous().numpy().data)
    return digest.hexdigest()[:16]


def return_memory() -> None:
    """Give the memory of deleted models back to the system."""
    gc.collect()
    torch.cuda.empty_cache()
    heap.trim()


@contextmanager
def loading(role: str, name: str) -> Iterator[None]:
    """Load quietly, and turn any failure into one line that names the model."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # The hub, pickle, safetensors and CUDA each raise their own.
        raise CapeError(f"cannot load the {role} model '{name}': {first_line(error)}") from error
    finally:
        transformers.logging.set_verbosity(verbosity)
