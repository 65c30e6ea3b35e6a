"""What the frozen detectors see in each photo, kept on disk for every later run."""

import hashlib
from pathlib import Path

import torch

from cape_model.config import DetectorConfig
from cape_model.core.files import cache_folder
from cape_model.core.images import read_image
from cape_model.core.scene import Scene
from cape_model.models.detr import Proposals
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer, Opinions
from cape_model.runtime import checkpoint


def cached_look(proposer: DetrAndOwlProposer, config: DetectorConfig, photo: Path) -> Opinions:
    """Look at a photo with no gesture, unless that has been done."""
    content = hashlib.sha256(photo.read_bytes()).hexdigest()  # A copy of the data finds them too.
    key = f"{config.model}:{config.second_model}:{config.image_size}:{content}"
    path = cache_folder() / "looks" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"
    if not path.exists():
        seen = proposer.look(Scene(read_image(photo)))
        tensors = {
            "detr_boxes": torch.from_numpy(seen.proposals.boxes_xyxy),
            "probabilities": torch.from_numpy(seen.proposals.probabilities).float(),
            "owl_boxes": torch.from_numpy(seen.regions.boxes_xyxy),
            "classifiers": seen.regions.classifiers.half(),
        }
        checkpoint.write_tensors(path, tensors)
    kept = checkpoint.read_tensors(path)
    proposals = Proposals(kept["detr_boxes"].numpy(), kept["probabilities"].double().numpy())
    regions = proposer.owl.model.regions(kept["owl_boxes"].numpy(), kept["classifiers"].float())
    return Opinions(proposals, regions)
