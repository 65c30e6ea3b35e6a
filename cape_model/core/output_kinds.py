"""How each kind of output is known by its content, so that a rerun may replace it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import safe_open

from cape_model.core.images import is_our_picture
from cape_model.core.text_files import read_json, read_json_lines

_HEAD = 4096  # Bytes, which hold a page's title.


@dataclass(frozen=True)
class Kind:
    """A kind of file that a command writes."""

    name: str
    """Completes "this file is not ..."."""
    test: Callable[[Path], bool]

    def recognises(self, path: Path) -> bool:
        """Say whether a file is of this kind."""
        try:
            return self.test(path)
        except Exception:  # It may be anything, and each reader has its own errors.
            return False


def _every_row(test: Callable[[dict[str, Any]], bool]) -> Callable[[Path], bool]:
    return lambda path: all(test(row) for _, row in read_json_lines(path))


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


def manifest(command: str, labelled_by: str) -> Kind:
    """A manifest in which each row's `labelled_by` starts as that of the command."""
    is_ours = _every_row(lambda row: row["labelled_by"].startswith(labelled_by))
    return Kind(f"a manifest of `{command}`", is_ours)


def json_with(name: str, *keys: str) -> Kind:
    """A JSON object with just these keys."""
    return Kind(name, lambda path: read_json(path).keys() == set(keys))


def fitted_by(command: str) -> Kind:
    """JSON or safetensors that names the command which made it."""

    def is_ours(path: Path) -> bool:
        if _head(path).startswith(b'{\n "'):
            return read_json(path)["command"].startswith(command)
        with safe_open(path, "numpy") as tensors:
            return tensors.metadata()["command"].startswith(command)

    return Kind(f"an output of `{command}`", is_ours)


PREDICTIONS = Kind(
    "a file of predictions",
    _every_row(lambda row: row.keys() >= {"name", "status", "sentence", "alternatives"}),
)
POSITIONS = Kind(
    "an output of `cape bench objects`",
    _every_row(lambda row: row.keys() == {"image", "id", "position", "mask"}),
)
REPORT = Kind(
    "a report of ours",
    lambda path: any(b"<title>cape " + name in _head(path) for name in (b"eval", b"replay")),
)
GPU_REPORT = Kind("a report of `cape bench gpu`", lambda p: _head(p).startswith(b"# cape_ros on "))
DRAWING = Kind("a picture that we drew", lambda path: is_our_picture(path, "drawing"))
MASK = Kind("a mask that we saved", lambda path: is_our_picture(path, "mask"))
OVERLAY = Kind("an overlay of the demo", lambda path: is_our_picture(path, "overlay"))
