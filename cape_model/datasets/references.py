"""References from whichever source a path holds: a manifest or a YouRefIt folder."""

from pathlib import Path

from cape_model.core.errors import CapeError
from cape_model.datasets.audit import Problem, SizedReference, audit, doubts, report, size_or_none
from cape_model.datasets.manifest import Reference, read_manifest
from cape_model.datasets.yourefit import read_yourefit


def read_references(path: Path, split: str) -> tuple[list[Reference], list[Problem]]:
    """Read a whole manifest, or one split of YouRefIt, without opening a photo."""
    if path.is_dir():
        return read_yourefit(path, split)
    return read_manifest(path, check_images=False), []


def load_training_references(path: Path) -> tuple[list[SizedReference], list[Problem]]:
    """Return what can be trained on, and every problem, which is also logged."""
    if path.suffix.lower() == ".json":
        raise CapeError(f"{path}: boxes alone have no gestures; make a manifest with `cape synth`")
    return _audited(path, "train")


def load_test_references(path: Path) -> list[Reference]:
    """Return a whole manifest, or what there is of YouRefIt's test split."""
    if path.is_dir():
        return list(_audited(path, "test")[0])
    rows = read_manifest(path)
    report(doubts([(row, size) for row in rows if (size := size_or_none(row.image))]))
    return rows


def _audited(path: Path, split: str) -> tuple[list[SizedReference], list[Problem]]:
    references, unreadable = read_references(path, split)
    usable, problems = audit(references)
    report(unreadable + problems)
    if not usable:
        raise CapeError(f"{path}: no reference has both an image and a box")
    return usable, unreadable + problems
