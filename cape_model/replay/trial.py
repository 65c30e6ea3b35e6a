"""One recording, from its file to its scored answers."""

import heapq
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cape_model.config import Config, override
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Size
from cape_model.datasets import audit
from cape_model.evaluation.cases import Case
from cape_model.evaluation.metrics import Outcome
from cape_model.evaluation.references import clip_score
from cape_model.evaluation.report import thumbnail
from cape_model.recording.bag import Bag
from cape_model.replay import player
from cape_model.replay.export import Export
from cape_model.replay.labels import (
    Label,
    as_transcripts,
    fit_to_frames,
    fit_to_transcripts,
    match_labels,
)
from cape_model.replay.output import AnswerBag
from cape_model.replay.recorded import recorded_answers
from cape_model.replay.recordings import BagRecording, Recording, open_recording
from cape_model.resolver import Resolver

_log = logging.getLogger(__name__)

_FARTHEST = 50.0  # Metres.

Progress = Callable[[Iterable[Any], str, int | None], Iterable[Any]]


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A recording, its labels, and what to make of it."""

    bag: Path
    labels: list[Label]
    topics: dict[str, str]
    """Those that the user named, by setting."""
    is_recorded: bool
    """Its own answers are scored, and no model runs."""
    with_pictures: bool
    output: Path | None
    export: Path | None


def score_trial(
    trial: Trial,
    settings: Config,
    resolver_for: Callable[[Config], Resolver],
    progress: Progress = lambda events, *_: events,
) -> tuple[list[Case], list[str]]:
    """Return the cases, and the labels that match no transcript."""
    bag, known, named = trial.bag, trial.labels, trial.topics
    output, export = trial.output, trial.export
    resolver, opened = None, None
    if trial.is_recorded:
        opened = Bag(bag)
        start = opened.start / 1e9
        answers = list(
            recorded_answers(
                opened, named, with_frames=bool(trial.with_pictures or export or output)
            )
        )
    else:
        recording = open_recording(
            bag, named, with_tf=bool(settings.target_frame or settings.space.fixed_frame)
        )
        if "transcript" not in recording.roles and not known:
            raise CapeError(f"{bag}: holds no transcripts; give their times and text with --labels")
        if isinstance(recording, BagRecording):
            # The camera's name says whether its pictures are rectified.
            opened, settings = recording.bag, override(settings, {"image_topic": recording.camera})
            if "transcript" not in recording.roles:
                known = fit_to_frames(known, opened, recording.camera)
        start, resolver = recording.start, resolver_for(settings)

    cases, scores, heard = [], [], []
    frames = Export(export, bag.resolve().stem) if export else None
    with ExitStack() as stack:
        if resolver:  # It may have been loaded for a recording with another camera.
            stack.callback(setattr, resolver, "config", resolver.config)
            resolver.config = override(resolver.config, {"image_topic": settings.image_topic})
        sinks: list[AnswerBag | Export] = [frames] if frames else []
        if output:
            sinks.append(stack.enter_context(closing(AnswerBag(output, start))))
        for replayed in _play(recording, resolver, known, progress) if resolver else answers:
            for sink in sinks:
                sink.add(replayed)
            case, score = _case(replayed, start, resolver, with_picture=trial.with_pictures)
            cases.append(case)
            scores.append(score)
            heard.append((replayed.request.transcript.time - start, replayed.answer.sentence))

    known = fit_to_transcripts(known, opened, heard) if opened else known
    matched = match_labels(known, heard)
    _check_labels([(label, cases[index].answer.image_size) for index, label in matched.items()])
    cases = [
        _labelled(c, matched[i], scores[i]) if i in matched else c for i, c in enumerate(cases)
    ]
    if frames:
        frames.finish(cases, matched)
    unmatched = [
        f"{label.where} ({label.time:g} s)" for label in known if label not in matched.values()
    ]
    if unmatched:
        span = f"from {heard[0][0]:.1f} to {heard[-1][0]:.1f} s" if heard else "nowhere"
        text = "%d labels match no transcript, and those lie %s; the first is %s"
        _log.warning(text, len(unmatched), span, unmatched[0])
    return cases, unmatched


def _play(
    recording: Recording, resolver: Resolver, labels: Sequence[Label], progress: Progress
) -> Iterator[player.Replayed]:
    events: Iterable[player.Event] = progress(recording.events(), "Replaying", recording.length)
    if "transcript" not in recording.roles:
        _log.info("The recording has no transcripts, so the labels stand in for them")
        events = heapq.merge(events, as_transcripts(labels, recording.start), key=lambda e: e.time)
    return player.replay(events, resolver, with_depth="depth" in recording.roles)


def _case(
    replayed: player.Replayed, start: float, resolver: Resolver | None, *, with_picture: bool
) -> tuple[Case, float | None]:
    """Keep what scoring needs and let the frame go, so that memory does not grow with the bag."""
    moment, answer = replayed.request.moment, replayed.answer
    image = moment.frame.pixels() if moment and answer.image_size else None
    case = Case(
        name=f"{replayed.request.transcript.time - start:.2f} s",
        answer=answer,
        latency=replayed.wait + replayed.work,
        timing=replayed.timing(start),
        other_points=replayed.other_points,
        picture=thumbnail(image) if with_picture and image is not None else None,
    )
    return case, clip_score(resolver, image, answer) if resolver and image is not None else None


def _check_labels(labels: Sequence[tuple[Label, Size | None]]) -> None:
    problems = audit.doubts([(label, size) for label, size in labels if size])
    for label, _ in labels:
        if label.position and max(map(abs, label.position)) > _FARTHEST:
            problems.append(audit.Problem("a position that cannot be in metres", label.where))
    audit.report(problems)


def _labelled(case: Case, label: Label, score: float | None) -> Case:
    answer = case.answer
    predicted = answer.found.box if answer.found else None
    outcome = Outcome(
        truth=label.true_box, predicted=predicted, image_size=answer.image_size, clip_score=score
    )
    return replace(case, outcome=outcome, true_position=label.position, true_held=label.held)
