"""Manifests: JSON Lines files that list images, sentences and their true boxes."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from cape_model.core.errors import CapeError, describe_invalid
from cape_model.core.geometry import Box, Point
from cape_model.core.keypoints import Gesture
from cape_model.core.text_files import read_json_lines, write_json_lines


def _corners(edges: tuple[float, float, float, float]) -> Box:
    box = Box(*edges)
    if box.area <= 0:
        raise ValueError("expected [x_min, y_min, x_max, y_max], with each max above its min")
    return box


LabelledBox = Annotated[tuple[float, float, float, float], AfterValidator(_corners)]


class Row(BaseModel):
    """One line of a JSON Lines file. Keys that it does not know are ignored."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    where: str = ""
    """The file and the line, for messages."""


class Labelled(Row):
    """A true box, and perhaps the gesture that points at it."""

    box: LabelledBox | None
    eye: Point | None = None
    elbow: Point | None = None
    wrist: Point | None = None
    fingertip: Point | None = None

    @property
    def true_box(self) -> Box | None:
        """None if the sentence has no referent in the image."""
        return Box(*self.box) if self.box else None

    @property
    def gesture(self) -> Gesture | None:
        """The labelled keypoints, if there are enough for both lines."""
        if not (self.eye and self.wrist and self.fingertip):
            return None
        return Gesture(eye=self.eye, elbow=self.elbow, wrist=self.wrist, fingertip=self.fingertip)


class Reference(Labelled):
    """One sentence about one image."""

    image: Path
    sentence: str
    target: str | None = None
    group: str | int | None = None


AnyRow = TypeVar("AnyRow", bound=Row)


def read_rows(path: Path, kind: type[AnyRow]) -> list[AnyRow]:
    """Read and check a whole file. A file with no rows is an error."""
    rows = []
    for where, value in read_json_lines(path):
        try:
            rows.append(kind.model_validate({**value, "where": where}))
        except ValidationError as error:
            raise CapeError(f"{where}: {describe_invalid(error)}") from error
    if not rows:
        raise CapeError(f"{path}: holds no rows")
    return rows


def read_manifest(path: Path, *, check_images: bool = True) -> list[Reference]:
    """Read a manifest, with its image paths resolved."""
    references = []
    for row in read_rows(path, Reference):
        image = path.parent / str(row.image).replace("\\", "/")
        if check_images and not image.is_file():
            raise CapeError(f"{row.where}: no image at {image}")
        references.append(row.model_copy(update={"image": image}))
    return references


def write_manifest(path: Path, references: Iterable[Reference], *, labelled_by: str) -> None:
    """Write a manifest, with image paths relative to it."""

    def row(reference: Reference) -> dict[str, Any]:
        image = os.path.relpath(reference.image.resolve(), path.resolve().parent)
        fields = reference.model_dump(
            exclude={"where", "image", "sentence", "box"}, exclude_none=True
        )
        first = {"image": image, "sentence": reference.sentence, "box": reference.box}
        return {**first, **fields, "labelled_by": labelled_by}

    write_json_lines(path, map(row, references))
