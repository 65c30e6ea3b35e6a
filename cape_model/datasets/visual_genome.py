"""Visual Genome's `region_descriptions.json`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, FiniteFloat, ValidationError

from cape_model.core.errors import CapeError, describe_invalid
from cape_model.core.geometry import Box
from cape_model.core.text_files import holds_json_list, read_json_items
from cape_model.datasets.coco import BoxedImage, read_coco

_FOLDERS = ("images", "VG_100K", "VG_100K_2", "images/VG_100K", "images/VG_100K_2")


class _Region(BaseModel):
    phrase: str
    x: FiniteFloat
    y: FiniteFloat
    width: FiniteFloat
    height: FiniteFloat


class _Image(BaseModel):
    id: int = Field(validation_alias=AliasChoices("id", "image_id"))
    regions: list[_Region]


def visual_genome_images(path: Path, entries: Iterable[Any]) -> Iterator[BoxedImage]:
    """Check the entries of a file. Photos are beside it, in `images/` or in their own folders."""
    for index, entry in enumerate(entries):
        try:
            image = _Image.model_validate(entry)
        except ValidationError as error:
            cause = f"not in Visual Genome's format: {describe_invalid(error)}"
            raise CapeError(f"{path}, entry {index}: {cause}") from error
        places = [path.parent / folder / f"{image.id}.jpg" for folder in _FOLDERS]
        photo = next(filter(Path.is_file, places), places[0])
        boxes = [(r.phrase, Box(r.x, r.y, r.x + r.width, r.y + r.height)) for r in image.regions]
        yield BoxedImage(photo, photo.name, boxes)


def read_boxed_images(path: Path) -> Iterable[BoxedImage]:
    """Read a file in COCO's format or, one photo at a time, in Visual Genome's."""
    if holds_json_list(path):
        return visual_genome_images(path, read_json_items(path))
    return read_coco(path)
