"""`cape import-coco`: corrected boxes back into a manifest."""

from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import commands
from cape_model.core import output_kinds, outputs
from cape_model.datasets.manifest import write_manifest
from cape_model.replay.corrections import import_corrections


@commands.app.command("import-coco")
def import_coco(
    corrected: Annotated[Path, typer.Argument(help="COCO JSON from CVAT or Label Studio.")],
    manifest: Annotated[Path, typer.Option(help="The manifest that `replay --export` wrote.")],
    output: Annotated[Path, typer.Option(help="The manifest to write.")],
    skip_unboxed: Annotated[
        bool,
        typer.Option(
            "--skip-unboxed", help="Take an image with no box as unfinished, not as 'no referent'."
        ),
    ] = False,
) -> None:
    """Join corrected boxes with the sentences and keypoints of an export."""
    kind = output_kinds.manifest("cape import-coco", "box from ")
    outputs.check_file(output, kind, corrected, manifest)
    references = import_corrections(corrected, manifest, skip_unboxed=skip_unboxed)
    write_manifest(
        output, references, labelled_by=f"box from {corrected.name}; keypoints model-labelled"
    )
    unboxed = sum(reference.box is None for reference in references)
    of_them = f", {unboxed} of them with no box, which means no referent" if unboxed else ""
    print(f"{output}: {len(references)} references{of_them}")
