"""The folder of taught things.

    cape.json                      the format's version
    .lock                          held by whoever teaches or forgets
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
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

from filelock import FileLock, Timeout
from PIL import Image
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from cape_model.core.errors import CapeError, describe_invalid
from cape_model.core.files import remove_partial_files, write_atomically
from cape_model.core.images import Pixels, check_pixels, shrink
from cape_model.core.limits import MAX_NAME_CHARACTERS, MAX_PICTURES_OF_A_THING
from cape_model.core.names import Names
from cape_model.core.text_files import read_json
from cape_model.core.words import spoken_form

_log = logging.getLogger(__name__)

FORMAT_VERSION = 1
_KIND, _DESCRIPTION, _THING, _LOCK = "objects", "cape.json", "thing.json", ".lock"
_ID = "[0-9a-f]" * 16
_LONGEST_SIDE = 448  # Pixels of a kept picture: four times what DINOv2 is shown.
_PATIENCE = 120  # Seconds. A teacher may be preparing its model.
_JOINERS = str.maketrans("", "", "\u200c\u200d")  # Unseen, but part of Persian and Hindi spelling.
_Form = TypeVar("_Form", bound=BaseModel)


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


class _Description(BaseModel):
    kind: str = Field(min_length=1)
    format_version: int


class Folder:
    """Safe across threads and processes. A node knows at once what `cape teach` has changed."""

    def __init__(self, path: str | Path = "") -> None:
        data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
        self.path = Path(path or Path(data, "cape/objects")).expanduser()
        self._last: tuple[object, list[Thing]] = None, []

    def things(self) -> list[Thing]:
        """Return them by name. One that is damaged is left out, and the log says so once."""
        if self.path.is_file():
            raise CapeError(f"{self.path}: is a file, and no folder of taught objects")
        listings = sorted(self.path.glob(f"*/{_THING}"))
        stamps = {path: _stamp(path) for path in (self.path / _DESCRIPTION, *listings)}
        known_stamps, things = self._last
        if stamps != known_stamps:
            self._check_description()
            things = _read_all(listings)
            self._last = stamps, things
        return list(things)

    def find(self, name: str) -> Thing | None:
        """Look a name up as it sounds."""
        things = {thing.name: thing for thing in self.things()}
        return things.get(Names(things).meant_by(name) or "")

    def add(
        self, name: str, pictures: Sequence[Pixels], prepare: Callable[[Path], object] | None = None
    ) -> Thing:
        """Keep pictures of a thing, beside any that it has, or change nothing.

        `prepare` gets each new picture's file before the thing lists it, and may raise.
        """
        name = checked_name(name)
        if not pictures:
            raise CapeError(f"'{name}' needs a picture")
        files = {f"{_digest(png)}.png": png for png in map(_encoded, pictures)}
        with self._alone():
            known = self._called(name)
            folder = known.folder if known else self.path / uuid.uuid4().hex[:16]
            earlier, given = known.pictures if known else (), [folder / file for file in files]
            every = tuple(dict.fromkeys([*earlier, *given]))
            if len(every) > MAX_PICTURES_OF_A_THING:
                raise CapeError(
                    f"'{name}' would have {len(every)} pictures, and the limit is"
                    f" {MAX_PICTURES_OF_A_THING}; `cape forget` lets you start again"
                )
            if not (path := self.path / _DESCRIPTION).exists() or not path.stat().st_size:
                _write_json(path, {"format_version": FORMAT_VERSION, "kind": _KIND})
            with _undone_on_failure(folder):
                for path in given:
                    write_atomically(path, files[path.name])
                    if prepare:
                        prepare(path)
                listed = [path.name for path in every if path.parent == folder]
                _write_json(folder / _THING, {"name": name, "pictures": listed})
        return Thing(name, every)

    def forget(self, name: str) -> None:
        """Delete a thing with its pictures. A name that only sounds like its own will not do."""
        if self._called(name):
            with self._alone():
                if thing := self._called(name):
                    for folder in {picture.parent for picture in thing.pictures}:
                        (folder / _THING).unlink()
                        shutil.rmtree(folder)
                    return
        alike = self.find(name)
        hint = f"; did you mean '{alike.name}'?" if alike else ""
        raise CapeError(f"{self.path}: holds nothing called '{name}'{hint}")

    def _called(self, name: str) -> Thing | None:
        return next((t for t in self.things() if spoken_form(t.name) == spoken_form(name)), None)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Wait for other writers, and clear away what a killed one left."""
        self.things()  # A folder that is not ours gets no lock file.
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path / _LOCK, timeout=_PATIENCE):
                for folder in (self.path, *self.path.glob(_ID)):
                    remove_partial_files(folder)
                self._last = None, []  # Two writes within a clock's tick may leave one stamp.
                yield
        except Timeout as error:
            raise CapeError(
                f"{self.path}: another teacher has held it for {_PATIENCE} s"
            ) from error

    def _check_description(self) -> None:
        """The things say all that is needed, so a damaged description costs none of them."""
        if not (path := self.path / _DESCRIPTION).exists():
            return
        try:
            found = _read(path, _Description)
        except CapeError as error:
            _warn_once(f"The taught things are read as format {FORMAT_VERSION}. {error}")
            return
        if spoken_form(found.kind) != _KIND:
            raise CapeError(f"{self.path}: holds something other than taught objects")
        if found.format_version > FORMAT_VERSION:
            raise CapeError(f"{path}: this format needs a newer release of cape_ros")


