"""`cape calibrate`: a configuration whose `RESOLVED` is wrong at most so often."""

import json
import logging
import mimetypes
import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from cape_model.cli import commands, options
from cape_model.cli.evaluate import KeypointsOption, answer_photos, read_photos
from cape_model.cli.replay import by_name, labels_of, score_all
from cape_model.config import Config, named_topics, override, read_settings
from cape_model.config.calibrated import CALIBRATED, THRESHOLD, write_calibrated
from cape_model.core import outputs
from cape_model.core.errors import CapeError
from cape_model.datasets.manifest import read_rows
from cape_model.evaluation.cases import Case
from cape_model.evaluation.references import Keypoints
from cape_model.evaluation.repeats import tuned_on
from cape_model.recording.bag_files import is_bag
from cape_model.replay.labels import Label
from cape_model.replay.trial import Trial
from cape_model.runtime.parallel import count_jobs
from cape_model.teaching.folder import Folder

_log = logging.getLogger(__name__)

_LEAST_WRONG = 1e-4  # That takes 30,000 right answers in a row.

_Topic = Annotated[str | None, typer.Option(help="Where a bag has several; or 'none'.")]
_TOPICS = ("image_topic", "transcript_topic", "depth_topic", "camera_info_topic")
_AnswerAll = Callable[[Config], list[Case]]


@commands.app.command("calibrate")
def calibrate(
    data: Annotated[list[Path], typer.Argument(help="Manifests; or, with --labels, recordings.")],
    output: Annotated[Path, typer.Option(help="The YAML file of settings to write.")],
    wrong: Annotated[
        float, typer.Option(help="The share of RESOLVED answers that may be wrong.")
    ] = 0.05,
    labels: Annotated[
        Path | None, typer.Option(help="The recordings' labels, as `cape replay` takes them.")
    ] = None,
    keypoints: KeypointsOption = Keypoints.ESTIMATED,
    as_json: options.Json = False,
    jobs: options.Jobs = 0,
    image_topic: _Topic = None,
    transcript_topic: _Topic = None,
    depth_topic: _Topic = None,
    camera_info_topic: _Topic = None,
    objects: options.Objects = None,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    ensemble: options.Ensemble = None,
    device: options.Device = None,
) -> None:
    """Write settings whose RESOLVED is wrong at most so often, or say how much data that needs."""
    if not _LEAST_WRONG <= wrong < 1:
        raise CapeError(f"--wrong {wrong:g}: expected a share from {_LEAST_WRONG} to under 1")
    settings = options.configure(
        config, checkpoint=checkpoint, ensemble=ensemble, device=device, objects=objects
    )
    named = read_settings(config) if config else {}
    outputs.check_file(output, CALIBRATED, *data, labels, config)
    given = (image_topic, transcript_topic, depth_topic, camera_info_topic)
    topics = {name: topic for name, topic in zip(_TOPICS, given, strict=True) if topic}
    if labels and keypoints == Keypoints.ESTIMATED:
        answer_all = _of_recordings(data, labels, named_topics(settings) | topics, jobs)
    elif not (labels or topics):
        answer_all = _of_photos(data, keypoints, jobs)
    else:
        raise CapeError("--keypoints is for photos, and the topics for recordings with --labels")

    settings, result = _calibrated(answer_all, settings, wrong)
    claim = _in_words(result, keypoints)
    if result["threshold"] is not None:
        write_calibrated(output, settings, named, claim)
    print(json.dumps(result) if as_json else claim)
    if result["threshold"] is None:
        raise CapeError(f"{output} is not written: the data do not show that bound")


def _of_photos(manifests: Sequence[Path], keypoints: Keypoints, jobs: int) -> _AnswerAll:
    for path in manifests:
        is_video = str(mimetypes.guess_type(path)[0]).startswith("video/")
        if is_video or (is_bag(path) and not (path / "test_id.txt").exists()):
            raise CapeError(f"{path}: is no manifest; a recording needs --labels")
    references = [row for path in manifests for row in read_photos(path, keypoints)]
    return partial(answer_photos, references, keypoints, jobs=jobs, with_pictures=True)


