"""Downloads a pinned model without the rare rows of its word table.

The result is a folder that loads as any model does, though its own table has one row. The others
lie beside it in blocks, and `WordTable` fetches a further block when a word needs it.
"""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import constants, hf_hub_download, hf_hub_url
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status, http_stream_backoff, tqdm

from cape_model.core.errors import CapeError
from cape_model.core.files import write_atomically
from cape_model.runtime.hub import PINNED, cached_snapshot

_log = logging.getLogger(__name__)

WEIGHTS, ORIGIN, READY = "model.safetensors", "origin.json", "rows/ready"
BLOCK = 4096
"""Rows that are fetched together: so many that the hub cannot tell which word was said."""

_PIECE = 2**24  # Bytes of one request, and so the most that a broken download loses.
_AT_ONCE = 8  # Requests, as in the hub's own download of a folder.
_LENGTH = 8  # A safetensors file starts with its header's length, in this many bytes.


class NoRangesError(CapeError):
    """The server, a mirror perhaps, gives only whole files."""


@dataclass(frozen=True)
class Origin:
    """Where the whole table is on the hub, and what was made of the rest of its file."""

    name: str
    start: int
    rows: int
    row_bytes: int
    sha256: str

    @classmethod
    def of(cls, folder: Path) -> "Origin":
        """Read what `download` left in a folder."""
        return cls(**json.loads((folder / ORIGIN).read_bytes()))

    def block_of(self, row: int) -> range:
        """Return the rows that come with one."""
        first = row - row % BLOCK
        return range(first, min(first + BLOCK, self.rows))

    def find(self, folder: Path, row: int) -> range | None:
        """Return the rows of the file that holds one, if there is such a file."""
        choices = self.block_of(row), range(row, row + 1)
        return next((rows for rows in choices if self._has(folder, rows)), None)

    def read(self, folder: Path, row: int) -> bytes:
        """Return a row that `find` finds."""
        rows = self.find(folder, row)
        assert rows
        with _rows_path(folder, rows).open("rb") as file:
            file.seek(rows.index(row) * self.row_bytes)
            return file.read(self.row_bytes)

    def fetch(self, folder: Path, rows: range, **patience: float) -> None:
        """Download some rows."""
        start, stop = (self.start + row * self.row_bytes for row in (rows.start, rows.stop))
        write_atomically(_rows_path(folder, rows), _read(self.name, start, stop, **patience))

    def fetch_all(self, folder: Path, wanted: Sequence[range]) -> None:
        """Download several blocks or single rows, side by side."""
        if missing := [rows for rows in wanted if not self._has(folder, rows)]:
            with ThreadPoolExecutor(_AT_ONCE) as pool:
                fetched = pool.map(lambda rows: self.fetch(folder, rows), missing)
                list(tqdm(fetched, "Word table", len(missing)))

    def _has(self, folder: Path, rows: range) -> bool:
        return _has_size(_rows_path(folder, rows), len(rows) * self.row_bytes)


def folder_of(name: str) -> Path:
    """Return where a pinned model's short copy goes: with the rest of it, in the hub's cache."""
    snapshot = cached_snapshot(name)
    assert snapshot
    return snapshot.parents[1] / "short" / snapshot.name


def is_ready(name: str) -> bool:
    """Say whether a `download` has ended, and has left files of the pinned sizes."""
    folder, sizes = folder_of(name), PINNED[name]["bytes"]
    small = (_has_size(folder / file, size) for file, size in sizes.items() if file != WEIGHTS)
    return (folder / READY).exists() and all(small)


