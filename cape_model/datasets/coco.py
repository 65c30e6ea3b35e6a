"""Data sets in COCO's format."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, FiniteFloat, ValidationError

from cape_model.core.errors import CapeError, describe_invalid
from cape_model.core.geometry import Box
from cape_model.core.text_files import read_json

_Id = int | str


class _Image(BaseModel):
    id: _Id
    file_name: str


class _Category(BaseModel):
    id: _Id
    name: str


class _Annotation(BaseModel):
    image_id: _Id
    category_id: _Id
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    iscrowd: bool = False


class _File(BaseModel):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]


@dataclass(frozen=True)
class BoxedImage:
    """A photo and its named boxes."""

    path: Path
    name: str
    """As the file gives it."""
    objects: list[tuple[str, Box]]


def read_coco(path: Path, images: Path | None = None) -> list[BoxedImage]:
    """Read the boxes, without crowds. Photos are in `images`, by the file, or in `images/`."""
    return coco_images(path, read_json(path), images)


def coco_images(path: Path, parsed: Any, images: Path | None = None) -> list[BoxedImage]:
    """The same for a file that has been parsed."""
    try:
        content = _File.model_validate(parsed)
    except ValidationError as error:
        raise CapeError(f"{path}: not in COCO's format: {describe_invalid(error)}") from error

    names = {str(category.id): category.name.strip() for category in content.categories}
    known = {str(image.id) for image in content.images}
    objects = defaultdict(list)
    for index, annotation in enumerate(content.annotations):
        if str(annotation.category_id) not in names or str(annotation.image_id) not in known:
            raise CapeError(
                f"{path}: annotation {index} names an image or category that is not listed"
            )
        if not annotation.iscrowd:
            x, y, width, height = annotation.bbox
            box = Box(x, y, x + width, y + height)
            objects[str(annotation.image_id)].append((names[str(annotation.category_id)], box))

    def locate(name: str) -> Path:
        name = name.replace("\\", "/")
        beside = path.parent / name
        return (
            images / name
            if images
            else beside
            if beside.is_file()
            else path.parent / "images" / name
        )

    return [
        BoxedImage(locate(i.file_name), i.file_name, objects[str(i.id)]) for i in content.images
    ]