def _of_recordings(
    bags: Sequence[Path], labels: Path, topics: dict[str, str], jobs: int
) -> _AnswerAll:
    files = {name: labels_of(labels, bag, name) for name, bag in by_name(bags).items()}
    if len(set(files.values())) < len(bags):
        raise CapeError(f"{labels}: each recording has its own labels, so put {{bag}} in the name")
    trials = {
        name: Trial(
            bag=bag,
            labels=read_rows(file, Label),
            topics=topics,
            is_recorded=False,
            with_pictures=True,
            output=None,
            export=None,
        )
        for bag, (name, file) in zip(bags, files.items(), strict=True)
    }
    return partial(_replayed, trials, jobs)


def _replayed(trials: dict[str, Trial], jobs: int, settings: Config) -> list[Case]:
    """What a recording teaches by voice must reach neither the user's things nor the next run."""
    with tempfile.TemporaryDirectory() as scratch:
        if (taught := Folder(settings.objects).path).is_dir():
            shutil.copytree(taught, scratch, dirs_exist_ok=True)
        settings = override(settings, {"objects": scratch})
        cases, _, failed = score_all(trials, settings, count_jobs(jobs, len(trials), settings))
    if failed:
        raise CapeError(f"{len(failed)} of {len(trials)} recordings could not be replayed")
    return cases


def _calibrated(
    answer_all: _AnswerAll, settings: Config, wrong: float
) -> tuple[Config, dict[str, Any]]:
    """Return the settings with their new threshold, and the plain values that `--json` prints."""
    from cape_model.evaluation.error_bound import CONFIDENCE, Evidence, passes
    from cape_model.evaluation.evidence import evidence_of

    learnt = tuned_on(settings.checkpoint)

    def evidence_with(config: Config) -> Evidence:
        return evidence_of(answer_all(config), learnt, config.answer.resolved_confidence)

    evidence = evidence_with(settings)
    threshold = evidence.threshold_for(wrong)
    if threshold is not None and threshold > evidence.laxest:
        # More questions change what later sentences mean, so the figures need their own run.
        _log.info("Answering again, with %s at %g", THRESHOLD, threshold)
        settings = override(settings, {THRESHOLD: threshold})
        evidence = evidence_with(settings)
    tally = evidence.at(evidence.laxest)
    is_shown = threshold is not None and passes(tally.mistakes, tally.distinct, wrong)
    shortfall = None if is_shown else evidence.shortfall(wrong)
    return settings, {
        "wrong": wrong,
        "confidence": CONFIDENCE,
        "threshold": threshold if is_shown else None,
        "requests": len(evidence.originals),
        "distinct_requests": evidence.distinct,
        "resolved": {"requests": tally.resolved, "distinct": tally.distinct, "wrong": tally.wrong},
        "more_requests": shortfall.requests if shortfall else 0,
        "must_be_right": bool(shortfall and shortfall.must_be_right),
    }


def _in_words(result: dict[str, Any], keypoints: Keypoints) -> str:
    counts = (
        "Of {requests} requests, {resolved[requests]} are RESOLVED, and {resolved[wrong]} of those"
        " are wrong. With repeats counted once, {resolved[distinct]} of {distinct_requests} are"
        " RESOLVED."
    ).format(**result)
    percent, confidence = 100 * result["wrong"], result["confidence"]
    bound = f"at most {percent:g}% of the time, with {confidence:.0%} confidence"
    if result["threshold"] is not None:
        source = "" if keypoints == Keypoints.ESTIMATED else f", with --keypoints {keypoints.value}"
        return (
            f"With {THRESHOLD} at {result['threshold']:g}, RESOLVED is wrong {bound}.\n{counts}\n"
            f"That holds for people, rooms and things like these, and for these settings{source}."
        )
    needs = f"{counts}\nTo show that RESOLVED is wrong {bound}, label"
    more = result["more_requests"]
    if result["must_be_right"]:
        return (
            f"{needs} at least {more} more requests, with no repeats and none RESOLVED wrongly."
            " If they fare like these, no number will do: tune with `cape train` first, or allow"
            " a higher --wrong."
        )
    return f"{needs} about {more} more requests, with no repeats."
