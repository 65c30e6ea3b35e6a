"""`cape bench latency`."""

import json
import os
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from cape_model.cli import commands, options
from cape_model.config import UNSCORED, Config, override
from cape_model.core.errors import CapeError


@commands.bench.command("latency")
def bench(
    as_json: options.Json = False,
    repeats: Annotated[int, typer.Option(min=1, help="Sentences for each figure.")] = 5,
    random_weights: Annotated[
        bool, typer.Option("--random-weights", help="For the pretrained path too: no download.")
    ] = False,
    recipe: Annotated[
        str, typer.Option(help="The shape of the pair, where no --checkpoint gives one.")
    ] = "paper",
    pair: Annotated[bool, typer.Option(help="Measure the paper's pair with CLIP.")] = True,
    nodes: Annotated[bool, typer.Option(help="Measure through the real nodes.")] = True,
    video: Annotated[
        Path | None, typer.Option(help="Of people who point: count the head starts that last.")
    ] = None,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    device: options.Device = None,
) -> None:
    """Time each stage and the nodes, beside plain fp32 PyTorch that starts at the transcript."""
    from cape_model.lab.speed import latency

    given = options.configure(config, checkpoint=checkpoint, device=device)
    defaults = {name: getattr(Config(), name) for name in Config.model_fields if "topic" in name}
    with tempfile.TemporaryDirectory() as scratch:
        given = override(given, defaults | {"objects": str(Path(scratch, "objects"))})
        if random_weights or pair:  # Exports of random weights must not outlast the run.
            os.environ["CAPE_CACHE"] = scratch
        folder = Path(scratch)
        paths = _paths(given, folder, recipe if pair else None, random_weights)
        result = latency.run(paths, repeats, folder, nodes=nodes, video=video)
    weights = {"pretrained": not random_weights, "paper": bool(given.checkpoint)}
    result["weights"] = {name: "real" if weights[name] else "random" for name in paths}
    print(json.dumps(result) if as_json else latency.format_result(result))


def _paths(given: Config, folder: Path, recipe: str | None, at_random: bool) -> dict[str, Config]:
    from cape_model.lab.speed import random_weights
    from cape_model.training.paper.run import DualRecipe
    from cape_model.training.recipe import load_recipe

    pretrained: dict[str, Any] = {"checkpoint": ""}
    if at_random:
        given = override(given, {"parser_model": random_weights.parser(folder / "parser")})
        pretrained |= random_weights.pretrained_detector(folder)
        if given.strategy not in UNSCORED:
            pretrained["scorer.model"] = random_weights.siglip(folder / "siglip")
    paths = {"pretrained": override(given, pretrained)}
    if recipe:
        if not isinstance(loaded := load_recipe(recipe), DualRecipe):
            raise CapeError(f"recipe {recipe}: is not for the dual detectors")
        run = given.checkpoint or random_weights.paper_pair(folder / "pair", loaded.network)
        scorer = {"scorer.model": random_weights.clip(folder / "clip")}
        paths["paper"] = override(given, {"checkpoint": run, "ensemble": "cape", **scorer})
    return paths
