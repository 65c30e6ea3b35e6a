"""References from whichever source a path holds: a manifest or a YouRefIt folder."""

from pathlib import Path

from cape_model.core.errors import CapeError
from cape_model.datasets.audit import Problem, SizedReference, audit, doubts, report, size_or_none
from cape_model.datasets.manifest import Reference, read_manifest
from cape_model.datasets.yourefit import read_yourefit


def load_training_references(path: Path) -> tuple[list[SizedReference], list[Problem]]:
    """Return what can be trained on, and every problem, which is also logged."""
    if path.suffix.lower() == ".json":
        raise CapeError(f"{path}: boxes alone have no gestures; make a manifest with `cape synth`")
    references, problems = (
        read_yourefit(path, "train")
        if path.is_dir()
        else (read_manifest(path, check_images=False), [])
    )
    usable, more = audit(references)
    report(problems + more)
    if not usable:
        raise CapeError(f"{path}: no reference has both an image and a box")
    return usable, problems + more


def load_test_references(path: Path) -> list[Reference]:
    """Return a whole manifest, or what there is of YouRefIt's test split."""
    if not path.is_dir():
        rows = read_manifest(path)
        report(doubts([(row, size) for row in rows if (size := size_or_none(row.image))]))
        return rows
    references, problems = read_yourefit(path, "test")
    usable, more = audit(references)
    report(problems + more)
    if not usable:
        raise CapeError(f"{path}: no test reference has both an image and an annotation")
    return list(usable)
