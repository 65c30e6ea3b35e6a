"""Logs how far downloads have come. A bar would not show through `ros2 launch`."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from huggingface_hub import constants

_log = logging.getLogger(__name__)

_EVERY = 3.0  # Seconds.


@contextmanager
def reporting_downloads() -> Iterator[None]:
    """Log each model that grows in the hub's cache while the block runs."""
    cache, done = Path(constants.HF_HUB_CACHE), threading.Event()
    before = _megabytes(cache)

    def watch() -> None:
        shown = Counter[str]()
        while not done.wait(_EVERY):
            for model, size in (_megabytes(cache) - before).items():
                if size > shown[model]:
                    shown[model] = size
                    _log.info("Downloading %s: %d MB so far", model, size)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
    for model, size in (_megabytes(cache) - before).items():
        _log.info("Downloaded %s: %d MB, into %s", model, size, cache)


def _megabytes(cache: Path) -> Counter[str]:
    sizes = Counter[str]()
    for file in cache.glob("models--*/blobs/*"):
        with suppress(OSError):  # A file is renamed when it is whole.
            model = file.parent.parent.name.removeprefix("models--").replace("--", "/")
            sizes[model] += file.stat().st_size // 10**6
    return sizes
