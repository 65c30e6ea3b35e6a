"""The entry point of `cape`."""

import importlib
import io
import logging
import pkgutil
import sys

from cape_model import cli
from cape_model.cli.commands import app
from cape_model.core.errors import CapeError
from cape_model.runtime.native_logs import without_native_noise

for _module in pkgutil.walk_packages(cli.__path__, f"{cli.__name__}."):
    importlib.import_module(_module.name)


def main() -> None:
    """Run a subcommand. Bad input ends it with one line on stderr."""
    with without_native_noise():
        _run()


def _run() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(logging.Filter("cape_model"))  # open_clip logs on the root logger.
    logging.basicConfig(format="cape: %(message)s", handlers=[handler])
    logging.getLogger("cape_model").setLevel(logging.INFO)
    # Sentences may hold what the terminal cannot show.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except CapeError as error:
        sys.exit(f"cape: {error}")
    except MemoryError:
        sys.exit("cape: out of memory; try a smaller input")
    except OSError as error:
        sys.exit(f"cape: {error.filename or 'error'}: {error.strerror or error}")
