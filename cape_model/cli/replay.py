"""`cape replay`: recordings through the pipeline."""

import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import commands, options, results
from cape_model.config import Config, named_topics, override
from cape_model.core import outputs
from cape_model.core.errors import CapeError
from cape_model.datasets.manifest import read_rows
from cape_model.evaluation.cases import Case
from cape_model.evaluation.references import resolver_with_clip
from cape_model.evaluation.summary import summarise
from cape_model.ranking.explain import describe
from cape_model.replay.labels import Label
from cape_model.replay.trial import Trial, score_trial
from cape_model.resolver import Resolver
from cape_model.runtime.parallel import LoadedOnce, count_jobs, in_parallel
from cape_model.teaching.folder import Folder

_log = logging.getLogger(__name__)

_Topic = Annotated[str | None, typer.Option(help="Where the bag has several; or 'none'.")]
_TOPICS = (
    "image_topic",
    "transcript_topic",
    "depth_topic",
    "camera_info_topic",
    "answer_topic",
    "audio_topic",
)


@commands.app.command("replay")
def replay(
    bag: Annotated[Path, typer.Argument(help="A bag's folder, one storage file, or a video.")],
    more: Annotated[
        list[Path] | None, typer.Argument(help="Further recordings, for one report of all.")
    ] = None,
    labels: Annotated[
        Path | None,
        typer.Option(
            help="JSON Lines: time, sentence, box. For several recordings, a pattern in which {bag}"
            " is each one's path and {name} its name: '{bag}/labels.jsonl', 'labels/{name}.jsonl'."
        ),
    ] = None,
    predictions: results.Predictions = None,
    report: results.Report = None,
    output: Annotated[Path | None, typer.Option(help="A new bag of answers and overlays.")] = None,
    export: Annotated[Path | None, typer.Option(help="A new folder of frames to correct.")] = None,
    recorded: Annotated[
        bool, typer.Option("--recorded", help="Score the bag's own answers, and run no models.")
    ] = False,
    look_around: Annotated[
        bool,
        typer.Option(
            "--look-around", help="Wait for the camera to turn, as if referent_look_at were heard."
        ),
    ] = False,
    as_json: options.Json = False,
    jobs: options.Jobs = 0,
    image_topic: _Topic = None,
    transcript_topic: _Topic = None,
    depth_topic: _Topic = None,
    camera_info_topic: _Topic = None,
    answer_topic: _Topic = None,
    audio_topic: _Topic = None,
    target_frame: options.TargetFrame = None,
    objects: options.Objects = None,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    ensemble: options.Ensemble = None,
    device: options.Device = None,
) -> None:
    """Answer the transcripts of recordings as the nodes would, and score them."""
    settings = options.configure(
        config,
        checkpoint=checkpoint,
        ensemble=ensemble,
        device=device,
        target_frame=target_frame,
        objects=objects,
    )
    bags = by_name([bag, *(more or [])])
    files = {name: labels and labels_of(labels, path, name) for name, path in bags.items()}
    if labels and more and len(set(files.values())) == 1:
        raise CapeError(f"{labels}: each recording has its own labels, so put {{bag}} in the name")
    folders = [path.parent for path in bags.values() if path.name == "metadata.yaml"]
    results.check_outputs(predictions, report, *bags.values(), *folders, *files.values(), config)
    outputs.check_new_folder(output, predictions, report, in_parts=bool(more))
    outputs.check_new_folder(export, predictions, report, output, in_parts=bool(more))
    given = (
        image_topic,
        transcript_topic,
        depth_topic,
        camera_info_topic,
        answer_topic,
        audio_topic,
    )
    topics = named_topics(settings) | {k: v for k, v in zip(_TOPICS, given, strict=True) if v}

    with ExitStack() as stack:  # The folders appear last, so that no failure blocks the rerun.
        if not settings.objects:
            scratch = stack.enter_context(tempfile.TemporaryDirectory())
            settings = override(settings, {"objects": copy_of_the_taught_objects(Path(scratch))})
        output = output and stack.enter_context(outputs.new_folder(output))
        export = export and stack.enter_context(outputs.new_folder(export))
        trials = {
            name: Trial(
                bag=path,
                labels=read_rows(file, Label) if (file := files[name]) else [],
                topics=topics,
                is_recorded=recorded,
                with_pictures=bool(report),
                output=output and (output / name if more else output),
                export=export and (export / name if more else export),
                look_around=look_around,
            )
            for name, path in bags.items()
        }
        failed: dict[str, str] = {}
        if more:
            jobs = count_jobs(jobs, 1 if recorded else len(trials), settings)
            cases, unmatched, failed = score_all(trials, settings, jobs)
        else:
            [trial] = trials.values()
            cases, unmatched = score_trial(trial, settings, resolver_with_clip, options.progress)
        if failed:
            for folder in filter(None, (output, export)):
                (folder / outputs.UNFINISHED).touch()
        if not as_json:
            _print_answers(cases)
        summary = {**summarise(cases), "unmatched_labels": unmatched}
        summary |= {"failed_recordings": failed} if more else {}
        title = f"cape replay {bag}" + (f" and {len(more)} more" if more else "")
        results.deliver(cases, summary, title, predictions, report, as_json=as_json)
    if failed:
        raise CapeError(f"{len(failed)} of {len(trials)} recordings are left out of the figures")


