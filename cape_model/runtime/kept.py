"""What is the same at every start, and so is kept on disk. A `key` names all that it depends on."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from torch import Tensor

from cape_model.core.errors import CapeError
from cape_model.core.files import cache_folder, write_atomically
from cape_model.runtime import checkpoint


def kept(kind: str, key: str, compute: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
    """Keep tensors."""
    path = place_for(kind, key).with_suffix(".safetensors")
    with suppress(CapeError):
        return checkpoint.read_tensors(path)
    tensors = compute()
    with suppress(OSError):  # A robot's home folder may be read-only.
        checkpoint.write_tensors(path, tensors)
    return tensors


def kept_facts(key: str, compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Keep what transformers reads from a model's settings, so that it need not be imported."""
    path = place_for("facts", key).with_suffix(".json")
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    facts = json.dumps(compute())
    with suppress(OSError):
        write_atomically(path, facts.encode())
    return json.loads(facts)


def place_for(kind: str, key: str) -> Path:
    """Return a path in the cache that no other key has."""
    return cache_folder() / kind / short_hash(key)


def short_hash(key: str) -> str:
    """Turn any text into a file's name."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:24]
