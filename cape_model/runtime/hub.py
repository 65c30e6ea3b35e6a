"""Where a model's files are: in a user's folder, in the hub's cache, or yet to be downloaded.

`pinned_models.json` names the revision and the files of each default model. The shipped weights
were fitted to those very files.
"""

import hashlib
import logging
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from huggingface_hub import constants, hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError

from cape_model.config import Downloads
from cape_model.core.errors import CapeError, first_line
from cape_model.core.text_files import read_json

_log = logging.getLogger(__name__)

Model = TypeVar("Model")

PINNED: dict[str, Any] = read_json(Path(__file__).with_name("pinned_models.json"))

# Each thread has its own, where the hub's HF_HUB_OFFLINE is one for the whole process.
_downloads = ContextVar[Downloads]("downloads", default="if_missing")
"""What one try at loading may do."""
_asked_for = ContextVar[Downloads]("asked_for", default="if_missing")
"""What the caller of `cache_first` allows."""


def cache_first(load: Callable[[], Model], downloads: Downloads) -> Model:
    """Load from the hub's cache. If that fails, check the cached files and fetch what is wanting.

    Otherwise each start asks the hub about each file, and with no network waits for it to time out.
    """
    if downloads != "always":
        try:
            return _load_with("never", downloads, load)
        except CapeError:
            if downloads == "never" or constants.HF_HUB_OFFLINE:
                raise
    return _load_with("always", downloads, load)


def _load_with(this_try: Downloads, asked_for: Downloads, load: Callable[[], Model]) -> Model:
    context = copy_context()
    context.run(_downloads.set, this_try)
    context.run(_asked_for.set, asked_for)
    return context.run(load)


def may_download() -> bool:
    """Say whether the load that is under way may use the network."""
    return _downloads.get() != "never" and not constants.HF_HUB_OFFLINE


def may_fetch_later() -> bool:
    """Say whether a model that is loading may fetch a part of itself once it is needed."""
    return _asked_for.get() != "never" and not constants.HF_HUB_OFFLINE


def wants_everything() -> bool:
    """Say whether the load that is under way is to leave nothing for later."""
    return _asked_for.get() == "always"


def model_source(name: str) -> str:
    """Return what to give to `from_pretrained`: a folder or, for it to download, the hub id."""
    if (folder := Path(name).expanduser()).is_dir():
        return str(folder)
    snapshot = cached_snapshot(name)
    if may_download():
        for file in damaged_files(name, by_checksum=_downloads.get() == "always"):
            _log.warning("%s is damaged, and is downloaded again", file)
            file.resolve().unlink(missing_ok=True)
            file.unlink(missing_ok=True)
    if snapshot and name in PINNED:
        _complete(name, snapshot)
        return str(snapshot)
    if may_download():
        return name
    if snapshot is None:
        raise LocalEntryNotFoundError(f"it is no folder, and is not in {constants.HF_HUB_CACHE}")
    return str(snapshot)


def model_file(name: str, file: str) -> str:
    """Return the path of one of a model's files."""
    source = model_source(name)
    return str(Path(source, file)) if Path(source).is_dir() else hf_hub_download(name, file)


def version_of(name: str) -> str:
    """Name a model's files as they are now, without reading its weights."""
    folder = Path(model_file(name, "config.json")).parent
    if not Path(name).expanduser().is_dir():
        return f"{name} {folder.name}"  # The revision.
    states = {file.name: file.stat() for file in sorted(folder.iterdir()) if file.is_file()}
    return str([folder.resolve(), *((n, s.st_size, s.st_mtime_ns) for n, s in states.items())])


def model_type(name: str) -> str:
    """Return the name that transformers has for a model's architecture."""
    return read_json(Path(model_file(name, "config.json")))["model_type"]


def cached_snapshot(name: str) -> Path | None:
    """Return a model's place in the hub's cache. Only a pinned model has one before a download."""
    repository = Path(constants.HF_HUB_CACHE, "models--" + name.replace("/", "--"))
    if name in PINNED:
        return repository / "snapshots" / PINNED[name]["revision"]
    try:
        return repository / "snapshots" / (repository / "refs/main").read_text().strip()
    except OSError:
        return None


def damaged_files(name: str, *, by_checksum: bool) -> list[Path]:
    """List the cached files that are not what was downloaded. A checksum takes seconds."""
    snapshot, sizes = cached_snapshot(name), PINNED.get(name, {}).get("bytes", {})
    damaged = []
    for file in filter(Path.is_file, sorted(snapshot.rglob("*")) if snapshot else ()):
        status = file.stat()
        has_wrong_size = status.st_size != sizes.get(file.name, status.st_size)
        if has_wrong_size or (by_checksum and not _fits_its_name(file.resolve(), status.st_mtime)):
            damaged.append(file)
    return damaged


def _complete(name: str, snapshot: Path) -> None:
    """All files must be whole: of a tokenizer that lacks one, transformers makes another."""
    pin = PINNED[name]
    if missing := [file for file in pin["bytes"] if not (snapshot / file).is_file()]:
        if not may_download():
            raise LocalEntryNotFoundError(f"{snapshot / missing[0]} is not downloaded")
        megabytes = sum(pin["bytes"][file] for file in missing) / 1e6
        _log.info("Downloading %s: %.0f MB, into %s", name, megabytes, constants.HF_HUB_CACHE)
    for file in missing:
        try:
            hf_hub_download(name, file, revision=pin["revision"])
        except Exception as error:  # The hub, HTTP and the disk each raise their own.
            raise CapeError(f"cannot download {snapshot / file}: {first_line(error)}") from error
    if damaged_files(name, by_checksum=False):
        raise CapeError("a file has the wrong size")


@cache
def _fits_its_name(blob: Path, _modified: float) -> bool:
    """The cache names a large file by its SHA-256, and a small one by its hash in Git."""
    if blob.parent.name != "blobs" or len(blob.name) not in (40, 64):
        return True  # A cache that was copied without its links has lost the names.
    git_header = b"blob %d\0" % blob.stat().st_size
    digest = hashlib.sha256() if len(blob.name) == 64 else hashlib.sha1(git_header)
    with blob.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest() == blob.name
