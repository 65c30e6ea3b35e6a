"""`cape bench doubt`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import commands, options
from cape_model.evaluation.references import Keypoints, shuffle_gestures


@commands.bench.command("doubt")
def bench(
    manifest: Annotated[Path, typer.Argument(help="Photos of people who point at named things.")],
    keypoints: Annotated[
        Keypoints, typer.Option(help="From the photo, or the row.")
    ] = Keypoints.ESTIMATED,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    device: options.Device = None,
) -> None:
    """Ask for another thing, and another colour, than is pointed at. Count the sure answers."""
    from cape_model.datasets.manifest import read_manifest
    from cape_model.lab.answers.doubt import false_certainty
    from cape_model.resolver import Resolver

    references = read_manifest(manifest)
    references = shuffle_gestures(references) if keypoints == Keypoints.SHUFFLED else references
    resolver = Resolver(options.configure(config, checkpoint=checkpoint, device=device))
    rows = options.progress(references, "Asking", len(references))
    print(json.dumps(false_certainty(resolver, rows, keypoints), indent=1))
