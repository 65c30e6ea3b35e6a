"""`cape resolve`: one answer."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from cape_model.cli import commands, options
from cape_model.config import Config
from cape_model.core import output_kinds
from cape_model.core.answer import Answer
from cape_model.core.depth import DepthView
from cape_model.core.errors import CapeError
from cape_model.core.images import Pixels, read_image, size_of, write_image
from cape_model.core.limits import transcript_refusal
from cape_model.core.scene import Scene
from cape_model.core.turns import SIDES, Turn
from cape_model.drawing.overlay import draw_answer
from cape_model.gesture.estimator import GestureEstimator
from cape_model.ranking.explain import describe, explain, explanation
from cape_model.recording.depth_files import read_depth_view
from cape_model.resolver import Resolver
from cape_model.space.masks import load_segmenter
from cape_model.space.refining import Shape, refine
from cape_model.space.turning import turn_answer, turn_shape, turn_view
from cape_model.speech.recorded import sentence_in


@commands.app.command("resolve")
def resolve(
    image: Annotated[Path, typer.Argument(help="A photo.")],
    sentence: Annotated[str | None, typer.Argument(help="What the person says.")] = None,
    audio: Annotated[
        Path | None, typer.Option(help="A sound file of the sentence, in its place.")
    ] = None,
    as_json: options.Json = False,
    why: Annotated[
        bool, typer.Option("--explain", help="Show what each cue contributed for the best few.")
    ] = False,
    draw: Annotated[Path | None, typer.Option(help="Save the photo with the answer on it.")] = None,
    depth: Annotated[
        Path | None,
        typer.Option(help="Depth aligned to the photo: 16-bit millimetres, or float metres."),
    ] = None,
    camera: Annotated[
        Path | None,
        typer.Option(help="fx, fy, cx and cy; a CameraInfo; or a calibration by ROS or OpenCV."),
    ] = None,
    rectified: Annotated[
        bool, typer.Option("--rectified", help="The photo is rectified: use the camera's P.")
    ] = False,
    mask: Annotated[
        Path | None, typer.Option(help="Save the referent's mask, and measure on it.")
    ] = None,
    objects: options.Objects = None,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    ensemble: options.Ensemble = None,
    device: options.Device = None,
) -> None:
    """Find the object that the person in a photo means."""
    settings = options.configure(
        config, checkpoint=checkpoint, ensemble=ensemble, device=device, objects=objects
    )
    inputs = image, audio, depth, camera, config
    options.check_picture_output(draw, *inputs)
    options.check_picture_output(mask, *inputs, draw, kind=output_kinds.MASK)
    if (sentence is None) == (audio is None):
        raise CapeError("give either a sentence or --audio")
    if refusal := transcript_refusal(sentence or ""):
        raise CapeError(f"the sentence: {refusal}")
    if (depth is None) != (camera is None):
        raise CapeError("a position needs both --depth and --camera")
    pixels, view, space = read_image(image), None, settings.space
    if depth and camera:
        rectified |= space.image == "rectified"
        view = read_depth_view(
            depth, camera, size_of(pixels), rectified=rectified, unit=space.depth_unit
        )
    sentence = sentence_in(audio, settings) if audio else sentence or ""
    answer, shape = _answer(settings, pixels, view, sentence, outline=bool(mask or space.outline))

    if as_json:
        print(json.dumps(answer.to_json() | ({"explanation": explanation(answer)} if why else {})))
    else:
        if audio:
            print(f"Heard: {sentence}" if sentence else "Heard no speech")
        print(describe(answer), *[explain(answer)] * why, sep="\n\n")
    if draw:
        write_image(draw, draw_answer(pixels, answer), "drawing")
    if mask:  # Empty with no referent, so that an earlier run's mask cannot pass for this one's.
        found = shape.mask if shape else np.zeros(pixels.shape[:2], dtype=bool)
        write_image(mask, found * np.uint8(255), "mask")


def _answer(
    settings: Config, pixels: Pixels, view: DepthView | None, sentence: str, *, outline: bool
) -> tuple[Answer, Shape | None]:
    """Answer in the upright picture, and turn the answer back to the photo."""
    side = settings.space.image_up
    quarters = 0 if side == "auto" else SIDES.index(side)
    upright = Turn(quarters, size_of(pixels)).image(pixels)
    view = view and turn_view(view, quarters)

    resolver = Resolver(settings)
    with closing(GestureEstimator(settings)) as estimator:
        arms = estimator.plausible(upright)
    answer, shape = resolver.resolve(upright, sentence, arms, depth=view), None
    if answer.referent and (outline or settings.space.always_mask):
        scenes = [Scene(upright, answer.gesture, view)] * len(answer.referents)
        answer, shape = refine(answer, scenes, load_segmenter(settings), outline=outline)
    return turn_answer(answer, -quarters), turn_shape(shape, -quarters)
