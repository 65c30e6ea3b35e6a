"""A folder of RGB-D scenes whose objects are labelled pixel by pixel."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel, ConfigDict, ValidationError

from cape_model.core.depth import DepthView
from cape_model.core.errors import CapeError, describe_invalid, first_line
from cape_model.core.geometry import Triple
from cape_model.core.images import Pixels, read_image, size_of
from cape_model.core.text_files import read_json_lines
from cape_model.recording.depth_files import read_depth_view

FIRST_OBJECT = 2
"""In the labels, 0 is a pixel that nobody labelled, and 1 is the table."""


class LabelledObject(BaseModel):
    """A row of `objects.jsonl`."""

    model_config = ConfigDict(allow_inf_nan=False)

    image: str
    depth: str
    labels: str
    id: int
    box: tuple[float, float, float, float]
    centre: Triple


@dataclass(frozen=True)
class LabelledScene:
    """One photo, its depth and its objects."""

    image: Pixels
    view: DepthView
    labels: NDArray[Any]
    objects: list[LabelledObject]


def read_objects(folder: Path) -> list[LabelledObject]:
    """Read `objects.jsonl`."""
    objects = []
    for where, row in read_json_lines(folder / "objects.jsonl"):
        try:
            objects.append(LabelledObject.model_validate(row))
        except ValidationError as error:
            raise CapeError(f"{where}: {describe_invalid(error)}") from error
    if not objects:
        raise CapeError(f"{folder / 'objects.jsonl'}: holds no objects")
    return objects


def read_scenes(folder: Path, objects: list[LabelledObject]) -> Iterator[LabelledScene]:
    """Yield the scenes, with the objects in their order."""
    for names, group in itertools.groupby(objects, lambda o: (o.image, o.depth, o.labels)):
        photo, depth, labelled = (folder / name for name in names)
        image = read_image(photo)
        view = read_depth_view(depth, folder / "camera.json", size_of(image))
        try:
            labels = np.asarray(Image.open(labelled))
        except OSError as error:
            raise CapeError(f"{labelled}: {first_line(error)}") from error
        if labels.shape != image.shape[:2]:
            raise CapeError(f"{labelled}: expected one channel, of the size of {photo.name}")
        yield LabelledScene(image, view, labels, list(group))
