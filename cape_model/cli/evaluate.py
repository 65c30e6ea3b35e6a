"""`cape eval`: the paper's tables for a manifest."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import commands, options, results
from cape_model.config import Config
from cape_model.core.errors import CapeError
from cape_model.datasets.manifest import Reference
from cape_model.datasets.references import load_test_references
from cape_model.evaluation.cases import Case
from cape_model.evaluation.published import YOUREFIT_TABLE_1
from cape_model.evaluation.references import (
    Keypoints,
    answer_references,
    check_images,
    resolver_with_clip,
    shuffle_gestures,
)
from cape_model.evaluation.summary import summarise
from cape_model.gesture.estimator import GestureEstimator
from cape_model.resolver import Resolver
from cape_model.runtime.parallel import LoadedOnce, count_jobs, in_parallel

_log = logging.getLogger(__name__)

_PHOTOS_A_PROCESS = 20  # For fewer, loading the models again takes longer than it saves.

KeypointsOption = Annotated[
    Keypoints, typer.Option(help="From the photo, the row, another row (a control), or nowhere.")
]


@commands.app.command("eval")
def evaluate(
    manifest: Annotated[Path, typer.Argument(help="A manifest, or a YouRefIt folder.")],
    keypoints: KeypointsOption = Keypoints.ESTIMATED,
    predictions: results.Predictions = None,
    report: results.Report = None,
    as_json: options.Json = False,
    jobs: options.Jobs = 0,
    objects: options.Objects = None,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    ensemble: options.Ensemble = None,
    device: options.Device = None,
) -> None:
    """Score the answers to a manifest of labelled photos."""
    settings = options.configure(
        config, checkpoint=checkpoint, ensemble=ensemble, device=device, objects=objects
    )
    results.check_outputs(predictions, report, manifest, config)
    references = read_photos(manifest, keypoints)
    cases = answer_photos(references, keypoints, settings, jobs=jobs, with_pictures=bool(report))
    summary = summarise(cases)
    if manifest.is_dir():
        summary["published"] = YOUREFIT_TABLE_1
    results.deliver(cases, summary, f"cape eval {manifest}", predictions, report, as_json=as_json)


def read_photos(manifest: Path, keypoints: Keypoints) -> list[Reference]:
    """Return a manifest's rows, or refuse it before any model has run."""
    references = load_test_references(manifest)
    check_images(references)
    if keypoints in (Keypoints.ANNOTATED, Keypoints.SHUFFLED):
        _check_keypoints(manifest, references)
    return shuffle_gestures(references) if keypoints == Keypoints.SHUFFLED else references


def answer_photos(
    references: list[Reference],
    keypoints: Keypoints,
    settings: Config,
    *,
    jobs: int,
    with_pictures: bool,
) -> list[Case]:
    """Rows that follow one another about one photo share a look, and so a process."""
    photos = [list(rows) for _, rows in groupby(references, key=lambda row: row.image)]
    jobs = count_jobs(jobs, len(photos) // _PHOTOS_A_PROCESS, settings)
    work = partial(_answer, LoadedOnce(_models), keypoints, with_pictures)
    answered = options.progress(in_parallel(work, settings, photos, jobs), "Answering", len(photos))
    return list(chain.from_iterable(answered))


def _models(settings: Config) -> tuple[Resolver, GestureEstimator]:
    return resolver_with_clip(settings), GestureEstimator(settings)


def _answer(
    models: Callable[[Config], tuple[Resolver, GestureEstimator]],
    keypoints: Keypoints,
    with_pictures: bool,
    settings: Config,
    rows: list[Reference],
) -> list[Case]:
    return list(answer_references(*models(settings), rows, keypoints, with_pictures=with_pictures))


def _check_keypoints(manifest: Path, references: list[Reference]) -> None:
    without = [reference for reference in references if reference.gesture is None]
    if len(without) == len(references):
        raise CapeError(f"{manifest}: no row has both 'wrist' and 'fingertip'")
    if without:
        _log.warning(
            "%d rows lack keypoints and are answered by their words alone; the first is %s",
            len(without),
            without[0].where,
        )
