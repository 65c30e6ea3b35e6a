"""The chosen frames as a data set to correct in CVAT or Label Studio."""

import json
from pathlib import Path

from PIL import Image

from cape_model.core.geometry import Size
from cape_model.core.images import size_of
from cape_model.datasets.manifest import Reference, write_manifest
from cape_model.language.loading import target_of
from cape_model.replay.player import Replayed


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
        gesture, noun = answer.gesture, target_of(answer.sentence).noun.split()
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
