"""`cape detect` and `cape eval-detect`: DBNet on its own."""

import json
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cape_model.cli import commands, options
from cape_model.core import output_kinds, outputs
from cape_model.core.answer import Candidate
from cape_model.core.errors import CapeError, suggestion
from cape_model.core.geometry import Box
from cape_model.core.images import read_image, write_image
from cape_model.drawing.overlay import draw_boxes

if TYPE_CHECKING:
    from cape_model.models.dbnet.store import Run

_log = logging.getLogger(__name__)

_Checkpoint = Annotated[str, typer.Option(help="A DBNet run's folder or hub id.")]


@commands.app.command("detect")
def detect(
    image: Annotated[Path, typer.Argument(help="A photo.")],
    phrase: Annotated[str, typer.Argument(help="What to find.")],
    checkpoint: _Checkpoint,
    as_json: options.Json = False,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The least probability.", show_default="the phrase's own"),
    ] = None,
    draw: Annotated[Path | None, typer.Option(help="Save the photo with the boxes on it.")] = None,
    proposals: options.Proposals = None,
    device: options.Device = None,
) -> None:
    """List every box that fits a phrase, the likeliest first."""
    from cape_model.evaluation.precision import suppress
    from cape_model.models.dbnet import text
    from cape_model.training.dbnet.proposals import RegionProposer

    options.check_picture_output(draw, image, proposals)
    text.check_phrase(phrase)
    name, pixels, run = text.plain(phrase), read_image(image), _load(checkpoint, device)
    if len(name) > text.LENGTH:
        _log.warning("DBNet reads only the phrase's first %d characters", text.LENGTH)
    if run.names is not None and name not in run.names:
        hint = suggestion(name, run.names)
        _log.warning("'%.60s' is none of the names that this run was trained on%s", name, hint)

    network, proposer = run.network, RegionProposer(run.proposals, run.device)
    boxes = proposer.for_photos([image], proposals)[0] if proposals else proposer.propose(pixels)
    scores = network.probabilities(network.see(pixels, boxes), network.read([phrase]))[:, 0]
    least = run.thresholds().of(phrase) if threshold is None else threshold
    found = [
        Candidate(box=Box(*boxes[index].tolist()), label=name, confidence=float(scores[index]))
        for index in suppress(boxes, scores)
        if scores[index] >= least
    ]
    if as_json:
        print(
            json.dumps([{k: c.to_json()[k] for k in ("box", "label", "confidence")} for c in found])
        )
    else:
        lines = [f"{[round(edge) for edge in c.box]}, confidence {c.confidence:.3f}" for c in found]
        print("\n".join(lines) or f"none: no box reaches {least:.3f}")
    if draw:
        write_image(draw, draw_boxes(pixels, found), "drawing")


@commands.app.command("eval-detect")
def evaluate(
    data: Annotated[Path, typer.Argument(help="COCO or Visual Genome JSON, or a manifest.")],
    checkpoint: _Checkpoint,
    as_json: options.Json = False,
    report: Annotated[Path | None, typer.Option(help="Save an HTML page with the curves.")] = None,
    thresholds: Annotated[
        Path | None, typer.Option(help="Save each phrase's threshold for --precision.")
    ] = None,
    precision: Annotated[float, typer.Option(min=0.01, max=1)] = 0.5,
    proposals: options.Proposals = None,
    device: options.Device = None,
) -> None:
    """Score a DBNet's localisation and detection, on those photos that it has never seen."""
    from cape_model.datasets.phrase_photos import read_photos
    from cape_model.evaluation import phrase_report, phrases
    from cape_model.training.dbnet.proposals import RegionProposer

    outputs.check_file(report, output_kinds.REPORT, data, proposals)
    kind = output_kinds.json_with("a file of thresholds", "precision", "default", "phrases")
    outputs.check_file(thresholds, kind, data, proposals, report)
    listed, run = read_photos(data, "test")[0], _load(checkpoint, device)
    photos = [photo for photo in listed if photo.fingerprint() not in run.photos]
    if not photos:
        raise CapeError(f"{data}: {checkpoint} was trained or validated on every one of its photos")
    if len(photos) < len(listed):
        _log.info("Leaving out %d photos that the run has seen", len(listed) - len(photos))

    paths = [photo.image for photo in photos]
    pairs = zip(
        paths, RegionProposer(run.proposals, run.device).for_photos(paths, proposals), strict=True
    )
    seen = (
        (boxes, run.network.see(read_image(path), boxes))
        for path, boxes in options.progress(pairs, "Scoring", len(paths))
    )
    measurement = phrases.measure(run.network, photos, seen)
    summary = phrase_report.summarise(measurement, len(photos), run.thresholds())
    print(json.dumps(summary) if as_json else phrase_report.format_summary(summary))
    if report:
        phrase_report.write_report(report, f"cape eval-detect {data}", measurement, summary)
    if thresholds:
        measurement.thresholds(precision).write(thresholds)


def _load(checkpoint: str, device: str | None) -> "Run":
    from cape_model.models.dbnet.store import load_run
    from cape_model.runtime.loading import choose_device

    return load_run(checkpoint, choose_device(options.configure(None, device=device).device))
