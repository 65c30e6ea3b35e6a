"""Putting models on a device."""

import gc
import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import torch
import transformers
from huggingface_hub import constants
from torch import nn

from cape_model.config import Downloads
from cape_model.core.errors import CapeError, first_line
from cape_model.runtime import heap
from cape_model.runtime.downloads import reporting_downloads
from cape_model.runtime.gpu import gpu_trouble

_log = logging.getLogger(__name__)

Model = TypeVar("Model")

_SAMPLE = 4096


def choose_device(setting: str) -> torch.device:
    """Resolve `auto`, and refuse a GPU that is not there or cannot be used."""
    if setting == "auto":
        return torch.device(_best_device())
    device = torch.device(setting)
    if device.type == "cpu":
        return device
    index, count = device.index or 0, torch.cuda.device_count()
    trouble = gpu_trouble(index if index < count else 0)
    if trouble or index >= count:
        cause = trouble.text if trouble else f"PyTorch sees {count} GPUs"
        raise CapeError(f"device '{setting}' is not available: {cause}")
    return device


@cache
def _best_device() -> str:
    """Asked once, so that a GPU which goes unused is warned of once."""
    if trouble := gpu_trouble():
        _log.warning("Running on the CPU. %s", trouble.text)
    return "cuda" if not trouble and torch.cuda.is_available() else "cpu"


def cache_first(load: Callable[[], Model], downloads: Downloads) -> Model:
    """Load from the hub's cache, and go online only if that fails.

    Otherwise each start asks the hub about each file, and with no network waits for it to time out.
    """
    if downloads != "always":
        was_offline, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
        try:
            return load()
        except CapeError:
            if was_offline or downloads == "never":
                raise
        finally:
            constants.HF_HUB_OFFLINE = was_offline
    with reporting_downloads():
        return load()


def weights_digest(module: nn.Module, setting: str = "", *, sampled: bool = False) -> str:
    """Name what is computed from a network, so that other weights cannot find it.

    `sampled` reads only the ends of each tensor, and so leaves the rest of them on the disk.
    """
    digest = hashlib.sha256(setting.encode())
    for _, tensor in sorted(module.state_dict().items()):
        values = tensor.cpu().flatten()
        for part in (values[:_SAMPLE], values[-_SAMPLE:]) if sampled else (values,):
            digest.update(part.contiguous().numpy().data)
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
