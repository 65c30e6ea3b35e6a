"""The folder of taught things.

    cape.json                      the format's version
    <id>/thing.json                a name, and which pictures are its own
    <id>/<picture>.png
    <id>/<picture>.<model>.safetensors   a picture's embedding, which can be made again

Each file is written whole or not at all, and `thing.json` after the pictures that it lists.
"""

import hashlib
import io
import json
import logging
import os
import shutil
import uuid
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

from PIL import Image
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from cape_model.core.errors import CapeError, describe_invalid
from cape_model.core.files import write_atomically
from cape_model.core.images import Pixels, shrink
from cape_model.core.limits import MAX_NAME_CHARACTERS, MAX_PICTURES_OF_A_THING
from cape_model.core.text_files import read_json
from cape_model.core.words import spoken_form

_log = logging.getLogger(__name__)

FORMAT_VERSION = 1
_KIND, _DESCRIPTION, _THING = "objects", "cape.json", "thing.json"
_LONGEST_SIDE = 448


class Thing(NamedTuple):
    """A name as it was taught, and its pictures."""

    name: str
    pictures: tuple[Path, ...]

    @property
    def folder(self) -> Path:
        """Its own."""
        return self.pictures[0].parent


class _Listing(BaseModel):
    name: Annotated[str, AfterValidator(lambda name: " ".join(name.split())), Field(min_length=1)]
    pictures: list[Annotated[str, Field(pattern=r"^[\w-]+\.png$")]] = Field(min_length=1)


class Folder:
    """Reads the disk on each call, so that a node knows at once what `cape teach` has added."""

    def __init__(self, path: str | Path = "") -> None:
        data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
        self.path = Path(path or Path(data, "cape/objects")).expanduser()

    def things(self) -> list[Thing]:
        """Return them by name. One that is damaged is left out, and the log says so once."""
        self._check()
        things = []
        for path in self.path.glob(f"*/{_THING}"):
            try:
                things.append(_read(path))
            except CapeError as error:
                _report_damage(str(error))
        return sorted(things)

    def find(self, name: str) -> Thing | None:
        """Look a name up as it sounds: capitals, spaces and marks make no difference."""
        return next((t for t in self.things() if spoken_form(t.name) == spoken_form(name)), None)

    def add(self, name: str, pictures: Sequence[Pixels]) -> Thing:
        """Keep pictures of a thing, beside any that it has."""
        name, known = checked_name(name), self.find(name)
        folder = known.folder if known else self.path / uuid.uuid4().hex[:16]
        files = {f"{_digest(png)}.png": png for png in map(_encoded, pictures)}
        earlier = [path.name for path in known.pictures] if known else []
        listed = list(dict.fromkeys([*earlier, *files]))
        if len(listed) > MAX_PICTURES_OF_A_THING:
            raise CapeError(
                f"'{name}' would have {len(listed)} pictures, and the limit is"
                f" {MAX_PICTURES_OF_A_THING}; `cape forget` lets you start again"
            )
        if not (self.path / _DESCRIPTION).exists():
            _write_json(self.path / _DESCRIPTION, {"format_version": FORMAT_VERSION, "kind": _KIND})
        for file, png in files.items():
            write_atomically(folder / file, png)
        _write_json(folder / _THING, {"name": name, "pictures": listed})
        return _read(folder / _THING)

    def forget(self, name: str) -> None:
        """Delete a thing with its pictures."""
        if (thing := self.find(name)) is None:
            raise CapeError(f"{self.path}: holds nothing called '{name}'")
        (thing.folder / _THING).unlink()
        shutil.rmtree(thing.folder)

    def _check(self) -> None:
        if self.path.is_file():
            raise CapeError(f"{self.path}: is a file, and no folder of taught objects")
        if not (path := self.path / _DESCRIPTION).exists():
            return
        found = read_json(path)
        if not isinstance(found, dict) or found.get("kind") != _KIND:
            raise CapeError(f"{self.path}: holds something other than taught objects")
        if found.get("format_version") != FORMAT_VERSION:
            raise CapeError(f"{path}: this format needs a newer release of cape_ros")


def checked_name(name: str) -> str:
    """Return a name with single spaces, or refuse one that nobody could say."""
    if len(name) > MAX_NAME_CHARACTERS:
        raise CapeError(f"the name is over the limit of {MAX_NAME_CHARACTERS} characters")
    name = " ".join(name.split())
    if not (spoken_form(name) and name.isprintable()):
        raise CapeError(f"{name!r} is no name that can be said")
    return name


def _read(path: Path) -> Thing:
    try:
        listing = _Listing.model_validate(read_json(path))
    except ValidationError as error:
        raise CapeError(f"{path}: damaged: {describe_invalid(error)}") from error
    return Thing(listing.name, tuple(path.with_name(file) for file in listing.pictures))


@cache
def _report_damage(problem: str) -> None:
    _log.warning("A taught thing is left out. %s", problem)


def _encoded(picture: Pixels) -> bytes:
    png = io.BytesIO()
    Image.fromarray(shrink(picture, _LONGEST_SIDE)).save(png, "PNG")
    return png.getvalue()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _write_json(path: Path, content: dict[str, object]) -> None:
    write_atomically(path, json.dumps(content, indent=1, ensure_ascii=False).encode())
