"""Putting models on a device."""

import gc
import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars
from safetensors import safe_open
from torch import nn

from cape_model.core.errors import CapeError, first_line
from cape_model.runtime import heap
from cape_model.runtime.cuda_graphs import release_gpu_memory
from cape_model.runtime.gpu import gpu_trouble
from cape_model.runtime.hub import damaged_files

_log = logging.getLogger(__name__)

_SAMPLE = 4096
_OF_PYTORCH = ("/nvidia/", "libtorch")  # Its import reads 200 MB of them, and little is run again.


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


def stored_digest(path: str, layer: str, setting: str) -> str:
    """Return the `weights_digest` of one layer of a safetensors file."""
    with safe_open(path, "pt") as file:
        stored = {part: file.get_tensor(f"{layer}.{part}").float() for part in ("weight", "bias")}
    return weights_digest(nn.ParameterDict(stored), setting)


def return_memory() -> None:
    """Give the memory of deleted models back to the system."""
    gc.collect()
    release_gpu_memory()
    if not torch.cuda.is_initialized():
        heap.drop_code_of(_OF_PYTORCH)
    heap.trim()


@contextmanager
def reading(role: str, name: str) -> Iterator[None]:
    """Turn any failure into one line that names the model."""
    try:
        yield
    except Exception as error:  # The hub, pickle, safetensors and CUDA each raise their own.
        cause = first_line(error)
        if damaged := damaged_files(name, by_checksum=True):
            cause = f"{damaged[0]} is damaged; `cape download` mends it"
        raise CapeError(f"cannot load the {role} model '{name}': {cause}") from error


@contextmanager
def loading(role: str, name: str) -> Iterator[None]:
    """As `reading`, for what transformers loads. It is imported, and kept quiet."""
    import transformers

    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    shows_downloads = not are_progress_bars_disabled()
    transformers.logging.disable_progress_bar()  # This switches the hub's bars off too.
    if shows_downloads:
        enable_progress_bars()
    try:
        with reading(role, name):
            yield
    finally:
        transformers.logging.set_verbosity(verbosity)
