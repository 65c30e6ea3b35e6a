"""`cape eval`: the paper's tables for a manifest."""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import options
from cape_model.data.manifest import Reference, read_manifest
from cape_model.errors import CapeError
from cape_model.evaluation.references import Keypoints, answer_references
from cape_model.evaluation.summary import format_summary, summarise
from cape_model.resolver import Resolver

_log = logging.getLogger(__name__)


def evaluate(
    manifest: Annotated[Path, typer.Argument(help="JSON Lines: image, sentence and box.")],
    keypoints: Annotated[
        Keypoints, typer.Option(help="From the photo, from the manifest, or not at all.")
    ] = Keypoints.ESTIMATED,
    predictions: Annotated[Path | None, typer.Option(help="Save one answer a line.")] = None,
    as_json: options.Json = False,
    config: options.ConfigFile = None,
    ensemble: options.Ensemble = None,
    device: options.Device = None,
) -> None:
    """Score the answers to a manifest of labelled photos."""
    settings = options.configure(config, ensemble=ensemble, device=device)
    options.check_output(predictions, manifest, config)
    references = read_manifest(manifest)
    if keypoints == Keypoints.ANNOTATED:
        _check_keypoints(manifest, references)

    resolver = Resolver(settings)
    cases = list(answer_references(resolver, options.progress(references, "Answering"), keypoints))
    if predictions:
        options.write_json_lines(predictions, (case.answer.to_json() for case in cases))
    summary = summarise(cases)
    print(json.dumps(summary) if as_json else format_summary(summary))


def _check_keypoints(manifest: Path, references: list[Reference]) -> None:
    without = [reference for reference in references if reference.gesture is None]
    if len(without) == len(references):
        raise CapeError(f"{manifest}: no row has all of 'eye', 'wrist' and 'fingertip'")
    if without:
        _log.warning(
            "%d rows lack keypoints and are answered by their words alone; the first is %s",
            len(without),
            without[0].where,
        )
