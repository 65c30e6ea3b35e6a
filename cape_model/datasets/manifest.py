"""Manifests: JSON Lines files that list images, sentences and their true boxes."""

import logging
import os
import reprlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from cape_model.core.errors import CapeError, describe_invalid
from cape_model.core.files import write_together
from cape_model.core.geometry import Box, Point
from cape_model.core.keypoints import KEYPOINTS, Gesture
from cape_model.core.text_files import json_lines, read_json_lines

_log = logging.getLogger(__name__)

# Keys by which other formats say how a box is to be read, and the values that mean what ours does.
_OTHER_MEANINGS = {
    **dict.fromkeys(["rotation", "angle"], ("0", "0.0", "none")),
    **dict.fromkeys(
        ["box_format", "bbox_format", "box_mode", "bbox_mode"],
        ("xyxy", "xyxy_abs", "pascal_voc", "0", "none"),
    ),
    **dict.fromkeys(["normalized", "normalised"], ("false", "none")),
}


def are_shares(coordinates: ArrayLike) -> bool:
    """Say whether coordinates must be shares of the image: as pixels they would mark nothing."""
    return 0 < float(np.max(coordinates, initial=0)) < 1.5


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
    is_showing: bool | None = None
    """The hand holds the thing out, and `fingertip` is the middle of the grip."""
    stated_size: Point | None = Field(default=None, exclude=True)
    """The image's width and height, if the row says."""

    @model_validator(mode="before")
    @classmethod
    def _note_size(cls, row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        for size in (
            row.get("image_size"),
            *([row.get(f"{of}width"), row.get(f"{of}height")] for of in ("image_", "img_", "")),
        ):
            if isinstance(size, list) and [type(side) in (int, float) for side in size] == [1, 1]:
                return {**row, "stated_size": size}
        return row

    @model_validator(mode="after")
    def _in_pixels(self) -> "Labelled":
        for name, values in (("'box'", self.box or []), ("the keypoints", self.keypoints)):
            if are_shares(values):
                raise ValueError(f"{name} must be in pixels, not in shares of the image")
        return self

    @property
    def keypoints(self) -> list[Point]:
        """Those that are given."""
        return [point for name in KEYPOINTS if (point := getattr(self, name))]

    @property
    def true_box(self) -> Box | None:
        """None if the sentence has no referent in the image."""
        return Box(*self.box) if self.box else None

    @property
    def gesture(self) -> Gesture | None:
        """The labelled keypoints, if they give a hand at least."""
        if not (self.wrist and self.fingertip):
            return None
        arm: dict[str, Any] = {"elbow": self.elbow, "is_showing": bool(self.is_showing)}
        if not self.eye:
            return Gesture.of_hand(self.wrist, self.fingertip, **arm)
        return Gesture(eye=self.eye, wrist=self.wrist, fingertip=self.fingertip, **arm)


class Reference(Labelled):
    """One sentence about one image."""

    image: Path
    sentence: str
    target: str | None = None
    group: str | int | None = None


AnyRow = TypeVar("AnyRow", bound=Row)


def read_rows(path: Path, kind: type[AnyRow]) -> list[AnyRow]:
    """Read and check a whole file. A file with no rows is an error."""
    rows, odd = [], []
    for where, value in read_json_lines(path):
        odd += [
            f"{where}: '{key}' is {reprlib.repr(value[key])}"
            for key, usual in _OTHER_MEANINGS.items()
            if "box" in value
            and key in value
            and reprlib.repr(value[key]).strip("'").lower() not in usual
        ]
        try:
            rows.append(kind.model_validate({**value, "where": where}))
        except ValidationError as error:
            raise CapeError(f"{where}: {describe_invalid(error)}") from error
    if not rows:
        raise CapeError(f"{path}: holds no rows")
    if odd:
        meaning = "a box is upright, [x_min, y_min, x_max, y_max] in pixels"
        _log.warning("%s, which is not read: %s (%d such)", odd[0], meaning, len(odd))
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


def manifest_row(reference: Reference, folder: Path, labelled_by: str) -> dict[str, Any]:
    """Return a line of a manifest that lies in `folder`."""
    image = os.path.relpath(reference.image.resolve(), folder.resolve())
    fields = reference.model_dump(exclude={"where", "image", "sentence", "box"}, exclude_none=True)
    first = {"image": image, "sentence": reference.sentence, "box": reference.box}
    return {**first, **fields, "labelled_by": labelled_by}


def write_manifest(path: Path, references: Iterable[Reference], *, labelled_by: str) -> None:
    """Write a manifest, with image paths relative to it."""
    write_manifests({path: references}, labelled_by=labelled_by)


def write_manifests(parts: Mapping[Path, Iterable[Reference]], *, labelled_by: str) -> None:
    """Write all parts of a split or none, lest an old test part overlap a new training part."""
    contents = {
        path: json_lines(manifest_row(row, path.resolve().parent, labelled_by) for row in rows)
        for path, rows in parts.items()
    }
    write_together(contents)
