"""Writing files so that a crash leaves the old content or the new, never half."""

import os
import uuid
from pathlib import Path

_PARTIAL = ".partial"


def cache_folder() -> Path:
    """Where we keep what can be computed again."""
    return Path(os.environ.get("CAPE_CACHE") or "~/.cache/cape").expanduser()


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the file, flush to the disk, then rename."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}{_PARTIAL}")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(folder: Path) -> None:
    """Delete what a killed writer left behind."""
    for partial in folder.glob(f".*{_PARTIAL}"):
        partial.unlink()
