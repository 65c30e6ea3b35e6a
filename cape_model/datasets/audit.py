"""Checks references against their images, and accounts for each one that has a problem."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Size
from cape_model.core.images import read_image_size
from cape_model.datasets.manifest import Reference

_log = logging.getLogger(__name__)


class SizedReference(Reference):
    """A reference whose image can be opened."""

    size: Size


class Problem(NamedTuple):
    """Something wrong with a row, and what was done about it."""

    kind: str
    where: str

    def __str__(self) -> str:
        return f"{self.where}: {self.kind}"


def audit(references: Iterable[Reference]) -> tuple[list[SizedReference], list[Problem]]:
    """Return the references that can be trained on, and the problems of all."""
    usable, problems, size_of = [], [], cache(_size_or_none)
    for reference in references:
        size, box, where = size_of(reference.image), reference.true_box, reference.where
        if size is None:
            problems.append(Problem("image missing or unreadable (left out)", where))
        elif box is None:
            problems.append(Problem("no box (left out)", where))
        elif (inside := box.clipped(size)).area <= 0:
            problems.append(Problem("box outside its image (left out)", where))
        else:
            if max(abs(a - b) for a, b in zip(inside, box, strict=True)) > 1:
                problems.append(Problem("box partly outside its image (clipped)", where))
            if reference.gesture is None:
                problems.append(Problem("no keypoints (kept, with an empty heatmap)", where))
            usable.append(SizedReference(**{**dict(reference), "box": inside, "size": size}))
    return usable, problems


def report(problems: Iterable[Problem]) -> None:
    """Log how many rows have each problem, and name the first few."""
    places = defaultdict(list)
    for problem in problems:
        places[problem.kind].append(problem.where)
    for kind, found in places.items():
        more = f"; and {len(found) - 3} more" if found[3:] else ""
        _log.warning("%d with %s: %s%s", len(found), kind, "; ".join(found[:3]), more)


def _size_or_none(image: Path) -> Size | None:
    try:
        return read_image_size(image)
    except CapeError:
        return None
