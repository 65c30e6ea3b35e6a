"""Things that recur in the test photos, to be taught from some and found in the rest."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cape_model.core.geometry import Box
from cape_model.core.images import Pixels, crop, read_image
from cape_model.core.text_files import read_json, read_json_lines

Room = Literal["tabletop", "home"]

_LABELS = Path(__file__).with_name("recurring_things.json")
_MARGIN = 0.1  # Of a box's width and height, to each side, as in a photo of the thing.


@dataclass(frozen=True)
class RecurringThing:
    """What it is taught from, and where else it is."""

    pictures: list[Pixels]
    boxes: dict[Path, Box | None]
    """For every other photo. None where it is absent."""


def read_things(data: Path, room: Room) -> tuple[list[RecurringThing], dict[Path, list[Box]]]:
    """Return the things, and all the labelled boxes of each photo."""
    labelled, by_photo = _labelled(data / room, room), dict[Path, list[Box]]()
    for photo, box in labelled.values():
        by_photo.setdefault(photo, []).append(box)
    things = []
    for labels in read_json(_LABELS)[room].values():
        taught, others = (dict(map(labelled.__getitem__, labels[k])) for k in ("taught", "others"))
        rest = (p for p in by_photo if p not in taught and p.name not in labels["unsure"])
        pictures = [crop(read_image(photo), _widened(box)) for photo, box in taught.items()]
        things.append(RecurringThing(pictures, {photo: others.get(photo) for photo in rest}))
    return things, by_photo


def _labelled(folder: Path, room: Room) -> dict[int, tuple[Path, Box]]:
    if room == "tabletop":
        rows = (row for _, row in read_json_lines(folder / "objects.jsonl"))
        return {n: (folder / row["image"], Box(*row["box"])) for n, row in enumerate(rows)}
    coco = read_json(folder / "annotations.json")
    paths = {i["id"]: folder / "images" / Path(i["file_name"]).name for i in coco["images"]}
    return {
        entry["id"]: (paths[entry["image_id"]], Box(x, y, x + width, y + height))
        for entry in coco["annotations"]
        for x, y, width, height in [entry["bbox"]]
    }


def _widened(box: Box) -> Box:
    x, y = _MARGIN * (box.x_max - box.x_min), _MARGIN * (box.y_max - box.y_min)
    return Box(box.x_min - x, box.y_min - y, box.x_max + x, box.y_max + y)
