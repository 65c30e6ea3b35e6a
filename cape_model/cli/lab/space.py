"""`cape bench objects`, `cape bench depth` and `cape bench tracks`."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from cape_model.cli import commands, options
from cape_model.config import named_topics
from cape_model.core import output_kinds, outputs
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Box
from cape_model.core.images import write_image
from cape_model.core.scene import Scene
from cape_model.core.text_files import write_json_lines
from cape_model.core.utterance import Mention

Folder = Annotated[Path, typer.Argument(help="RGB-D scenes, with objects.jsonl and camera.json.")]


@commands.bench.command("objects")
def objects(
    folder: Folder,
    predictions: Annotated[
        Path | None,
        typer.Option(help="Write each position here as JSON Lines, and the masks beside it."),
    ] = None,
    masks: Annotated[bool, typer.Option(help="Run the mask model too.")] = True,
    as_json: options.Json = False,
    config: options.ConfigFile = None,
    device: options.Device = None,
) -> None:
    """Score masks and 3D positions, given each object's true box."""
    from cape_model.lab.space.objects import measure_scenes, summarise
    from cape_model.lab.space.tabletop import read_objects, read_scenes
    from cape_model.space.masks import load_segmenter

    settings = options.configure(config, device=device)
    outputs.check_file(
        predictions, output_kinds.POSITIONS, folder / "objects.jsonl", folder / "camera.json"
    )
    labelled, rows, scores = read_objects(folder), [], []
    measured = measure_scenes(
        read_scenes(folder, labelled), load_segmenter(settings) if masks else None
    )
    for number, one in enumerate(options.progress(measured, "Measuring", len(labelled))):
        path = None
        if predictions and one.mask is not None:
            path = predictions.absolute().with_name(f"{predictions.stem}_masks") / f"{number}.png"
            path.parent.mkdir(exist_ok=True)
            outputs.check_file(path, output_kinds.MASK)
            write_image(path, one.mask * np.uint8(255), "mask")
        position = one.position.round(4).tolist() if np.isfinite(one.position).all() else None
        row = {"image": one.truth.image, "id": one.truth.id, "position": position}
        rows.append(row | {"mask": path and str(path)})
        scores.append(one.scores)
    if predictions:
        write_json_lines(predictions, rows)
    summary = summarise(scores)
    if as_json:
        print(json.dumps(summary))
    else:
        print(f"{summary.pop('objects')} objects; errors are in metres\n{_table(summary)}")


@commands.bench.command("depth")
def depth(
    source: Annotated[Path, typer.Argument(help="A bag with sound depth, or RGB-D scenes.")],
    every: Annotated[int, typer.Option(min=1, help="Take one frame in this many.")] = 1,
    as_json: options.Json = False,
    config: options.ConfigFile = None,
    target_frame: options.TargetFrame = None,
) -> None:
    """Count the depth checks' false refusals, and the staged faults that they catch."""
    from cape_model import build
    from cape_model.lab.space.depth_checks import count_refusals
    from cape_model.lab.space.tabletop import read_objects, read_scenes
    from cape_model.replay.checkup import depth_scenes

    settings = options.configure(config, target_frame=target_frame)
    scenes: Iterable[Scene | CapeError]
    if (source / "objects.jsonl").exists():
        labelled = read_scenes(source, read_objects(source))
        scenes = (Scene(scene.image, depth=scene.view) for scene in labelled)
    else:
        scenes = depth_scenes(source, named_topics(settings), settings)
    proposer = build.load_proposer(settings, build.make_runtime(settings), "if_missing")
    chosen = options.progress(itertools.islice(scenes, 0, None, every), "Staging")
    summary = count_refusals(chosen, lambda at: proposer.propose(proposer.look(at), Mention()))
    print(json.dumps(summary) if as_json else _table(summary))


@commands.bench.command("tracks")
def tracks(folder: Folder, as_json: options.Json = False) -> None:
    """Score the tracker on films staged from each scene: pans, a hand, moves and twins."""
    from cape_model.lab.space.staging import SCRIPTS, film
    from cape_model.lab.space.tabletop import read_objects, read_scenes
    from cape_model.lab.space.tracks import TrackScore

    scenes = list(read_scenes(folder, read_objects(folder)))
    scores: dict[str, TrackScore] = defaultdict(TrackScore)
    for seed, scene in enumerate(options.progress(scenes, "Tracking", len(scenes))):
        by_size = sorted(scene.objects, key=lambda each: Box(*each.box).area)
        mask = scene.labels == by_size[len(by_size) // 4].id  # Small, so that twins fit beside it.
        for name, script in SCRIPTS.items():
            scores[name].add(film(scene.image, mask, script, seed))
    summary = {name: score.to_json() for name, score in scores.items()}
    print(json.dumps(summary) if as_json else _table(summary))


def _table(groups: dict[str, dict[str, Any]]) -> str:
    return "\n".join(
        f"{name.replace('_', ' ')}\n"
        + "\n".join(f"  {key.replace('_', ' '):<32}{value}" for key, value in figures.items())
        for name, figures in groups.items()
    )
