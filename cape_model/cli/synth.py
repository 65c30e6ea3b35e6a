"""`cape synth`: a manifest from any COCO-format data set."""

import logging
from collections import Counter
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from cape_model.cli import commands, options
from cape_model.core import output_kinds, outputs
from cape_model.core.errors import CapeError
from cape_model.datasets import audit
from cape_model.datasets.coco import read_coco
from cape_model.datasets.manifest import Reference, write_manifests
from cape_model.datasets.splits import hold_out

_log = logging.getLogger(__name__)

_LABELLED_BY = "moved gesture, generated sentence"


@commands.app.command("synth")
def synth(
    annotations: Annotated[Path, typer.Argument(help="COCO-format JSON, with images/ beside it.")],
    output: Annotated[Path, typer.Option(help="The manifest to write.")],
    test_output: Annotated[
        Path | None, typer.Option(help="A second manifest, of photos that the first leaves out.")
    ] = None,
    test_share: Annotated[float, typer.Option(min=0, max=1, help="Of the photos.")] = 0.1,
    gestures: Annotated[
        Path | None,
        typer.Option(
            help="Real gestures: a YouRefIt folder, or JSON Lines with boxes and keypoints.",
            show_default="drawn from a model of YouRefIt's",
        ),
    ] = None,
    images: Annotated[Path | None, typer.Option(help="The photos' folder, if elsewhere.")] = None,
    min_area: Annotated[
        float, typer.Option(min=0, help="Of an object; a share of the image.")
    ] = 0.002,
    max_area: Annotated[float, typer.Option(min=0, help="Likewise.")] = 0.25,
    per_object: Annotated[int, typer.Option(min=1, help="References to each object.")] = 2,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Move pointing gestures onto the objects of boxed photos, and give them sentences."""
    from cape_model.datasets.gestures import fitted_shapes, real_shapes
    from cape_model.datasets.synth import synthesise

    kind = output_kinds.manifest("cape synth", _LABELLED_BY)
    outputs.check_file(output, kind, annotations, gestures)
    outputs.check_file(test_output, kind, annotations, gestures, output)
    random = np.random.default_rng(seed)
    shapes = real_shapes(gestures, "train") if gestures else fitted_shapes(random)
    references: list[Reference] = []
    skipped, problems = Counter[str](), []
    for image in options.progress(read_coco(annotations, images), "Placing gestures"):
        if not (size := audit.size_or_none(image.path)):
            problems.append(
                audit.Problem("image missing or unreadable (left out)", str(image.path))
            )
            continue
        references += synthesise(
            image, size, shapes, random, skipped, areas=(min_area, max_area), per_object=per_object
        )
    audit.report(problems)
    for reason, count in (+skipped).items():
        _log.info("Objects left out: %d %s", count, reason)
    if not references:
        raise CapeError(f"{annotations}: no object could be given a gesture")

    split = hold_out(references, test_share if test_output else 0, seed)
    parts = {path: part for path, part in zip((output, test_output), split, strict=True) if path}
    write_manifests(parts, labelled_by=_LABELLED_BY)
    for path, part in parts.items():
        print(f"{path}: {len(part)} references to {len({r.image for r in part})} photos")
