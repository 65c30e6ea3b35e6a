"""`cape bench pointing` and `cape fit pointing`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import commands, options
from cape_model.core import output_kinds, outputs
from cape_model.core.files import write_atomically

_File = Annotated[Path, typer.Argument(help="JSON Lines: split, scene, box and keypoints.")]


@commands.bench.command("pointing")
def bench(file: _File, as_json: options.Json = False) -> None:
    """Score the paper's rays and the learned model on the test split's same-scene choices."""
    from cape_model.lab.aim.same_scene import benchmark, read_choices

    choices = read_choices(file, "test")
    scores = benchmark(choices)
    if as_json:
        print(json.dumps({**scores, "cases": len(choices)}))
    else:
        print(f"Top-1 accuracy on {len(choices)} cases")
        print("\n".join(f"{name:<8}{score:5.1f}%" for name, score in scores.items()))


@commands.fit.command("pointing")
def fit(
    file: _File,
    output: Annotated[Path, typer.Option(help="The numbers, as in cape_model.lab.aim.model.json.")],
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Fit the learned pointing model on the training split."""
    from cape_model.lab.aim.fit import fit_aim
    from cape_model.lab.aim.same_scene import read_choices

    kind = output_kinds.json_with("an output of `cape fit pointing`", "fitted_on", "layers")
    outputs.check_file(output, kind, file)
    choices = read_choices(file, "train")
    layers = [layer.tolist() for layer in fit_aim(choices, seed)]
    content = {"fitted_on": f"{len(choices)} training rows of {file.name}", "layers": layers}
    write_atomically(output, json.dumps(content, separators=(",", ":")).encode() + b"\n")
    print(output)
