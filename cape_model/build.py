"""From a configuration to the parts of a `Resolver`.

Imports are late, so that the pose and overlay nodes never load PyTorch.
"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cape_model.config import DEFAULT_CLIP, UNSCORED, Config, DetectorConfig, Downloads
from cape_model.core.errors import CapeError
from cape_model.core.keypoints import LINES, Line
from cape_model.core.protocols import Proposer, Scorer

if TYPE_CHECKING:
    from cape_model.runtime.base import Runtime

_log = logging.getLogger(__name__)


def make_runtime(config: Config) -> "Runtime":
    """Choose the device, and how networks run on it."""
    from cape_model.runtime.base import Runtime
    from cape_model.runtime.loading import choose_device

    return Runtime(choose_device(config.device), config.speed)


def load_proposer(config: Config, runtime: "Runtime", downloads: Downloads) -> Proposer[Any]:
    """Load the paper's networks from a checkpoint, or else the pretrained detectors."""
    from cape_model.runtime.loading import cache_first

    if not config.checkpoint:
        return cache_first(lambda: _pretrained(config.detector, runtime), downloads)
    from cape_model.proposers.paper import PaperProposer

    chosen = config.detector.lines
    lines = LINES if chosen == "both" else (Line[chosen.upper()],)
    return cache_first(lambda: PaperProposer(config.checkpoint, lines, runtime), downloads)


def _pretrained(config: DetectorConfig, runtime: "Runtime") -> Proposer[Any]:
    from transformers import AutoConfig

    from cape_model.models import owl
    from cape_model.proposers import grounding_dino
    from cape_model.proposers.detr import DetrProposer
    from cape_model.proposers.detr_and_owl import DetrAndOwlProposer
    from cape_model.proposers.owl import OwlProposer
    from cape_model.runtime.loading import loading

    with loading("detector", config.model):
        kind = AutoConfig.from_pretrained(config.model).model_type
    if kind == "detr":
        return (DetrAndOwlProposer if config.second_model else DetrProposer)(config, runtime)
    if kind in owl.MODEL_TYPES:
        return OwlProposer(config.model, runtime)
    if kind in grounding_dino.MODEL_TYPES:
        return grounding_dino.GroundingDinoProposer(config.model, runtime.device)
    raise CapeError(f"'{config.model}' is a {kind}, and no DETR, OWL or Grounding DINO")


def load_scorer(config: Config, runtime: "Runtime", downloads: Downloads) -> Scorer | None:
    """Load the scorer if the ensemble needs one. Only the default may fail, and gives None."""
    from cape_model.runtime.loading import cache_first

    named = config.scorer.model != DEFAULT_CLIP
    if config.strategy in UNSCORED and not named:
        return None
    try:
        return cache_first(lambda: scorer_named(config.scorer.model, runtime), downloads)
    except CapeError as error:
        if named:
            raise
        _log.warning("The ensemble is Confidence-Only, not %s: %s", config.strategy, error)
        return None


def scorer_named(name: str, runtime: "Runtime") -> Scorer:
    """Load a DBNet run or an open_clip model."""
    if name != DEFAULT_CLIP and _is_a_run(name):
        from cape_model.models.dbnet.scorer import DBNetScorer

        return DBNetScorer(name, runtime.device)
    from cape_model.models.clip import ClipScorer

    return ClipScorer(name, runtime)


def _is_a_run(name: str) -> bool:
    from huggingface_hub import hf_hub_download

    from cape_model.runtime import checkpoint

    folder = Path(name).expanduser()
    if folder.is_dir():
        return (folder / checkpoint.DESCRIPTION).exists()
    try:
        hf_hub_download(name, checkpoint.DESCRIPTION)
    except Exception:  # Whatever keeps the file from us will be reported by open_clip.
        return False
    return True
