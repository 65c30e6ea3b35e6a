"""`cape bench gesture`, `cape bench hands`, `cape fit gesture` and `cape fit ray`."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from safetensors.numpy import save

from cape_model.cli import commands, options
from cape_model.config import Config
from cape_model.core import output_kinds, outputs
from cape_model.core.files import write_atomically
from cape_model.datasets.gestures import read_gestures
from cape_model.datasets.manifest import read_manifest
from cape_model.gesture.classifier import Classifier, shipped
from cape_model.gesture.landmarks import Landmarker
from cape_model.lab.gesture import moments
from cape_model.lab.gesture.movements import read_movements
from cape_model.lab.gesture.people import Shot, folds_of, read_shots, read_video_points
from cape_model.lab.gesture.remembered import RememberedModels
from cape_model.lab.gesture.who_points import Tally, score_shots
from cape_model.moments.keyframes import Keyframer

_Data = Annotated[
    Path, typer.Argument(help="The folder of test data; see docs/how-it-works/weights.md.")
]
_HeldOut = Annotated[
    bool, typer.Option(help="Score each room with a fit that left it out, not the shipped one.")
]
_Seed = Annotated[int, typer.Option(min=0)]

_MOVEMENTS, _ARMS = "motion_capture/movements.csv", "yourefit/references.jsonl"
_AIMS = (
    "YouRefIt's training arms (Chen et al., ICCV 2021; keypoints by Li et al., ICLR 2023) and the"
    " movements of TorSalve/modelling-human-pointing"
)
_PEOPLE = (
    "people of COCO 2017 (annotations CC BY 4.0), taken as not pointing, and their boxes;"
    " emrecandir9/custom-gesture-dataset; the model-labelled photos and videos that"
    " docs/how-it-works/weights.md credits; the drawn scene"
)
_ROWS = {
    "pointing_seen": "Points seen in pointing/named.jsonl",
    "pointing_first": "There, the right arm is the likeliest one",
    "pointing_kept": "There, it is among the rivals that are weighed",
    "pointing_taken": "pointing/not_pointing.jsonl, taken for pointing",
    "at_rest_taken": "People at rest, taken for pointers",
    "gestures_seen": "Points seen in gestures",
    "gestures_taken": "Other signals in gestures, taken for points",
    "coco_taken": "COCO photos with people, taken for pointing",
    "moment_early": "Right moment, text 0.3 s before the arm drops",
    "moment_1_s_late": "Right moment, text 1 s late",
    "moment_2_s_late": "Right moment, text 2 s late",
    "candidate_2_s_late": "Among the candidates, text 2 s late",
    "resting_frames": "Frames before a video's first point, with a point",
    "images_sent": "The videos' frames whose image is sent on",
    "floor_bag": "Points found in floor_bag",
}
_HAND_ROWS = {
    "hand_found": "Hand and forearm: among the plausible points",
    "hand_sure": "Hand and forearm: taken for the point",
    "hand_and_thing_found": "Hand and referent: among the plausible points",
    "hand_and_thing_sure": "Hand and referent: taken for the point",
    "upper_body_found": "Upper body: among the plausible points",
    "upper_body_sure": "Upper body: taken for the point",
    "showing_found": "COCO, a thing held out: a showing grips it",
}


@commands.bench.command("gesture")
def bench(
    data: _Data, held_out: _HeldOut = True, seed: _Seed = 0, as_json: options.Json = False
) -> None:
    """Measure who is taken for a pointer, and which moment a sentence gets."""
    shots = read_shots(data)
    with _models() as models:
        classifier_for = _classifiers(data, shots, models, seed if held_out else None)
        tallies = score_shots(
            options.progress(shots, "Scoring"), Landmarker(models), classifier_for
        )
        for video, points in read_video_points(data).items():
            keyframer = Keyframer(Config, classifier_for(video.stem), models)
            moments.score_video(video, points, keyframer, tallies)
        keyframer = Keyframer(Config, classifier_for("felix"), models)
        tallies["floor_bag"] = moments.score_bag(data / "floor_bag/bag", keyframer)
    _print(tallies, _ROWS, "median confidence {:.2f}", held_out=held_out, as_json=as_json)


@commands.bench.command("hands")
def bench_hands(
    data: _Data,
    output: Annotated[
        Path | None, typer.Option(help="A new folder for these sets, as manifests for `cape eval`.")
    ] = None,
    held_out: _HeldOut = True,
    seed: _Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Measure the points found in photos cut down to a hand or an upper body, and the showings."""
    from cape_model.lab.gesture import hands
    from cape_model.lab.gesture.close_ups import close_ups

    outputs.check_new_folder(output, in_parts=False)
    shots, cut = read_shots(data), list(close_ups(read_manifest(data / "pointing/named.jsonl")))
    with _models() as models:
        classifier_for = _classifiers(data, shots, models, seed if held_out else None)
        landmarker = Landmarker(models)
        things = list(hands.held_out_things(options.progress(shots, "Choosing"), landmarker))
        tallies = hands.score_hands(cut, things, landmarker, classifier_for)
    if output:
        with outputs.new_folder(output) as folder:
            hands.write_sets(folder, cut, things)
    _print(
        tallies, _HAND_ROWS, "a median of {:.1f} degrees off", held_out=held_out, as_json=as_json
    )


