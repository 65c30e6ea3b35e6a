"""`cape bench dialogue` and `cape bench doubt`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import commands, options
from cape_model.cli.evaluate import KeypointsOption
from cape_model.datasets.manifest import Reference, read_manifest
from cape_model.evaluation.references import Keypoints, shuffle_gestures
from cape_model.resolver import Resolver


@commands.bench.command("dialogue")
def dialogue(
    manifest: Annotated[Path, typer.Argument(help="Labelled photos.")],
    keypoints: KeypointsOption = Keypoints.ESTIMATED,
    iou: Annotated[float, typer.Option(min=0, max=1, help="From which a box is right.")] = 0.5,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    device: options.Device = None,
) -> None:
    """Have a simulated person answer one question about each photo, and count the right boxes."""
    from cape_model.lab.answers.dialogue import converse

    rows = _rows(manifest, keypoints)
    resolver = Resolver(options.configure(config, checkpoint=checkpoint, device=device))
    print(json.dumps(converse(resolver, rows, keypoints, iou)))


@commands.bench.command("doubt")
def doubt(
    manifest: Annotated[Path, typer.Argument(help="Photos of people who point at named things.")],
    keypoints: KeypointsOption = Keypoints.ESTIMATED,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    device: options.Device = None,
) -> None:
    """Ask for another thing, and another colour, than is pointed at. Count the sure answers."""
    from cape_model.lab.answers.doubt import false_certainty

    rows = _rows(manifest, keypoints)
    resolver = Resolver(options.configure(config, checkpoint=checkpoint, device=device))
    print(json.dumps(false_certainty(resolver, rows, keypoints), indent=1))


def _rows(manifest: Path, keypoints: Keypoints) -> Iterator[Reference]:
    references = read_manifest(manifest)
    references = shuffle_gestures(references) if keypoints == Keypoints.SHUFFLED else references
    return options.progress(references, "Asking", len(references))
