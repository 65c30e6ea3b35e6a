"""Checks references against their images, and accounts for each one that has a problem."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Box, Size
from cape_model.core.images import read_image_size
from cape_model.core.keypoints import KEYPOINTS
from cape_model.datasets.manifest import Labelled, Reference

_log = logging.getLogger(__name__)

# Of the image's side. Labellers do draw what is cut off, and an eye may be out of the picture.
_FAR_FOR_A_BOX, _FAR_FOR_A_KEYPOINT = 0.15, 0.25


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
    usable, problems, size_of = [], [], cache(size_or_none)
    for reference in references:
        size, box, where = size_of(reference.image), reference.true_box, reference.where
        if size is None:
            problems.append(Problem("image missing or unreadable (left out)", where))
        elif box is None:
            problems.append(Problem("no box (left out)", where))
        elif (inside := box.clipped(size)).area <= 0:
            problems.append(Problem("box outside its image (left out)", where))
        elif is_far_outside(box, size):
            problems.append(Problem("box far outside its image (left out)", where))
        elif _states_another_size(reference, size):
            problems.append(Problem("a stated size that is not the image's (left out)", where))
        else:
            if _overshoot(reference.keypoints, size) > _FAR_FOR_A_KEYPOINT:
                problems.append(Problem("keypoints far outside the image (not used)", where))
                reference = reference.model_copy(update=dict.fromkeys(KEYPOINTS))
            if max(abs(a - b) for a, b in zip(inside, box, strict=True)) > 1:
                problems.append(Problem("box partly outside its image (clipped)", where))
            if reference.gesture is None:
                problems.append(Problem("no keypoints (kept, with an empty heatmap)", where))
            usable.append(SizedReference(**{**dict(reference), "box": inside, "size": size}))
    return usable, problems + _percentages([(row, row.size) for row in usable])


def doubts(rows: Sequence[tuple[Labelled, Size]]) -> list[Problem]:
    """Return the signs that labels were not made for images of these sizes, in their pixels."""
    problems = []
    for row, size in rows:
        signs = {
            "box far outside its image": row.true_box and is_far_outside(row.true_box, size),
            "keypoints far outside the image": _overshoot(row.keypoints, size)
            > _FAR_FOR_A_KEYPOINT,
            "a stated size that is not the image's": _states_another_size(row, size),
        }
        where = f"{row.where} (the image is {size[0]}x{size[1]})"
        problems += [Problem(f"{sign} (used as given)", where) for sign in signs if signs[sign]]
    return problems + _percentages(rows)


def is_far_outside(box: Box, size: Size) -> bool:
    """Tell a box that was drawn on another image from one that is drawn over the edge."""
    return _overshoot(box, size) > _FAR_FOR_A_BOX or box.clipped(size).area < box.area / 4


def _overshoot(points: ArrayLike, size: Size) -> float:
    shares = np.reshape(points, (-1, 2)) / size
    return float(np.max(np.abs(shares - 0.5) - 0.5, initial=0))


def _states_another_size(row: Labelled, size: Size) -> bool:
    meanings: list[ArrayLike] = [size]
    if row.box:  # A plain "width" and "height" may be the box's own.
        meanings.append(np.subtract(row.box[2:], row.box[:2]))
    stated = row.stated_size
    return bool(
        stated and all(stated) and not any(np.allclose(stated, m, atol=1) for m in meanings)
    )


def _percentages(rows: Sequence[tuple[Labelled, Size]]) -> list[Problem]:
    boxed = [(row.where, max(row.box), min(size)) for row, size in rows if row.box]
    if len(boxed) < 3 or any(edge > 100 or side < 300 for _, edge, side in boxed):
        return []
    kind = "a box within 0 to 100, as all are: percentages in place of pixels? (used as given)"
    return [Problem(kind, where) for where, _, _ in boxed]


def report(problems: Iterable[Problem]) -> None:
    """Log how many rows have each problem, and name the first few."""
    places = defaultdict(list)
    for problem in problems:
        places[problem.kind].append(problem.where)
    for kind, found in places.items():
        more = f"; and {len(found) - 3} more" if found[3:] else ""
        _log.warning("%d with %s: %s%s", len(found), kind, "; ".join(found[:3]), more)


def size_or_none(image: Path) -> Size | None:
    """Return a photo's size, if it can be opened."""
    try:
        return read_image_size(image)
    except CapeError:
        return None
