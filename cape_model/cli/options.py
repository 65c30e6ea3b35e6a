"""The options and the output that subcommands share."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from PIL import Image
from rich.console import Console
from rich.progress import track

from cape_model.config import Config, load_config, override
from cape_model.core import output_kinds, outputs
from cape_model.core.errors import CapeError


def _setting(name: str) -> Any:
    field = Config.model_fields[name]
    text = str(field.description).replace("`", "")
    return typer.Option(
        f"--{name.replace('_', '-')}", help=text, show_default=str(field.default) or False
    )


ConfigFile = Annotated[
    Path | None, typer.Option("--config", help="A YAML file of settings, as the nodes read.")
]
Device = Annotated[str | None, _setting("device")]
Ensemble = Annotated[str | None, _setting("ensemble")]
Checkpoint = Annotated[str | None, _setting("checkpoint")]
Objects = Annotated[str | None, _setting("objects")]
TargetFrame = Annotated[str | None, _setting("target_frame")]
Proposals = Annotated[
    Path | None, typer.Option(help="DBNet's regions, in the detector's place: JSON Lines.")
]
Jobs = Annotated[
    int,
    typer.Option(min=0, help="Processes, each with its own models. 0 fits the cores and memory."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

Item = TypeVar("Item")


def configure(path: Path | None, *, must_exist: bool = True, **options: str | None) -> Config:
    """Read the configuration, with the options that were given over it.

    A mistyped `--objects` would pass for an empty folder, so it `must_exist`.
    """
    config = override(load_config(path), {k: v for k, v in options.items() if v is not None})
    if must_exist and options.get("objects") and not Path(config.objects).expanduser().exists():
        raise CapeError(f"{config.objects}: no such folder of taught objects")
    return config


def check_picture_output(
    path: Path | None, *inputs: Path | None, kind: output_kinds.Kind = output_kinds.DRAWING
) -> None:
    """`outputs.check_file` for a picture, which `write_image` is to save."""
    outputs.check_file(path, kind, *inputs)
    if path and Image.registered_extensions().get(path.suffix.lower()) not in Image.SAVE:
        raise CapeError(f"{path}: the name must end in an image format, such as .png")


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Show a bar on stderr, if that is a terminal."""
    console = Console(stderr=True)
    yield from track(
        items, description, total, console=console, transient=True, disable=not console.is_terminal
    )
