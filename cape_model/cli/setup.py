"""`cape download` and `cape doctor`."""

import importlib
import importlib.metadata
import os
import re
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from packaging.version import Version

from cape_model.cli import commands, options
from cape_model.config import Config, named_topics
from cape_model.core.errors import CapeError, first_line
from cape_model.gesture.mediapipe_models import Models, runtime_name
from cape_model.replay.checkup import depth_scenes
from cape_model.resolver import Resolver
from cape_model.space.masks import load_segmenter
from cape_model.speech import extra
from cape_model.speech.microphone import find_microphone
from cape_model.speech.whisper import Recogniser

_OPENCVS = (
    "opencv-python",
    "opencv-python-headless",
    "opencv-contrib-python",
    "opencv-contrib-python-headless",
)
_STRAY_FRAMES = 0.2  # The share of a bag's frames that may lack depth or TF, as its first do.


class _Advice(Exception):
    """Something is absent that not every user needs."""


@commands.app.command("download")
def download(
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    ensemble: options.Ensemble = None,
) -> None:
    """Fetch or update the weights of a configuration, so that it starts with no network."""
    settings = options.configure(config, checkpoint=checkpoint, ensemble=ensemble, device="cpu")
    resolver = Resolver(settings, downloads="always")
    Models().close()
    try:
        load_segmenter(settings, "always")
    except CapeError as error:
        print(f"There will be no masks: {error}")
    if _listens(settings) or extra.is_installed():
        Recogniser(settings.speech, "always")
    print("The weights are in place" + (", except the scorer's." if resolver.lacks_scorer else "."))


@commands.app.command("doctor")
def doctor(
    bag: Annotated[
        Path | None,
        typer.Argument(help="A few seconds of the camera and TF, in which somebody points."),
    ] = None,
    target_frame: options.TargetFrame = None,
    config: options.ConfigFile = None,
    checkpoint: options.Checkpoint = None,
    device: options.Device = None,
) -> None:
    """Check this installation and a bag's depth, with no download. Exits with 1 on a fault."""
    settings = options.configure(
        config, checkpoint=checkpoint, device=device, target_frame=target_frame
    )
    checks: dict[str, Callable[[], str]] = {
        "Libraries": _libraries,
        "GPU": lambda: _gpu(settings),
        "Pose model": _pose,
        "Detector": lambda: _detector(settings),
        "Speech": lambda: _speech(settings),
        "ROS 2": _ros,
    }
    if bag:
        checks["Positions"] = lambda: _positions(bag, settings)
    failed = False
    for name, check in checks.items():
        try:
            print(f"ok    {name}: {check()}")
        except _Advice as advice:
            print(f"note  {name}: {advice}")
        except Exception as error:  # A broken installation can raise anything.
            failed = True
            print(f"FAIL  {name}: {first_line(error)}")
    raise typer.Exit(int(failed))


def _libraries() -> str:
    # Backwards, so that the environment's own copy counts and not the system's that it hides.
    found = reversed(list(importlib.metadata.distributions()))
    installed = {(d.name or "").lower().replace("_", "-"): d.version for d in found}
    if Version(installed["torch"]).release < (2, 6):
        raise CapeError(f"torch is {installed['torch']}, and 2.6 or later is needed")
    if len(opencvs := [name for name in _OPENCVS if name in installed]) > 1:
        raise _Advice(f"{' and '.join(opencvs)} overwrite each other; keep opencv-contrib-python")
    versions = (f"{name} {installed.get(name)}" for name in ("torch", "transformers", "numpy"))
    return f"{sys.executable}, {', '.join(versions)}"


def _gpu(config: Config) -> str:
    import torch

    from cape_model.runtime.gpu import gpu_trouble

    if config.device == "cpu":
        return "not used, since device is cpu"
    index = int(config.device.partition(":")[2] or 0)
    if trouble := gpu_trouble(index if index < torch.cuda.device_count() else 0):
        raise (CapeError if trouble.has_driver else _Advice)(trouble.text)
    if not torch.cuda.is_available():
        return "none, so the models run on the CPU"
    return torch.cuda.get_device_name(index)


def _pose() -> str:
    with closing(Models(may_download=False)) as models:
        models.pose(np.zeros((64, 64, 3), np.uint8))
    return f"runs in {runtime_name()}"


def _detector(config: Config) -> str:
    try:
        resolver = Resolver(config, downloads="never")
    except CapeError as error:
        if str(error).startswith("device"):
            raise
        raise CapeError(f"{error} (`cape download` fetches the weights)") from error
    resolver.warm_up()
    found = f"{config.checkpoint or config.detector.model} runs on {resolver.device}"
    if resolver.lacks_scorer:
        raise _Advice(f"{found}, without the scorer (`cape download` fetches it)")
    return found


def _listens(config: Config) -> bool:
    return bool(config.microphone) or config.audio_topic not in ("", "none")


def _speech(config: Config) -> str:
    try:
        Recogniser(config.speech, "never")
    except CapeError as error:
        raise (CapeError if _listens(config) else _Advice)(str(error)) from error
    found = f"{config.speech.model} loads"
    if config.microphone:
        return f"{found}, and the microphone is {find_microphone(config.microphone)['name']}"
    return found


def _positions(bag: Path, config: Config) -> str:
    frames, with_person, causes = 0, 0, Counter[str]()
    examples: dict[str, str] = {}
    for outcome in depth_scenes(bag, named_topics(config), config):
        frames += 1
        if isinstance(outcome, CapeError):
            kind = re.sub(r"[\d.]+", "", str(outcome))
            causes[kind] += 1
            examples.setdefault(kind, str(outcome))
        else:
            with_person += outcome.gesture is not None
    if not frames:
        raise CapeError(f"{bag}: no camera frame can be read")
    if causes:
        cause = examples[causes.most_common(1)[0][0]]
        kind_of_news = _Advice if causes.total() <= _STRAY_FRAMES * frames else CapeError
        raise kind_of_news(f"none in {causes.total()} of {frames} frames: {cause}")
    found = f"the depth agrees with the picture in all {frames} frames"
    if not with_person:
        raise _Advice(f"{found}, but nobody points, so its scale is unchecked")
    return found


def _ros() -> str:
    remedies = {
        "rclpy": "source ROS 2, and make the virtual environment with --system-site-packages",
        "cape_ros.msg": "run colcon build, and source the workspace",
    }
    for module, remedy in remedies.items():
        try:
            importlib.import_module(module)
        except ImportError as error:
            raise _Advice(f"no {module}, which only the nodes need: {remedy}") from error
    return f"{os.environ.get('ROS_DISTRO', 'from wheels')}, with our messages built"
