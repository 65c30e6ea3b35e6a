"""Data sets in COCO's format, as labelling tools write it."""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from cape_model.core.errors import CapeError, describe_invalid
from cape_model.core.geometry import Box, Size
from cape_model.core.text_files import read_json
from cape_model.datasets.audit import Problem, is_far_outside, report, size_or_none
from cape_model.datasets.manifest import are_shares

_Id = int | str
_Coordinate = Annotated[FiniteFloat, Field(gt=-1e9, lt=1e9)]


class _Image(BaseModel):
    id: _Id
    file_name: str
    width: _Coordinate | None = None
    height: _Coordinate | None = None


class _Category(BaseModel):
    id: _Id
    name: str


class _Attributes(BaseModel):
    """CVAT's."""

    rotation: FiniteFloat | None = None
    """Degrees about the centre. `bbox` is the box before it is turned."""
    outside: bool | None = None
    """A tracked object that has left the picture."""


class _Annotation(BaseModel):
    image_id: _Id
    category_id: _Id
    bbox: tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate]
    iscrowd: bool = False
    segmentation: Any = None
    attributes: _Attributes | list[Any] | None = Field(default=None, union_mode="left_to_right")
    rotation: FiniteFloat | None = None
    angle: FiniteFloat | None = None
    bbox_mode: int | str | None = None

    @property
    def cvat(self) -> _Attributes:
        return self.attributes if isinstance(self.attributes, _Attributes) else _Attributes()

    def extent(self) -> Box:
        """Return the upright box around the object, or raise `CapeError` if that is unclear."""
        x, y, width, height = self.bbox
        mode = str(self.bbox_mode).upper()
        if mode in ("0", "XYXY_ABS"):  # Detectron2's.
            width, height = width - x, height - y
        elif mode not in ("NONE", "1", "XYWH_ABS"):
            raise CapeError(f"has 'bbox_mode' {self.bbox_mode!r:.20}; give [x, y, width, height]")
        if self.rotation or self.angle:
            raise CapeError(
                "has a rotation about a point that it does not name; give upright boxes"
            )
        if self.cvat.rotation and not self.segmentation:  # An outline's box is turned already.
            turn = math.radians(self.cvat.rotation)
            cos, sin = abs(math.cos(turn)), abs(math.sin(turn))
            across = abs(width) * cos + abs(height) * sin
            down = abs(width) * sin + abs(height) * cos
            x, y = x + (width - across) / 2, y + (height - down) / 2
            return Box(*(round(edge, 2) for edge in (x, y, x + across, y + down)))
        # A box that was dragged up or to the left has a negative side.
        (left, right), (top, bottom) = sorted([x, x + width]), sorted([y, y + height])
        return Box(left, top, right, bottom)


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
    crowds: list[tuple[str, Box]] = field(default_factory=list)
    """CVAT calls whatever was painted with its brush a crowd."""
    stated_size: Size | None = None

    def on_photo_of(self, size: Size) -> "BoxedImage":
        """Scale the boxes from the stated size to the photo's. Raises if the shapes differ."""
        stated = self.stated_size or size
        if stated == size:
            return self
        scale = np.divide(size, stated)
        if abs(scale[0] / scale[1] - 1) > 1.5 / min(*stated, *size):  # More than rounding.
            how = "turned" if stated == size[::-1] else "stretched, padded or cropped"
            raise CapeError(
                f"is stated to be {stated[0]}x{stated[1]}, and the photo is {size[0]}x{size[1]}:"
                f" it was {how} for labelling. Export the labels at the photo's own size"
            )

        def scaled(boxes: list[tuple[str, Box]]) -> list[tuple[str, Box]]:
            return [(name, Box(*(np.tile(scale, 2) * b).round(2).tolist())) for name, b in boxes]

        objects, crowds = scaled(self.objects), scaled(self.crowds)
        return replace(self, objects=objects, crowds=crowds, stated_size=size)


def read_coco(path: Path, images: Path | None = None) -> list[BoxedImage]:
    """Read the boxes in their photos' pixels. Photos are in `images`, by the file, or in `images/`.

    A box that cannot be put on its photo is left out, and logged.
    """
    return coco_images(path, read_json(path), images)


def coco_images(path: Path, parsed: Any, images: Path | None = None) -> list[BoxedImage]:
    """The same for a file that has been parsed."""
    fitted, problems = [], []
    for image in listed_images(path, parsed, images):
        if size := size_or_none(image.path):
            sizes = "{}: {}x{} in the file, {}x{} as a photo".format(
                image.name, *(image.stated_size or size), *size
            )
            try:
                stated, image = image, image.on_photo_of(size)
            except CapeError:
                problems.append(Problem("a stated size of another shape (left out)", sizes))
                fitted.append(replace(image, objects=[], crowds=[]))
                continue
            if image is not stated:
                problems.append(Problem("a stated size that is not the photo's (scaled)", sizes))
            kept = [(n, b) for n, b in image.objects if not is_far_outside(b, size)]
            far = Problem("box far outside its image (left out)", image.name)
            problems += [far] * (len(image.objects) - len(kept))
            image = replace(image, objects=kept)
        fitted.append(image)
    report(problems)
    return fitted


def listed_images(path: Path, parsed: Any, images: Path | None = None) -> list[BoxedImage]:
    """Read the boxes as the file gives them, without opening a photo."""
    try:
        content = _File.model_validate(parsed)
    except ValidationError as error:
        raise CapeError(f"{path}: not in COCO's format: {describe_invalid(error)}") from error
    if are_shares([annotation.bbox for annotation in content.annotations]):
        raise CapeError(f"{path}: each 'bbox' must be in pixels, not in shares of the image")

    names = {str(category.id): category.name.strip() for category in content.categories}
    known = {str(image.id) for image in content.images}
    if len(known) < len(content.images):
        raise CapeError(f"{path}: several images have one 'id', so their boxes would mix")
    objects = defaultdict(list)
    for index, annotation in enumerate(content.annotations):
        try:
            if str(annotation.category_id) not in names or str(annotation.image_id) not in known:
                raise CapeError("names an image or category that is not listed")
            named = names[str(annotation.category_id)], annotation.extent()
        except CapeError as error:
            raise CapeError(f"{path}: annotation {index} {error}") from error
        if not annotation.cvat.outside:
            objects[str(annotation.image_id), annotation.iscrowd].append(named)

    def boxed(image: _Image) -> BoxedImage:
        name = image.file_name.replace("\\", "/")
        places = [images / name] if images else [path.parent / name, path.parent / "images" / name]
        size = round(image.width or 0), round(image.height or 0)
        return BoxedImage(
            next(filter(Path.is_file, places), places[-1]),
            image.file_name,
            objects[str(image.id), False],
            crowds=objects[str(image.id), True],
            stated_size=size if min(size) > 0 else None,
        )

    return list(map(boxed, content.images))
