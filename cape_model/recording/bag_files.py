"""Finds the storage files of a bag, unpacks them, and opens them."""

import logging
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import zstandard

from cape_model.core.errors import CapeError, first_line
from cape_model.core.limits import MAX_MESSAGE_MEGABYTES
from cape_model.recording.storage import STORAGE_BY_MAGIC, Storage

_log = logging.getLogger(__name__)

_STORAGE_NAME = re.compile(r"\.(mcap|db3|bag)(\.zstd|\.active)?$", re.IGNORECASE)
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def is_bag(path: Path) -> bool:
    """Tell a bag from a photo or a video, by its name."""
    return path.is_dir() or path.name == "metadata.yaml" or bool(_STORAGE_NAME.search(path.name))


class BagFiles:
    """The unpacked copies of compressed files last as long as this does."""

    def __init__(self, path: Path) -> None:
        self._unpacked: tempfile.TemporaryDirectory[str] | None = None
        self.storages = list(self._open_all(_storage_files(path)))

    def _open_all(self, files: list[Path]) -> Iterator[Storage]:
        """A part that cannot be read at all, as the last one after a power loss, is left out."""
        failures = []
        for file in files:
            try:
                yield self._open(file)
            except CapeError as error:
                failures.append(error)
        if len(failures) == len(files):
            raise failures[0]
        for failure in failures:
            _log.warning("Leaving out %s", failure)

    def _open(self, file: Path) -> Storage:
        readable = self._unpack(file) if _head(file).startswith(_ZSTD_MAGIC) else file
        for magic, storage in STORAGE_BY_MAGIC.items():
            if _head(readable).startswith(magic):
                return storage(readable, file)
        cause = "not an mcap, sqlite3 or ROS 1 bag file" if _head(readable) else "the file is empty"
        raise CapeError(f"{file}: {cause}")

    def _unpack(self, file: Path) -> Path:
        self._unpacked = self._unpacked or tempfile.TemporaryDirectory(prefix="cape-bag-")
        unpacked = Path(self._unpacked.name, file.stem)
        try:
            with file.open("rb") as source, unpacked.open("wb") as target:
                zstandard.ZstdDecompressor().copy_stream(source, target)
        except zstandard.ZstdError as error:
            raise CapeError(f"{file}: {first_line(error)}") from error
        return unpacked


def unpacked_message(data: bytes) -> bytes:
    """Undo the compression of a single message, if it has any."""
    if data[:4] != _ZSTD_MAGIC:
        return bytes(data)
    unpacked = bytearray()
    try:
        for part in zstandard.ZstdDecompressor().read_to_iter(data):
            unpacked += part
            if len(unpacked) > MAX_MESSAGE_MEGABYTES * 10**6:
                raise CapeError(f"it unpacks to over the limit of {MAX_MESSAGE_MEGABYTES} MB")
    except zstandard.ZstdError as error:
        raise CapeError(first_line(error)) from error
    return bytes(unpacked)


def _head(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(16)


def _storage_files(path: Path) -> list[Path]:
    if not path.exists():
        raise CapeError(f"{path}: no such file or folder")
    folder = path.parent if path.name == "metadata.yaml" else path
    if not folder.is_dir():
        return [path]
    files = [f for f in folder.iterdir() if f.is_file() and _STORAGE_NAME.search(f.name)]
    files.sort(key=lambda file: (len(file.name), file.name))  # "bag_10" comes after "bag_9".
    # `ros2 bag play` leaves an unpacked copy beside a compressed file; macOS leaves "._" files.
    files = [f for f in files if f.with_suffix("") not in files and not f.name.startswith("._")]
    if not files:
        inner = sorted({f.parent.name for f in folder.glob("*/*") if _STORAGE_NAME.search(f.name)})
        hint = f"; did you mean {folder / inner[0]}?" if inner else ""
        raise CapeError(f"{path}: not a bag: it holds no .mcap, .db3 or .bag file{hint}")
    return files