def copy_of_the_taught_objects(scratch: Path) -> str:
    """What a recording teaches by voice must not end up among the user's own things unasked."""
    own, copy = Folder().path, scratch / "objects"
    if own.is_dir():
        shutil.copytree(own, copy)
    return str(copy)


def _print_answers(cases: Sequence[Case]) -> None:
    for case in cases:
        print(f"{case.name} {case.answer.sentence!r}: {describe(case.answer).splitlines()[0]}")
    print()


def by_name(bags: Sequence[Path]) -> dict[str, Path]:
    """Name each by as much of its path as tells it from the others, without a file's ending."""
    whole = [bag.resolve() for bag in bags]
    top, named = os.path.commonpath([path.parent for path in whole]), dict[str, Path]()
    for bag, path in zip(bags, whole, strict=True):
        name = str((path.with_suffix("") if path.is_file() else path).relative_to(top))
        if name in named:
            raise CapeError(f"{bag}: has the name of {named[name]}; give each recording once")
        named[name] = bag
    return named


def labels_of(pattern: Path, bag: Path, name: str) -> Path:
    """Fill a recording's path and name into the pattern of `--labels`."""
    if pattern.exists():
        return pattern
    parts = (part.replace("{name}", name) for part in str(pattern).split("{bag}"))
    return Path(os.path.normpath(str(bag).join(parts)))


def score_all(
    trials: dict[str, Trial], settings: Config, jobs: int
) -> tuple[list[Case], list[str], dict[str, str]]:
    """A recording that cannot be read costs the others nothing."""
    cases, unmatched, failed = list[Case](), list[str](), dict[str, str]()
    work = partial(_attempt, LoadedOnce(resolver_with_clip))
    outcomes = in_parallel(work, settings, list(trials.values()), jobs)
    for name, outcome in zip(
        trials, options.progress(outcomes, "Replaying", len(trials)), strict=True
    ):
        if isinstance(outcome, CapeError):
            _log.error("%s", failed.setdefault(name, str(outcome)))
            continue
        cases += [replace(case, name=f"{name} {case.name}", recording=name) for case in outcome[0]]
        unmatched += outcome[1]
    return cases, unmatched, failed


def _attempt(
    resolver_for: Callable[[Config], Resolver], settings: Config, trial: Trial
) -> tuple[list[Case], list[str]] | CapeError:
    if not trial.is_recorded:
        resolver_for(settings)  # A model that does not load is no fault of one recording.
    folders = list(filter(None, (trial.output, trial.export)))
    for folder in folders:
        folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        return score_trial(trial, settings, resolver_for)
    except CapeError as error:
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
        return error
