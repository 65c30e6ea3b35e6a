"""The entry point of `cape`."""

import io
import logging
import sys

import typer

from cape_model.cli import (
    compare,
    detect,
    evaluate,
    import_coco,
    latency,
    pointing,
    replay,
    resolve,
    setup,
    synth,
    train,
)
from cape_model.errors import CapeError

app = typer.Typer(
    help="Finds the object that a person points at and names.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("resolve")(resolve.resolve)
app.command("eval")(evaluate.evaluate)
app.command("replay")(replay.replay)
app.command("compare")(compare.compare)
app.command("import-coco")(import_coco.import_coco)
app.command("train")(train.train)
app.command("detect")(detect.detect)
app.command("eval-detect")(detect.evaluate)
app.command("synth")(synth.synth)
app.command("download")(setup.download)
app.command("doctor")(setup.doctor)
bench = typer.Typer(help="Measure a part of the system.", no_args_is_help=True)
bench.command("pointing")(pointing.bench)
bench.command("latency")(latency.bench)
app.add_typer(bench, name="bench")
fit = typer.Typer(help="Refit the few numbers that are shipped.", no_args_is_help=True)
fit.command("pointing")(pointing.fit)
app.add_typer(fit, name="fit")


def main() -> None:
    """Run a subcommand. Bad input ends it with one line on stderr."""
    handler = logging.StreamHandler()
    handler.addFilter(logging.Filter("cape_model"))  # open_clip logs on the root logger.
    logging.basicConfig(format="cape: %(message)s", handlers=[handler])
    logging.getLogger("cape_model").setLevel(logging.INFO)
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # Sentences may hold what the terminal cannot show.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except CapeError as error:
        sys.exit(f"cape: {error}")
    except OSError as error:
        sys.exit(f"cape: {error.filename or 'error'}: {error.strerror or error}")