def _print(
    tallies: dict[str, Tally], rows: dict[str, str], median: str, *, held_out: bool, as_json: bool
) -> None:
    shown = {name: tallies[name] for name in rows if name in tallies}
    if as_json:
        print(json.dumps({"held_out": held_out, **{k: asdict(v) for k, v in shown.items()}}))
        return
    print(
        "Each room by a fit that left it out" if held_out else "By the shipped fit, which saw all"
    )
    for name, tally in shown.items():
        share = f"{tally.count:>4} of {tally.of:<4}{tally.count / tally.of:7.1%}"
        note = median.format(np.median(tally.values)) if tally.values else ""
        print(f"{rows[name]:<50}{share}  {note}".rstrip())


@commands.fit.command("gesture")
def fit_gesture(
    data: _Data,
    output: Annotated[Path, typer.Option(help="As cape_model/gesture/classifier.safetensors.")],
    seed: _Seed = 0,
) -> None:
    """Fit what an arm and a hand look like that point, or hold a thing out."""
    outputs.check_file(output, output_kinds.fitted_by("cape fit gesture"))
    with _models() as models:
        classifier = _fits(data, read_shots(data), models, seed)[None]
    about = {"fitted_on": f"{_AIMS}; {_PEOPLE}", "command": f"cape fit gesture DATA --seed {seed}"}
    write_atomically(output, save(classifier.weights, about))
    print(output)


@commands.fit.command("ray")
def fit_ray(
    data: _Data, output: Annotated[Path, typer.Option(help="As cape_model/gesture/aiming.json.")]
) -> None:
    """Fit where an arm aims in 3D, and measure how far that misses."""
    from cape_model.lab.gesture import fit_ray

    outputs.check_file(
        output, output_kinds.fitted_by("cape fit ray"), data / _MOVEMENTS, data / _ARMS
    )
    photos = (read_gestures(data / _ARMS, split) for split in ("train", "test"))
    fitted = fit_ray.fit_ray(read_movements(data / _MOVEMENTS), *photos)
    text = json.dumps({"fitted_on": _AIMS, "command": "cape fit ray DATA", **fitted}, indent=1)
    write_atomically(output, f"{text}\n".encode())
    print(text)


@contextmanager
def _models() -> Iterator[RememberedModels]:
    models = RememberedModels()
    try:
        yield models
    finally:
        models.stop()


def _classifiers(
    data: Path, shots: list[Shot], models: RememberedModels, seed: int | None
) -> Callable[[str], Classifier]:
    """Return what gives a room the fit that left it out or, with no seed, the shipped one."""
    if seed is None:
        return lambda _: shipped()
    fits, folds = _fits(data, shots, models, seed), folds_of(shots)
    return lambda room: fits[folds[room]]


def _fits(
    data: Path, shots: list[Shot], models: RememberedModels, seed: int
) -> dict[int | None, Classifier]:
    from cape_model.lab.gesture.learning import fit_classifiers, make_grafts
    from cape_model.lab.gesture.real_arms import drawn_shots, real_arms

    movements, rows = read_movements(data / _MOVEMENTS), read_gestures(data / _ARMS, "train")
    seen = options.progress([*shots, *drawn_shots()], "Finding arms")
    arms = list(real_arms(seen, Landmarker(models)))
    grafts = make_grafts(arms, movements, np.array([(r.eye, r.elbow, r.wrist) for r in rows]), seed)
    return fit_classifiers(arms, grafts, folds_of(shots), seed)
