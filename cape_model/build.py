"""From a configuration to the parts of a `Resolver`.

Imports are late, so that the pose and overlay nodes never load PyTorch.
"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cape_model.config import (
    DEFAULT_CLIP,
    DEFAULT_SCORER,
    UNSCORED,
    Config,
    DetectorConfig,
    Downloads,
)
from cape_model.core.errors import CapeError
from cape_model.core.protocols import Proposer, Ranker, Scorer

if TYPE_CHECKING:
    from cape_model.models.pair.store import FittedPair
    from cape_model.runtime.base import Runtime
    from cape_model.teaching.things import TaughtThings

_log = logging.getLogger(__name__)


def make_runtime(config: Config) -> "Runtime":
    """Choose the device, and how networks run on it."""
    from cape_model.runtime.base import Runtime
    from cape_model.runtime.loading import choose_device

    return Runtime(choose_device(config.device), config.speed)


def load_networks(config: Config, downloads: Downloads) -> "FittedPair | None":
    """Load the shipped pair, or a checkpoint of its kind. None for one of the paper's networks."""
    from cape_model.models.pair.store import KIND, SHIPPED, load_pair
    from cape_model.runtime import checkpoint
    from cape_model.runtime.hub import cache_first

    def load() -> "FittedPair | None":
        folder = checkpoint.locate(config.checkpoint)
        try:
            checkpoint.read_description(folder, KIND)
        except checkpoint.OtherKindError:
            return None
        return load_pair(folder)

    return cache_first(load, downloads) if config.checkpoint else load_pair(SHIPPED)


def load_paper(config: Config, runtime: "Runtime", downloads: Downloads) -> Proposer[Any]:
    """Load the paper's networks, which find their own boxes."""
    from cape_model.models.paper.proposer import PaperProposer
    from cape_model.runtime.hub import cache_first

    return cache_first(
        lambda: PaperProposer(config.checkpoint, config.detector.running, runtime), downloads
    )


def load_proposer(config: Config, runtime: "Runtime", downloads: Downloads) -> Proposer[Any]:
    """Load the pretrained detectors."""
    from cape_model.runtime.hub import cache_first

    return cache_first(lambda: _pretrained(config.detector, runtime), downloads)


def load_things(config: Config, runtime: "Runtime", downloads: Downloads) -> "TaughtThings":
    """Open the folder of taught objects."""
    from cape_model.teaching.folder import Folder
    from cape_model.teaching.things import TaughtThings

    return TaughtThings(Folder(config.objects), runtime, downloads)


def make_ranker(
    config: Config, pair: "FittedPair | None", scorer: Scorer | None, *, is_fitted: bool
) -> Ranker:
    """Put the ensemble over the pair or, with none, over the lists of the paper's networks."""
    from cape_model.ranking.pair import PairRanker
    from cape_model.ranking.paper import PaperRanker

    if pair is None:
        return PaperRanker(config, scorer)
    return PairRanker(config, pair, scorer, is_calibrated=is_fitted)


def _pretrained(config: DetectorConfig, runtime: "Runtime") -> Proposer[Any]:
    from cape_model.models import owl
    from cape_model.proposers.detr import DetrProposer
    from cape_model.proposers.detr_and_owl import DetrAndOwlProposer
    from cape_model.proposers.owl import OwlProposer
    from cape_model.runtime.hub import model_type
    from cape_model.runtime.loading import reading

    with reading("detector", config.model):
        kind = model_type(config.model)
    if kind == "detr":
        return (DetrAndOwlProposer if config.second_model else DetrProposer)(config, runtime)
    if kind in owl.MODEL_TYPES:
        return OwlProposer(config.model, runtime)
    from cape_model.proposers import grounding_dino  # It imports transformers.

    if kind in grounding_dino.MODEL_TYPES:
        return grounding_dino.GroundingDinoProposer(config.model, runtime)
    raise CapeError(f"'{config.model}' is a {kind}, and no DETR, OWL or Grounding DINO")


def load_scorer(config: Config, runtime: "Runtime", downloads: Downloads) -> Scorer | None:
    """Load the scorer if the ensemble needs one.

    SigLIP 2 and the paper's CLIP may fail to load, which gives None. Any other must load.
    """
    from cape_model.runtime.hub import cache_first

    is_chosen = config.scorer.model not in (DEFAULT_SCORER, DEFAULT_CLIP)
    if config.strategy in UNSCORED and not is_chosen:
        return None
    try:
        return cache_first(lambda: scorer_named(config.scorer.model, runtime), downloads)
    except CapeError as error:
        if is_chosen:
            raise
        _log.warning("The ensemble has no scorer, so descriptions count for less: %s", error)
        return None


def load_clip(runtime: "Runtime") -> Scorer | None:
    """Load the paper's scorer if it has been downloaded. No answer of the defaults needs it."""
    from cape_model.runtime.hub import cache_first, cached_snapshot

    if cached_snapshot(DEFAULT_CLIP) is None:
        return None
    return cache_first(lambda: scorer_named(DEFAULT_CLIP, runtime), "if_missing")


def scorer_named(name: str, runtime: "Runtime") -> Scorer:
    """Load a SigLIP 2, a DBNet run or an open_clip model, whichever its files show it to be."""
    from cape_model.runtime import checkpoint

    if name == DEFAULT_SCORER or (name != DEFAULT_CLIP and _holds(name, "tokenizer.model")):
        from cape_model.models.siglip_scorer import SiglipScorer

        return SiglipScorer(_default_siglip() if name == DEFAULT_SCORER else name, runtime)
    if name != DEFAULT_CLIP and _holds(name, checkpoint.DESCRIPTION):
        from cape_model.models.dbnet.scorer import DBNetScorer

        return DBNetScorer(name, runtime.device)
    from cape_model.models.clip import ClipScorer

    return ClipScorer(name, runtime)


def _default_siglip() -> str:
    from cape_model.language.lexicon import all_names
    from cape_model.models.siglip_files import source_of
    from cape_model.models.siglip_scorer import texts_read
    from cape_model.runtime.loading import reading

    with reading("SigLIP 2", DEFAULT_SCORER):
        return source_of(DEFAULT_SCORER, lambda: texts_read(n.word for n in all_names("en")))


def _holds(name: str, file: str) -> bool:
    from cape_model.runtime.hub import model_file

    try:
        return Path(model_file(name, file)).exists()
    except Exception:  # Whatever keeps the file from us will be reported by open_clip.
        return False
