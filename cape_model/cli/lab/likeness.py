"""`cape fit teaching` and `cape bench teaching`."""

import json
import tempfile
from pathlib import Path
from typing import Annotated, get_args

import typer

from cape_model.cli import commands, options
from cape_model.config import Config
from cape_model.core import output_kinds, outputs
from cape_model.core.files import write_atomically
from cape_model.lab.teaching.recurring_things import KINDS, Room, read_strangers, read_things

_Data = Annotated[
    Path, typer.Argument(help="The folder of test data; see docs/how-it-works/weights.md.")
]
_FITTED_ON = (
    "10 things of the Object Segmentation Database (Richtsfeld, TU Wien) and 13 of Cartucho/mAP"
    " (Apache-2.0), with their authors' boxes; which are the same thing is model-labelled. Also, as"
    " things of one kind that are not the same, 160 things and 40 other photos of COCO 2017"
    " (Lin et al. 2014; annotations CC BY 4.0, photos under their own Flickr licences, many of them"
    " non-commercial). For the counts only, gestures like YouRefIt's (Chen et al. 2021) are moved"
    " onto the photos."
)


@commands.fit.command("teaching")
def fit(
    data: _Data,
    output: Annotated[Path, typer.Option(help="As cape_model/teaching/likeness.json.")],
) -> None:
    """Fit the chance that an object is the very thing that was taught."""
    from cape_model.lab.teaching.fit import Asker, Trial, fit_weights, left_out

    outputs.check_file(output, output_kinds.fitted_by("cape fit teaching"))
    rooms = {room: read_things(data, room) for room in get_args(Room)}
    rooms |= {kind: read_strangers(data, kind) for kind in KINDS}
    trials: list[Trial] = []
    with tempfile.TemporaryDirectory() as folder:
        asker = Asker(Config(objects=folder))
        for room, (things, labelled) in rooms.items():
            trials += asker.trials(room, things, options.progress(labelled, room), labelled)
    content = {
        "fitted_on": _FITTED_ON,
        "command": "cape fit teaching DATA",
        "weights": fit_weights(trials),
        "each_thing_left_out": left_out(trials, Config().answer.resolved_confidence),
    }
    write_atomically(output, f"{(text := json.dumps(content, indent=1))}\n".encode())
    print(text)


@commands.bench.command("teaching")
def bench(data: _Data, config: options.ConfigFile = None, device: options.Device = None) -> None:
    """Teach ten things of `tabletop`, and ask for each in all its other photos."""
    from cape_model.lab.teaching.bench import find_taught
    from cape_model.resolver import Resolver

    things, labelled = read_things(data, "tabletop")
    with tempfile.TemporaryDirectory() as folder:
        resolver = Resolver(options.configure(config, objects=folder, device=device))
        print(json.dumps(find_taught(resolver, things, options.progress(labelled, "Asking"), 0.5)))
