"""`cape teach`, `cape objects` and `cape forget`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cape_model import build
from cape_model.cli import commands, options
from cape_model.core.images import read_image
from cape_model.teaching.folder import Folder, Thing, checked_name

_Name = Annotated[str, typer.Argument(help="What people will call it.")]


@commands.app.command("teach")
def teach(
    name: _Name,
    photos: Annotated[list[Path], typer.Argument(help="One to three, each mainly of the object.")],
    objects: options.Objects = None,
    config: options.ConfigFile = None,
    device: options.Device = None,
) -> None:
    """Give one of your own things a name. Teaching a name again adds to its pictures."""
    settings = options.configure(config, objects=objects, device=device, must_exist=False)
    name, pictures = checked_name(name), list(map(read_image, photos))
    things = build.load_things(settings, build.make_runtime(settings), "if_missing")
    print(_line(things.teach(name, pictures)))


@commands.app.command("objects")
def list_objects(
    as_json: options.Json = False,
    objects: options.Objects = None,
    config: options.ConfigFile = None,
) -> None:
    """List the things that have been taught."""
    folder = Folder(options.configure(config, objects=objects).objects)
    things = folder.things()
    if as_json:
        print(json.dumps([{"name": t.name, "pictures": [*map(str, t.pictures)]} for t in things]))
    else:
        print("\n".join(map(_line, things)) or f"Nothing has been taught in {folder.path}")


@commands.app.command("forget")
def forget(name: _Name, objects: options.Objects = None, config: options.ConfigFile = None) -> None:
    """Delete a taught thing and its pictures."""
    Folder(options.configure(config, objects=objects).objects).forget(name)
    print(f"Forgot {name}")


def _line(thing: Thing) -> str:
    count = len(thing.pictures)
    return f"{thing.name}: {count} picture{'s' * (count > 1)} in {thing.folder}"
