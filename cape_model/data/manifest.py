"""Manifests: JSON Lines files that list images, sentences and their true boxes."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from cape_model.errors import CapeError, describe_invalid, first_line
from cape_model.geometry import Box, Point
from cape_model.gesture.keypoints import Gesture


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


class Reference(Row):
    """One sentence about one image."""

    image: Path
    sentence: str
    box: LabelledBox | None
    target: str | None = None
    eye: Point | None = None
    elbow: Point | None = None
    wrist: Point | None = None
    fingertip: Point | None = None
    group: str | int | None = None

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


AnyRow = TypeVar("AnyRow", bound=Row)


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the place and the object of each line that is not blank."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise CapeError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise CapeError(f"{path}: {first_line(error)}") from error
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            value = json.loads(line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg} at column {error.colno}"
            raise CapeError(f"{where}: expected one JSON object a line: {cause}") from error
        if not isinstance(value, dict):
            raise CapeError(f"{where}: expected one JSON object a line")
        yield where, value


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


def read_manifest(path: Path) -> list[Reference]:
    """Read a manifest, with its image paths resolved and each image known to exist."""
    references = []
    for row in read_rows(path, Reference):
        image = path.parent / str(row.image).replace("\\", "/")
        if not image.is_file():
            raise CapeError(f"{row.where}: no image at {image}")
        references.append(row.model_copy(update={"image": image}))
    return references
