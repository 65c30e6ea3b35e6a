"""`cape fit teaching` and `cape bench teaching`."""

import json
import tempfile
from pathlib import Path
from typing import Annotated, get_args

import typer

from cape_model.cli import commands, options
from cape_model.config import Config
from cape_model.core.files import write_atomically
from cape_model.datasets.recurring_things import Room, read_things

_Data = Annotated[Path, typer.Argument(help="The folder of test data; see docs/teaching.md.")]
_FITTED_ON = (
    "10 things of the Object Segmentation Database (Richtsfeld, TU Wien) and 13 of Cartucho/mAP"
    " (Apache-2.0), with their authors' boxes; which are the same thing is model-labelled. Gestures"
    " like YouRefIt's (Chen et al. 2021) are moved onto them."
)


@commands.fit.command("teaching")
def fit(
    data: _Data,
    output: Annotated[Path, typer.Option(help="As cape_model/teaching/likeness.json.")],
) -> None:
    """Fit how much a taught thing's looks count. Do it again after training the pair."""
    from cape_model.training.fit_likeness import Trial, fit_weights, left_out, trials

    options.check_output(output)
    found: list[Trial] = []
    for room in get_args(Room):
        things, labelled = read_things(data, room)
        with tempfile.TemporaryDirectory() as folder:
            photos = options.progress(labelled, room)
            found += trials(Config(objects=folder), room, things, photos, labelled)
    cases = {case: [t for t in found if t.case == case] for case in ("words", "gesture")}
    sure = Config().answer.resolved_confidence
    content = {
        "fitted_on": _FITTED_ON,
        "command": "cape fit teaching DATA",
        "weights": {case: fit_weights(own) for case, own in cases.items()},
        "each_thing_left_out": {case: left_out(own, sure) for case, own in cases.items()},
    }
    write_atomically(output, f"{(text := json.dumps(content, indent=1))}\n".encode())
    print(text)


@commands.bench.command("teaching")
def bench(data: _Data, config: options.ConfigFile = None, device: options.Device = None) -> None:
    """Teach ten things of `tabletop`, and ask for each in all its other photos."""
    from cape_model.evaluation.teaching import find_taught
    from cape_model.resolver import Resolver

    things, labelled = read_things(data, "tabletop")
    with tempfile.TemporaryDirectory() as folder:
        resolver = Resolver(options.configure(config, objects=folder, device=device))
        print(json.dumps(find_taught(resolver, things, options.progress(labelled, "Asking"), 0.5)))
