"""The chosen frames as a data set to correct in CVAT or Label Studio, and the way back."""

import json
import logging
from pathlib import Path

from PIL import Image

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Box, Size
from cape_model.core.images import size_of
from cape_model.core.utterance import Mention
from cape_model.datasets.coco import read_coco
from cape_model.datasets.manifest import Reference, read_manifest, write_manifest
from cape_model.language.word_list import parse
from cape_model.replay.player import Replayed

_log = logging.getLogger(__name__)


class Export:
    """A folder with `images/`, `manifest.jsonl` and `annotations.json`: one image a sentence."""

    def __init__(self, folder: Path, recording: str) -> None:
        self._folder, self._recording = folder, recording
        self._rows: list[tuple[Reference, Size]] = []
        (folder / "images").mkdir(parents=True)

    def add(self, replayed: Replayed) -> None:
        """Save an answer's frame, if it has one."""
        moment, answer = replayed.request.moment, replayed.answer
        if moment is None or answer.image_size is None:
            return
        pixels = moment.frame.pixels()
        path = self._folder / "images" / f"{self._recording}_{len(self._rows) + 1:05d}.png"
        Image.fromarray(pixels).save(path)
        gesture, noun = answer.gesture, (parse(answer.sentence).target or Mention()).noun.split()
        reference = Reference(
            image=path,
            sentence=answer.sentence,
            box=answer.referent.to_json()["box"] if answer.referent else None,
            target=noun[-1] if noun else None,
            group=self._recording,
            **(gesture.to_json() if gesture else {}),
        )
        self._rows.append((reference, size_of(pixels)))

    def close(self) -> None:
        """Write the two label files."""
        references = [reference for reference, _ in self._rows]
        write_manifest(self._folder / "manifest.jsonl", references, labelled_by="model-labelled")
        images, annotations = [], []
        for number, (row, (width, height)) in enumerate(self._rows, start=1):
            image = {"id": number, "file_name": row.image.name, "width": width, "height": height}
            images.append({**image, "caption": row.sentence})
            if box := row.true_box:
                bbox = [box.x_min, box.y_min, box.x_max - box.x_min, box.y_max - box.y_min]
                ids = {"id": number, "image_id": number, "category_id": 1}
                annotations.append(
                    {**ids, "bbox": bbox, "area": box.area, "iscrowd": 0, "segmentation": []}
                )
        content = {
            "info": {"description": "Model-labelled by cape replay"},
            "licenses": [],
            "categories": [{"id": 1, "name": "referent", "supercategory": ""}],
            "images": images,
            "annotations": annotations,
        }
        (self._folder / "annotations.json").write_text(json.dumps(content, indent=1))


def import_corrections(corrected: Path, manifest: Path) -> list[Reference]:
    """Return the exported rows with the boxes of a COCO file that a labelling tool wrote."""
    rows = read_manifest(manifest)
    boxes: dict[int, Box | None] = {}
    for image in read_coco(corrected):
        # The tools put folders or a hash before the name.
        index = next((i for i, row in enumerate(rows) if image.name.endswith(row.image.name)), None)
        if index is None:
            raise CapeError(f"{corrected}: {image.name} is not an image of {manifest}")
        if len(image.objects) > 1 or any(box.area <= 0 for _, box in image.objects):
            count = len(image.objects)
            raise CapeError(
                f"{corrected}: {image.name} has {count} boxes; leave one of some size, or none"
            )
        boxes[index] = image.objects[0][1] if image.objects else None
    if unseen := [row.image.name for index, row in enumerate(rows) if index not in boxes]:
        _log.warning(
            "%d images are not in %s and are left out: %s",
            len(unseen),
            corrected,
            ", ".join(unseen),
        )
    return [rows[index].model_copy(update={"box": box}) for index, box in sorted(boxes.items())]
