"""`cape train`."""

import enum
import logging
from pathlib import Path
from typing import Annotated

import typer

from cape_model.build import make_runtime
from cape_model.cli import commands, options
from cape_model.core.errors import CapeError
from cape_model.core.keypoints import LINES, Line


class Lines(str, enum.Enum):
    """Which of the dual detectors."""

    BOTH = "both"
    H2F = "h2f"
    W2F = "w2f"


@commands.app.command("train")
def train(
    recipe: Annotated[
        str, typer.Option(help="default, paper, small, dbnet, dbnet-small, or a YAML file.")
    ],
    data: Annotated[
        Path,
        typer.Option(
            help="A manifest or a YouRefIt folder. For DBNet, also COCO or Visual Genome JSON."
            " For default, a manifest to tune the shipped pair, or a folder of data to remake it."
        ),
    ],
    output: Annotated[Path, typer.Option(help="The run's folder. A run that it holds goes on.")],
    max_steps: Annotated[int | None, typer.Option(min=1, help="Stop after this step.")] = None,
    line: Annotated[Lines, typer.Option(help="Which of the dual detectors.")] = Lines.BOTH,
    seed: Annotated[int | None, typer.Option(min=0, show_default="the recipe's")] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Change a setting of the recipe."),
    ] = None,
    proposals: options.Proposals = None,
    device: options.Device = None,
) -> None:
    """Train a model. Under torchrun, use `torchrun ... -m cape_model train`."""
    from cape_model.lab.pair.run import make_pair
    from cape_model.training.cache import remove_unused
    from cape_model.training.dbnet.recipe import DBNetRecipe
    from cape_model.training.dbnet.run import train_dbnet
    from cape_model.training.engine import make_accelerator
    from cape_model.training.pair.command import train_pair
    from cape_model.training.pair.recipe import PairRecipe
    from cape_model.training.pair.tuning import tune_pair
    from cape_model.training.paper.run import train_dual
    from cape_model.training.recipe import load_recipe

    given = {"schedule.max_steps": max_steps, "schedule.seed": seed}
    named = [f"{name}={value}" for name, value in given.items() if value is not None]
    loaded = load_recipe(recipe, [*(changes or []), *named])
    if isinstance(loaded, PairRecipe):
        if proposals or line != Lines.BOTH:
            raise CapeError("--proposals and --line are not for this recipe")
        make = make_pair if data.is_dir() else tune_pair
        train_pair(make, loaded, data, output, make_runtime(options.configure(None, device=device)))
        remove_unused()
        print(output)
        return
    accelerator = make_accelerator(loaded.schedule, options.configure(None, device=device).device)
    if not accelerator.is_main_process:
        logging.getLogger("cape_model").setLevel(logging.ERROR)

    if isinstance(loaded, DBNetRecipe):
        train_dbnet(loaded, data, output, proposals, accelerator)
    elif proposals:
        raise CapeError("--proposals is for DBNet; the dual detectors find their own boxes")
    else:
        lines = LINES if line == Lines.BOTH else (Line[line.name],)
        # With no heatmap, or the merged one, the paper trains one network.
        lines = lines if loaded.network.heatmap == "own" else lines[:1]
        train_dual(loaded, data, output, lines, accelerator)
    if accelerator.is_main_process:
        remove_unused()
        print(output)
    accelerator.end_training()
