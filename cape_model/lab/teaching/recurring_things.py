"""Things that recur in the test photos, to be taught from some and found in the rest."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from cape_model.core.geometry import Box
from cape_model.core.images import Pixels, crop, read_image
from cape_model.core.text_files import read_json, read_json_lines

Room = Literal["tabletop", "home"]
KINDS = {
    "cup": 10, "bottle": 4, "bowl": 4, "teddy bear": 4, "laptop": 3, "remote": 3, "vase": 3,
    "cell phone": 3, "backpack": 3, "book": 3,
}  # fmt: skip
"""What people own and ask for, and in how many of COCO's photos each kind is asked for."""

_LABELS = Path(__file__).with_name("recurring_things.json")
_TAUGHT = 4  # Things of a kind for each of its photos. They cost far less than a photo does.
_MARGIN = 0.1  # Of a box's width and height, to each side, as in a photo of the thing.


@dataclass(frozen=True)
class RecurringThing:
    """What it is taught from, and where else it is."""

    pictures: list[Pixels]
    boxes: dict[Path, Box | None]
    """For every other photo. None where it is absent."""
    later_pictures: dict[Path, Pixels] = field(default_factory=dict)
    """Its box in up to two of those photos, as when it is taught again on a robot."""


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
        later = {photo: crop(read_image(photo), box) for photo, box in list(others.items())[:2]}
        things.append(RecurringThing(pictures, {photo: others.get(photo) for photo in rest}, later))
    return things, by_photo


def read_strangers(data: Path, kind: str) -> tuple[list[RecurringThing], dict[Path, list[Box]]]:
    """Return things of a kind in COCO, and other photos, each with the box of another one."""
    coco = read_json(data / "coco_indoor/annotations.json")
    [category] = (entry["id"] for entry in coco["categories"] if entry["name"] == kind)
    entries = [e for e in coco["annotations"] if e["category_id"] == category and not e["iscrowd"]]
    boxes = _coco_boxes(data / "coco_indoor", coco | {"annotations": entries}).values()
    largest = dict(sorted(boxes, key=lambda found: found[1].area))
    by_size = sorted(largest.items(), key=lambda found: -found[1].area)
    # Things are taught from close by, and asked for from further away.
    count = KINDS[kind]
    taught, searched = by_size[: _TAUGHT * count], by_size[_TAUGHT * count :][:count]
    absent = dict[Path, Box | None]((photo, None) for photo, _ in searched)
    things = [RecurringThing([crop(read_image(p), _widened(box))], absent) for p, box in taught]
    return things, {photo: [box] for photo, box in searched}


def _labelled(folder: Path, room: Room) -> dict[int, tuple[Path, Box]]:
    if room == "tabletop":
        rows = (row for _, row in read_json_lines(folder / "objects.jsonl"))
        return {n: (folder / row["image"], Box(*row["box"])) for n, row in enumerate(rows)}
    return _coco_boxes(folder, read_json(folder / "annotations.json"))


def _coco_boxes(folder: Path, coco: dict[str, Any]) -> dict[int, tuple[Path, Box]]:
    paths = {i["id"]: folder / "images" / Path(i["file_name"]).name for i in coco["images"]}
    return {
        entry["id"]: (paths[entry["image_id"]], Box(x, y, x + width, y + height))
        for entry in coco["annotations"]
        for x, y, width, height in [entry["bbox"]]
    }


def _widened(box: Box) -> Box:
    x, y = _MARGIN * (box.x_max - box.x_min), _MARGIN * (box.y_max - box.y_min)
    return Box(box.x_min - x, box.y_min - y, box.x_max + x, box.y_max + y)
