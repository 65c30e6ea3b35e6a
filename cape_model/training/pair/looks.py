"""What the frozen detectors see in each photo, kept on disk for every later run."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from tqdm import tqdm

from cape_model.build import make_runtime
from cape_model.config import Config, DetectorConfig
from cape_model.core.files import cache_folder
from cape_model.core.images import Pixels
from cape_model.core.scene import Scene
from cape_model.models.detr import Proposals
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer, Opinions
from cape_model.runtime import checkpoint
from cape_model.runtime.hub import cache_first
from cape_model.runtime.parallel import LoadedOnce, count_jobs, in_parallel

_WORTH_A_PROCESS = 40  # Images.


def cached_look(proposer: DetrAndOwlProposer, config: DetectorConfig, image: Pixels) -> Opinions:
    """Look at a photo with no gesture, unless that has been done."""
    if not (path := _path(config, image)).exists():
        _write(proposer.look(Scene(image)), path)
    kept = checkpoint.read_tensors(path)
    proposals = Proposals(kept["detr_boxes"].numpy(), kept["probabilities"].double().numpy())
    regions = proposer.owl.model.regions(kept["owl_boxes"].numpy(), kept["classifiers"].float())
    return Opinions(proposals, regions)


def cached_looks(
    proposer: DetrAndOwlProposer, config: Config, images: Sequence[Pixels]
) -> list[Opinions]:
    """Look at many, with a process on each core where that pays."""
    new = [image for image in images if not _path(config.detector, image).exists()]
    jobs = count_jobs(0, len(new) // _WORTH_A_PROCESS, config)
    load = LoadedOnce(_load) if jobs > 1 else lambda _: proposer
    done = in_parallel(partial(_keep, load), config, new, jobs)
    list(tqdm(done, "Looking", len(new), mininterval=5, disable=not new))
    return [cached_look(proposer, config.detector, image) for image in images]


def _load(config: Config) -> DetrAndOwlProposer:
    runtime = make_runtime(config)
    return cache_first(lambda: DetrAndOwlProposer(config.detector, runtime), "if_missing")


def _keep(load: Callable[[Config], DetrAndOwlProposer], config: Config, image: Pixels) -> None:
    _write(load(config).look(Scene(image)), _path(config.detector, image))


def _path(config: DetectorConfig, image: Pixels) -> Path:
    content = f"{image.shape}{hashlib.sha256(image.tobytes()).hexdigest()}"
    key = f"{config.model}:{config.second_model}:{config.image_size}:{content}"
    return cache_folder() / "looks" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"


def _write(seen: Opinions, path: Path) -> None:
    tensors = {
        "detr_boxes": torch.from_numpy(seen.proposals.boxes_xyxy),
        "probabilities": torch.from_numpy(seen.proposals.probabilities).float(),
        "owl_boxes": torch.from_numpy(seen.regions.boxes_xyxy),
        "classifiers": seen.regions.classifiers.half(),
    }
    checkpoint.write_tensors(path, tensors)