def checked_name(name: str) -> str:
    """Return a name with single spaces, or refuse one that nobody could say."""
    if len(name) > MAX_NAME_CHARACTERS:
        raise CapeError(f"the name is over the limit of {MAX_NAME_CHARACTERS} characters")
    name = " ".join(name.split())
    if not (any(map(str.isalnum, spoken_form(name))) and name.translate(_JOINERS).isprintable()):
        raise CapeError(f"{name!r} is no name that can be said")
    return name


def _stamp(path: Path) -> tuple[int, ...]:
    """Return what changes when a file does."""
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _read_all(listings: Sequence[Path]) -> list[Thing]:
    """Folders with one name, as after two collections are copied together, are one thing."""
    things: dict[str, Thing] = {}
    for path in listings:
        try:
            listing = _read(path, _Listing)
        except CapeError as error:
            if path.exists():  # Or else it has just been forgotten.
                _warn_once(f"A taught thing is left out. {error}")
            continue
        first = things.get(key := spoken_form(listing.name), Thing(listing.name, ()))
        things[key] = Thing(first.name, (*first.pictures, *map(path.with_name, listing.pictures)))
    return sorted(things.values())


def _read(path: Path, form: type[_Form]) -> _Form:
    try:
        return form.model_validate(read_json(path))
    except ValidationError as error:
        raise CapeError(f"{path}: damaged: {describe_invalid(error)}") from error


@cache
def _warn_once(problem: str) -> None:
    _log.warning("%s", problem)


@contextmanager
def _undone_on_failure(folder: Path) -> Iterator[None]:
    """Remove the files that a block added to a thing's folder, unless its list was written."""
    before, listing = set(folder.glob("*")), _stamp(folder / _THING)
    try:
        yield
    finally:
        if _stamp(folder / _THING) == listing:
            with suppress(OSError):  # The first error is the one to report.
                for path in set(folder.glob("*")) - before:
                    path.unlink()
                folder.rmdir()  # Only if it is empty.


def _encoded(picture: Pixels) -> bytes:
    check_pixels(picture)
    png = io.BytesIO()
    Image.fromarray(shrink(picture, _LONGEST_SIDE)).save(png, "PNG")
    return png.getvalue()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _write_json(path: Path, content: dict[str, object]) -> None:
    write_atomically(path, json.dumps(content, indent=1, ensure_ascii=False).encode())
