"""`cape resolve`: one answer."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from PIL import Image

from cape_model.cli import commands, options
from cape_model.core.answer import Answer
from cape_model.core.errors import CapeError
from cape_model.core.images import read_image
from cape_model.core.limits import transcript_refusal
from cape_model.drawing.overlay import draw_answer
from cape_model.gesture.estimator import GestureEstimator
from cape_model.resolver import Resolver


@commands.app.command("resolve")
def resolve(
    image: Annotated[Path, typer.Argument(help="A photo.")],
    sentence: Annotated[str, typer.Argument(help="What the person says.")],
    as_json: options.Json = False,
    draw: Annotated[Path | None, typer.Option(help="Save the photo with the answer on it.")] = None,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    ensemble: options.Ensemble = None,
    device: options.Device = None,
) -> None:
    """Find the object that the person in a photo means."""
    settings = options.configure(config, checkpoint=checkpoint, ensemble=ensemble, device=device)
    options.check_picture_output(draw, image)
    if refusal := transcript_refusal(sentence):
        raise CapeError(f"the sentence: {refusal}")
    pixels = read_image(image)

    resolver = Resolver(settings)
    with closing(GestureEstimator(settings)) as estimator:
        answer = resolver.resolve(pixels, sentence, estimator.estimate(pixels))
    print(json.dumps(answer.to_json()) if as_json else describe(answer))
    if draw:
        Image.fromarray(draw_answer(pixels, answer)).save(draw)


def describe(answer: Answer) -> str:
    """Put an answer in a line or two."""
    text = answer.status.name.lower()
    if referent := answer.referent:
        box = [round(edge) for edge in referent.box]
        text += f": {referent.label} at {box}, confidence {referent.confidence:.2f}"
    return f"{text}\n  {answer.detail}" if answer.detail else text
