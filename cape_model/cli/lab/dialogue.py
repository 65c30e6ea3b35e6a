"""`cape bench dialogue`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import commands, options
from cape_model.evaluation.references import Keypoints, shuffle_gestures


@commands.bench.command("dialogue")
def bench(
    manifest: Annotated[Path, typer.Argument(help="Labelled photos.")],
    keypoints: Annotated[
        Keypoints, typer.Option(help="From the photo, the row or nowhere.")
    ] = Keypoints.ESTIMATED,
    iou: Annotated[float, typer.Option(min=0, max=1, help="From which a box is right.")] = 0.5,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    device: options.Device = None,
) -> None:
    """Have a simulated person answer one question about each photo, and count the right boxes."""
    from cape_model.datasets.manifest import read_manifest
    from cape_model.lab.answers.dialogue import converse
    from cape_model.resolver import Resolver

    references = read_manifest(manifest)
    references = shuffle_gestures(references) if keypoints == Keypoints.SHUFFLED else references
    resolver = Resolver(options.configure(config, checkpoint=checkpoint, device=device))
    rows = options.progress(references, "Asking", len(references))
    print(json.dumps(converse(resolver, rows, keypoints, iou)))
