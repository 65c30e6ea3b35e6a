"""`cape bench pose-runtimes`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from cape_model.cli import commands, options
from cape_model.core.errors import CapeError
from cape_model.core.images import read_image
from cape_model.gesture.mediapipe_models import Models
from cape_model.lab.pose_runtimes import Comparison, Gaps
from cape_model.pose_networks.in_mediapipe import usable_version


@commands.bench.command("pose-runtimes")
def bench(photos: Annotated[list[Path], typer.Argument(help="Photos of people.")]) -> None:
    """Measure how far the keypoints from OpenVINO lie from those of the mediapipe package."""
    if not usable_version():
        raise CapeError("this needs the mediapipe package, and so Python 3.12 or earlier")
    with closing(Models()) as mediapipe, closing(Models(in_openvino=True)) as openvino:
        comparison = Comparison(mediapipe, openvino)
        for photo in options.progress(photos, "Comparing"):
            comparison.add(read_image(photo))
    _report("Bodies", comparison.bodies)
    _report("Hands", comparison.hands)


def _report(name: str, gaps: Gaps) -> None:
    print(f"{name}: {len(gaps.pixels)} in {gaps.images} images; counts differ in {gaps.disputed}")
    if not gaps.pixels:
        return
    for unit, values in (("pixels", gaps.pixels), ("mm", gaps.millimetres)):
        median, most = np.median(values), max(values)
        print(f"  The worst landmark's gap in {unit}: median {median:.3f}, at most {most:.3f}")
    mediapipe, openvino = (1000 * seconds / gaps.images for seconds in gaps.cpu_seconds)
    print(f"  CPU for an image: {mediapipe:.0f} ms in MediaPipe, {openvino:.0f} ms in OpenVINO")
