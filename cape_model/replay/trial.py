"""One recording, from its file to its scored answers."""

import heapq
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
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
from cape_model.recording.transcripts import Transcript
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
from cape_model.speech.replayed import spoken_in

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
    look_around: bool = False
    """An answer waits for the camera, as if `referent_look_at` had a subscriber."""


@dataclass(frozen=True)
class _Source:
    """A recording that is open, and whose answers come as they are asked for."""

    answers: Iterable[player.Replayed]
    start: float
    bag: Bag | None
    labels: list[Label]
    resolver: Resolver | None = None


def score_trial(
    trial: Trial,
    settings: Config,
    resolver_for: Callable[[Config], Resolver],
    progress: Progress = lambda events, *_: events,
) -> tuple[list[Case], list[str]]:
    """Return the cases, and the labels that match no transcript."""
    cases, scores, heard = [], [], []
    with ExitStack() as stack:
        if trial.is_recorded:
            source = _recorded(trial)
        else:
            source = stack.enter_context(_replayed(trial, settings, resolver_for, progress))
        export = Export(trial.export, trial.bag.resolve().stem) if trial.export else None
        sinks: list[AnswerBag | Export] = [export] if export else []
        if trial.output:
            sinks.append(stack.enter_context(closing(AnswerBag(trial.output, source.start))))
        for replayed in source.answers:
            for sink in sinks:
                sink.add(replayed)
            case, score = _case(replayed, source, with_picture=trial.with_pictures)
            cases.append(case)
            scores.append(score)
            heard.append(
                (replayed.request.transcript.time - source.start, replayed.answer.sentence)
            )

    labels = fit_to_transcripts(source.labels, source.bag, heard) if source.bag else source.labels
    matched = match_labels(labels, heard)
    _check_labels([(label, cases[index].answer.image_size) for index, label in matched.items()])
    for index, label in matched.items():
        cases[index] = _labelled(cases[index], label, scores[index])
    if export:
        export.finish(cases, matched)
    unmatched = [label for label in labels if label not in matched.values()]
    return cases, _reported(unmatched, heard)


def _recorded(trial: Trial) -> _Source:
    bag, with_frames = Bag(trial.bag), bool(trial.with_pictures or trial.export or trial.output)
    answers = list(recorded_answers(bag, trial.topics, with_frames=with_frames))
    return _Source(answers, bag.start / 1e9, bag, trial.labels)


@contextmanager
def _replayed(
    trial: Trial, settings: Config, resolver_for: Callable[[Config], Resolver], progress: Progress
) -> Iterator[_Source]:
    with_tf = bool(settings.target_frame or settings.space.fixed_frame)
    recording = open_recording(trial.bag, trial.topics, with_tf=with_tf)
    bag, labels = None, trial.labels
    spoken: list[Transcript] = []
    if "transcript" not in recording.roles:
        sound = recording.bag if isinstance(recording, BagRecording) else trial.bag
        spoken = spoken_in(sound, trial.topics, [label.sentence for label in labels], settings)
        if not (spoken or labels):
            remedy = "give their times and text with --labels"
            raise CapeError(f"{trial.bag}: holds no transcripts, and no speech is heard; {remedy}")
    if isinstance(recording, BagRecording):
        # The camera's name says whether its pictures are rectified.
        bag, settings = recording.bag, override(settings, {"image_topic": recording.camera})
        if "transcript" not in recording.roles:
            labels = fit_to_frames(labels, bag, recording.camera)

    resolver = resolver_for(settings)
    as_loaded = resolver.config  # Perhaps for a recording with another camera.
    resolver.config = override(as_loaded, {"image_topic": settings.image_topic})
    try:
        events, with_depth = (
            _events(recording, spoken, labels, progress),
            "depth" in recording.roles,
        )
        answers = player.replay(
            events, resolver, with_depth=with_depth, look_around=trial.look_around
        )
        yield _Source(answers, recording.start, bag, labels, resolver)
    finally:
        resolver.config = as_loaded


def _reported(unmatched: Sequence[Label], heard: Sequence[tuple[float, str]]) -> list[str]:
    """Warn of the labels that match no transcript, and return their places."""
    places = [f"{label.where} ({label.time:g} s)" for label in unmatched]
    if places:
        span = f"from {heard[0][0]:.1f} to {heard[-1][0]:.1f} s" if heard else "nowhere"
        text = "%d labels match no transcript, and those lie %s; the first is %s"
        _log.warning(text, len(places), span, places[0])
    return places


def _events(
    recording: Recording, spoken: Sequence[Transcript], labels: Sequence[Label], progress: Progress
) -> Iterator[player.Event]:
    said: Iterable[player.Event] = [player.Event(one.time, "transcript", one) for one in spoken]
    if not (spoken or "transcript" in recording.roles):
        _log.info("The recording has no transcripts, so the labels stand in for them")
        said = as_transcripts(labels, recording.start)
    events = progress(recording.events(), "Replaying", recording.length)
    yield from heapq.merge(events, said, key=lambda event: event.time)


def _case(
    replayed: player.Replayed, source: _Source, *, with_picture: bool
) -> tuple[Case, float | None]:
    """Keep what scoring needs and let the frame go, so that memory does not grow with the bag."""
    moment, answer = replayed.request.moment, replayed.answer
    start, resolver = source.start, source.resolver
    image = moment.frame.pixels() if moment and answer.image_size else None
    pointing_frame = replayed.request.pointing_frame if with_picture else None
    case = Case(
        name=f"{replayed.request.transcript.time - start:.2f} s",
        answer=answer,
        latency=replayed.wait + replayed.work,
        timing=replayed.timing(start),
        other_points=replayed.other_points,
        picture=thumbnail(image) if with_picture and image is not None else None,
        pointing_picture=thumbnail(pointing_frame.pixels()) if pointing_frame else None,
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