def download(
    name: str, table: str, blocks: Iterable[int], single_rows: Callable[[Path], Iterable[int]]
) -> None:
    """Fetch all but the table, then the blocks with these numbers. It resumes, and it mends.

    `single_rows` is given the folder, with the tokenizer in it, and names rows to fetch as well.
    """
    folder, pin = folder_of(name), PINNED[name]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        is_whole = _is_whole(folder)
        origin = Origin.of(folder) if is_whole else _download_weights(name, table, folder / WEIGHTS)
        for file, size in pin["bytes"].items():
            if file != WEIGHTS and not _has_size(folder / file, size):
                own = hf_hub_download(name, file, revision=pin["revision"], force_download=True)
                shutil.copyfile(own, folder / file)
        origin.fetch_all(folder, [origin.block_of(number * BLOCK) for number in blocks])
        lacking = {row for row in single_rows(folder) if not origin.find(folder, row)}
        origin.fetch_all(folder, [range(row, row + 1) for row in lacking])
        (folder / READY).touch()


def _download_weights(name: str, table: str, path: Path) -> Origin:
    data = _LENGTH + int.from_bytes(_read(name, 0, _LENGTH), "little")
    header = json.loads(_read(name, _LENGTH, data))
    start, stop = (data + offset for offset in header[table]["data_offsets"])
    rows = header[table]["shape"][0]
    row_bytes = (stop - start) // rows
    kept = [range(data, start + row_bytes), range(stop, PINNED[name]["bytes"][WEIGHTS])]
    _log.info("Downloading %s but for its rare words, into %s", name, constants.HF_HUB_CACHE)

    partial, new_header = path.with_suffix(".partial"), _with_one_row(header, table, row_bytes)
    with partial.open("ab") as file:
        file.write(new_header[file.tell() :])
        done = file.tell() - len(new_header)
        total = sum(map(len, kept))
        with tqdm(desc=WEIGHTS, total=total, initial=done, unit="B", unit_scale=True) as bar:
            for part in kept:
                for at in part[done::_PIECE]:
                    bar.update(file.write(_read(name, at, min(at + _PIECE, part.stop))))
                done = max(done - len(part), 0)
    partial.replace(path)
    origin = Origin(name, start, rows, row_bytes, _sha256(path))
    write_atomically(path.with_name(ORIGIN), json.dumps(asdict(origin)).encode())
    return origin


def _with_one_row(header: dict[str, Any], table: str, row_bytes: int) -> bytes:
    """Return the start of a file in which all that follows the table's first row has moved up."""
    start, stop = header[table]["data_offsets"]
    removed, tensors = stop - start - row_bytes, header.keys() - {"__metadata__"}
    for tensor in (header[name] for name in tensors):
        tensor["data_offsets"] = [at - removed * (at >= stop) for at in tensor["data_offsets"]]
    header[table]["shape"][0] = 1
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % _LENGTH)  # So that the numbers stay aligned.
    return len(text).to_bytes(_LENGTH, "little") + text


def _read(name: str, start: int, stop: int, **patience: Any) -> bytes:
    url = hf_hub_url(name, WEIGHTS, revision=PINNED[name]["revision"])
    headers = build_hf_headers() | {"Range": f"bytes={start}-{stop - 1}"}
    patience.setdefault("timeout", constants.HF_HUB_DOWNLOAD_TIMEOUT)
    stream = http_stream_backoff("GET", url, headers=headers, follow_redirects=True, **patience)
    with stream as response:
        hf_raise_for_status(response)
        if response.status_code != 206:
            raise NoRangesError(f"{url} does not come in parts")
        content = response.read()
    if len(content) != stop - start:
        raise CapeError(f"{url} gave {len(content)} bytes for {stop - start}")
    return content


def _rows_path(folder: Path, rows: range) -> Path:
    return folder / "rows" / f"{rows.start}-{rows.stop}.bin"


def _has_size(path: Path, size: int) -> bool:
    return path.is_file() and path.stat().st_size == size


def _is_whole(folder: Path) -> bool:
    try:
        return Origin.of(folder).sha256 == _sha256(folder / WEIGHTS)
    except (OSError, ValueError, TypeError):
        return False


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(_PIECE):
            digest.update(piece)
    return digest.hexdigest()
