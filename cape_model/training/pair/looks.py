"""What the frozen detectors see in each photo, kept on disk for later runs."""

import hashlib
from pathlib import Path

import torch

from cape_model.config import DetectorConfig
from cape_model.core.files import cache_folder
from cape_model.core.images import Pixels
from cape_model.core.scene import Scene
from cape_model.models.detr import Proposals
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer, Opinions
from cape_model.runtime import checkpoint
from cape_model.runtime.base import Runtime
from cape_model.runtime.hub import cache_first
from cape_model.training.cache import mark_as_used


def load_detectors(config: DetectorConfig, runtime: Runtime) -> DetrAndOwlProposer:
    """Load both, and download them if need be."""
    return cache_first(lambda: DetrAndOwlProposer(config, runtime), "if_missing")


def cached_look(proposer: DetrAndOwlProposer, config: DetectorConfig, image: Pixels) -> Opinions:
    """Look at a photo with no gesture, unless that has been done."""
    mark_as_used(path := look_path(config, image))
    if not path.exists():
        _write(proposer.look(Scene(image)), path)
    kept = checkpoint.read_tensors(path)
    proposals = Proposals(kept["detr_boxes"].numpy(), kept["probabilities"].double().numpy())
    regions = proposer.owl.model.regions(kept["owl_boxes"].numpy(), kept["classifiers"].float())
    return Opinions(proposals, regions)


def look_path(config: DetectorConfig, image: Pixels) -> Path:
    """Return where a photo's look is kept."""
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
