"""Reading and writing text, JSON and JSON Lines."""

import itertools
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import ijson

from cape_model.core.errors import CapeError, first_line
from cape_model.core.files import write_atomically
from cape_model.core.limits import MAX_LABEL_FILE_MEGABYTES, MAX_LINE_MEGABYTES, MAX_NESTING

TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING} levels"

_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


@contextmanager
def reading(path: Path, megabytes: int = MAX_LABEL_FILE_MEGABYTES) -> Iterator[None]:
    """Refuse a file by its size, and turn what reading it can raise into one line."""
    try:
        if (size := path.stat().st_size) > megabytes * 10**6:
            raise CapeError(f"{path}: {size / 1e6:,.1f} MB is over the limit of {megabytes:,} MB")
        yield
    except UnicodeDecodeError as error:
        raise CapeError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except MemoryError as error:
        raise CapeError(f"{path}: too large for this machine's memory; split it") from error
    except OSError as error:
        raise CapeError(f"{path}: {first_line(error)}") from error


def read_text(path: Path, megabytes: int = MAX_LABEL_FILE_MEGABYTES) -> str:
    """Read a UTF-8 file, with or without a byte-order mark."""
    with reading(path, megabytes):
        return path.read_text(encoding="utf-8-sig")


def read_json(path: Path, megabytes: int = MAX_LABEL_FILE_MEGABYTES) -> Any:
    """Read a JSON file."""
    try:
        with reading(path, megabytes):
            return _parse(read_text(path, megabytes), str(path))
    except json.JSONDecodeError as error:
        raise CapeError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from error


def holds_json_list(path: Path) -> bool:
    """Say whether a JSON file is a list at its top, without reading it all."""
    with reading(path), path.open(encoding="utf-8-sig") as file:
        return file.read(4096).lstrip().startswith("[")


def read_json_items(path: Path) -> Iterator[Any]:
    """Yield the items of a file that is one JSON list, holding only one in memory."""
    with reading(path), path.open(encoding="utf-8-sig") as text:
        file = SimpleNamespace(read=lambda size: text.read(size).encode())  # ijson wants bytes.
        index, depth, item = 0, 0, ijson.ObjectBuilder()
        try:  # `ijson.items` has no limit, and needs memory by the square of the depth.
            for event, value in itertools.islice(ijson.basic_parse(file, use_float=True), 1, None):
                depth += _DEPTH_CHANGES.get(event, 0)
                if depth >= MAX_NESTING:
                    raise CapeError(f"{path}: {TOO_DEEP}")
                if depth >= 0:
                    item.event(event, value)
                if depth == 0:
                    yield item.value
                    index, item = index + 1, ijson.ObjectBuilder()
        except ijson.JSONError as error:
            cause = " near ".join(filter(None, map(str.strip, str(error).splitlines()[:2])))
            raise CapeError(f"{path}, entry {index}: not valid JSON: {cause}") from error


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the place and the object of each line that is not blank."""
    longest = MAX_LINE_MEGABYTES * 10**6
    with reading(path), path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(iter(lambda: file.readline(longest + 1), ""), start=1):
            where = f"{path}, line {number}"
            if len(line) > longest:
                raise CapeError(f"{where}: over the limit of {MAX_LINE_MEGABYTES} MB a line")
            if not line.strip():
                continue
            try:
                value = _parse(line.rstrip("\n"), where)
            except json.JSONDecodeError as error:
                cause = f"{error.msg} at column {error.colno}"
                raise CapeError(f"{where}: expected one JSON object a line: {cause}") from error
            if not isinstance(value, dict):
                raise CapeError(f"{where}: expected one JSON object a line")
            yield where, value


def _parse(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError as error:
        raise CapeError(f"{where}: {TOO_DEEP}") from error
    except json.JSONDecodeError:
        raise
    except ValueError as error:
        raise CapeError(f"{where}: holds a number of thousands of digits") from error


def json_lines(rows: Iterable[dict[str, Any]]) -> bytes:
    """Return one object a line."""
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def write_json_lines(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    """Write one object a line, whole or not at all."""
    write_atomically(path, json_lines(rows))
