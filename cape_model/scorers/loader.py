"""Tells from a model's files which kind of scorer it is."""

from pathlib import Path

from huggingface_hub import hf_hub_download

from cape_model import checkpoint
from cape_model.config import DEFAULT_CLIP
from cape_model.runtime.base import Runtime
from cape_model.scorers.base import Scorer


def load_scorer(name: str, runtime: Runtime) -> Scorer:
    """Load a DBNet run or an open_clip model."""
    if name != DEFAULT_CLIP and _is_a_run(name):
        from cape_model.scorers.dbnet import DBNetScorer

        return DBNetScorer(name, runtime.device)
    from cape_model.scorers.clip import ClipScorer

    return ClipScorer(name, runtime)


def _is_a_run(name: str) -> bool:
    folder = Path(name).expanduser()
    if folder.is_dir():
        return (folder / checkpoint.DESCRIPTION).exists()
    try:
        hf_hub_download(name, checkpoint.DESCRIPTION)
    except Exception:  # Whatever keeps the file from us will be reported by open_clip.
        return False
    return True
