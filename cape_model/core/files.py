"""Writing files so that a crash or a full disk leaves the old content or the new, never half."""

import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

_PARTIAL = ".partial"
_KEPT_OF_A_NAME = 40  # Characters of up to 4 bytes, so that a partial name stays within 255 bytes.


def cache_folder() -> Path:
    """Where we keep what can be computed again."""
    return Path(os.environ.get("CAPE_CACHE") or "~/.cache/cape").expanduser()


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put `path` into an `OSError`. That of a full disk names no file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def is_stream(path: Path) -> bool:
    """Say whether this is a pipe or a device, such as /dev/stdout, which holds nothing to lose."""
    return path.is_fifo() or path.is_char_device()


def partial_beside(path: Path) -> Path:
    """Return a new hidden name, for what becomes `path` once it is whole."""
    return path.with_name(f".{path.name[:_KEPT_OF_A_NAME]}.{uuid.uuid4().hex}{_PARTIAL}")


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the file, flush to the disk, then rename. A link is written through."""
    write_together({path: content})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Write files that belong together. None is replaced until all are on the disk."""
    partials: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            with naming(path):
                if is_stream(path):
                    path.write_bytes(content)
                    continue
                partials[path] = partial_beside(path.resolve())
                _write_to_disk(partials[path], content)
                if path.exists():
                    shutil.copymode(path, partials[path])
        for path, partial in partials.items():
            with naming(path):
                partial.replace(path.resolve())
    finally:
        for partial in partials.values():
            with suppress(OSError):  # It was renamed, or never made.
                partial.unlink()


def _write_to_disk(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def remove_partial_files(folder: Path, name: str = "") -> None:
    """Delete what a killed writer left behind in a folder: all of it, or that for one `name`."""
    for partial in folder.glob(f".*{_PARTIAL}"):
        if name and partial.name.rsplit(".", 2)[0] != f".{name[:_KEPT_OF_A_NAME]}":
            continue
        if partial.is_dir():
            shutil.rmtree(partial, ignore_errors=True)
        else:
            partial.unlink(missing_ok=True)
