"""Putting models on a device."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
import transformers

from cape_model.errors import CapeError, first_line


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
