"""What a command may write over: no input, and only an earlier output of the same kind."""

import itertools
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cape_model.core.errors import CapeError
from cape_model.core.files import (
    is_stream,
    naming,
    partial_beside,
    remove_partial_files,
)
from cape_model.core.output_kinds import Kind

_log = logging.getLogger(__name__)

UNFINISHED = ".cape-unfinished"
"""A file of this name marks a folder of ours that a rerun may go on with."""

# A file that is named so would be read as a part of the bag that it lies in.
_PARTS_OF_A_BAG = (".mcap", ".db3", ".bag", ".zstd", ".active", "metadata.yaml")


def check_file(path: Path | None, kind: Kind, *inputs: Path | None) -> None:
    """Refuse, before any work is done, a file that cannot be written or must not be replaced.

    `inputs` are the command's other files and folders, its other outputs included.
    """
    if path is None or is_stream(path):
        return
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise CapeError(f"{path}: is a folder")
    if not target.parent.is_dir():
        raise CapeError(f"{path}: the folder {target.parent} does not exist")
    for source in filter(None, inputs):
        if _is_same(target, source):
            raise CapeError(f"{path}: would overwrite an input or another output, {source}")
        if _is_same(target.parent, source) and target.name.lower().endswith(_PARTS_OF_A_BAG):
            raise CapeError(f"{path}: would overwrite or add to the recording in {source}")
    if os.path.lexists(target):
        if not (target.is_file() and (target.stat().st_size == 0 or kind.recognises(target))):
            cause = f"exists already, and is not {kind.name}"
            raise CapeError(f"{path}: {cause}; name another file, or delete this one")
        if not os.access(target, os.W_OK):
            raise CapeError(f"{path}: is read-only")
    if not os.access(target.parent, os.W_OK):
        raise CapeError(f"{path}: the folder {target.parent} is read-only")
    remove_partial_files(target.parent, target.name)


def numbered_paths(folder: Path, name: str, kind: Kind) -> Iterator[Path]:
    """Return free paths for a series of outputs, numbered from 1 at the `{}` of `name`.

    An earlier run's would pass for this one's, and are deleted. Any other file keeps its name.
    """
    for earlier in folder.glob(name.format("[0-9]*")):
        if earlier.is_file() and kind.recognises(earlier):
            earlier.unlink()
    paths = (folder / name.format(number) for number in itertools.count(1))
    return itertools.filterfalse(os.path.lexists, paths)


def check_new_folder(path: Path | None, *other_outputs: Path | None, in_parts: bool) -> None:
    """Refuse a folder that exists. Even one of ours may hold what a user has corrected since.

    One that is made `in_parts`, a folder for each recording, may be there if some parts failed.
    """
    if path is None:
        return
    if os.path.lexists(path) and not (in_parts and (path / UNFINISHED).exists()):
        raise CapeError(f"{path}: exists already; name a new folder")
    target = path.resolve()
    for other in filter(None, other_outputs):
        if other.resolve().is_relative_to(target) or target.is_relative_to(other.resolve()):
            raise CapeError(f"{path}: overlaps another output, {other}")
    remove_partial_files(target.parent, target.name)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a hidden place at which to make a folder. It gets its name if the block succeeds."""
    target = path.resolve()
    scratch = partial_beside(target)
    staged = scratch / target.name  # A bag names its files after its folder.
    try:
        with naming(path):
            scratch.mkdir(parents=True)
        yield staged
        with naming(path):
            if (target / UNFINISHED).exists():
                (target / UNFINISHED).unlink()
                _add_what_is_missing(staged, target)
            else:
                staged.rename(target)
    except OSError as error:  # The user does not know the hidden name.
        if isinstance(error.filename, str):
            error.filename = error.filename.replace(str(staged), str(path))
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _add_what_is_missing(staged: Path, target: Path) -> None:
    """A folder with files in it is one recording's, and is kept as it is."""
    for entry in sorted(staged.iterdir()):
        existing = target / entry.name
        if not existing.exists():
            entry.rename(existing)
        elif entry.is_dir() and all(inner.is_dir() for inner in entry.iterdir()):
            _add_what_is_missing(entry, existing)
        else:
            _log.warning("%s is kept as the earlier run left it", existing)


def _is_same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)
