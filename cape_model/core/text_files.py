"""Reading and writing text, JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from cape_model.core.errors import CapeError, first_line


def read_text(path: Path) -> str:
    """Read a UTF-8 file, with or without a byte-order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise CapeError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise CapeError(f"{path}: {first_line(error)}") from error


def read_json(path: Path) -> Any:
    """Read a JSON file."""
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise CapeError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from error


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the place and the object of each line that is not blank."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            value = json.loads(line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg} at column {error.colno}"
            raise CapeError(f"{where}: expected one JSON object a line: {cause}") from error
        if not isinstance(value, dict):
            raise CapeError(f"{where}: expected one JSON object a line")
        yield where, value


def write_json_lines(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    """Write one object a line."""
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
