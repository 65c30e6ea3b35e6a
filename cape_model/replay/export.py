"""The chosen frames as a data set to correct in CVAT or Label Studio."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from cape_model.core.answer import Answer, Status
from cape_model.core.errors import CapeError
from cape_model.core.files import naming, write_atomically
from cape_model.core.geometry import Size
from cape_model.core.images import size_of
from cape_model.core.text_files import write_json_lines
from cape_model.datasets.manifest import Reference, manifest_row
from cape_model.evaluation.cases import Case, Stage
from cape_model.language.loading import default_parser
from cape_model.pipeline.requests import Request
from cape_model.replay.labels import Label
from cape_model.replay.player import Replayed

_log = logging.getLogger(__name__)

_REPLIES = ("correction", "confirm", "cancel")


@dataclass(frozen=True)
class _Saved:
    path: Path
    size: Size
    noun: str | None


class Export:
    """A folder with `images/`, `manifest.jsonl` and `annotations.json`: one image a sentence."""

    def __init__(self, folder: Path, recording: str) -> None:
        self._folder, self._recording = folder, recording
        self._frames: list[_Saved | None] = []
        with naming(folder):
            (folder / "images").mkdir(parents=True)

    def add(self, replayed: Replayed) -> None:
        """Save an answer's frame. Call this for every answer, in order."""
        self._frames.append(self._save(replayed))

    def _save(self, replayed: Replayed) -> _Saved | None:
        """A reply such as "the red one" means nothing without its question, so it is left out."""
        request = replayed.request
        if request.moment is None or (request.follows and not _has_its_own_point(request)):
            return None
        said = request.utterance or default_parser().parse(replayed.answer.sentence)
        if said.act in _REPLIES or (said.target and said.target.is_it):
            return None
        number = 1 + sum(frame is not None for frame in self._frames)
        path = self._folder / "images" / f"{self._recording}_{number:05d}.png"
        try:
            pixels = request.moment.frame.pixels()
        except CapeError:  # The answer has reported the damaged frame.
            return None
        with naming(path):
            Image.fromarray(pixels).save(path)
        words = said.target.noun.split() if said.target else []
        return _Saved(path, size_of(pixels), words[-1] if words else None)

    def finish(self, cases: Sequence[Case], labels: Mapping[int, Label]) -> None:
        """Write the two label files. `labels` are by the index of their case."""
        rows, exported = [], []
        for index, (frame, case) in enumerate(zip(self._frames, cases, strict=True)):
            if frame is None:
                continue
            label = labels.get(index)
            if label is None and not _was_looked_for(case.answer):
                frame.path.unlink()  # A row with no box would say that the thing is not there.
                continue
            reference = self._reference(frame, case, label)
            rows.append(manifest_row(reference, self._folder, _labelled_by(label)))
            exported.append((reference, frame.size))
        write_json_lines(self._folder / "manifest.jsonl", rows)
        coco = json.dumps(_as_coco(exported), indent=1)
        write_atomically(self._folder / "annotations.json", coco.encode())
        if left_out := len(cases) - len(rows):
            _log.info("Not exported: %d replies and sentences that were not looked for", left_out)

    def _reference(self, frame: _Saved, case: Case, label: Label | None) -> Reference:
        answer = case.answer
        our_box = answer.found.to_json()["box"] if answer.found else None
        if label and label.gesture:
            keypoints = label.gesture.to_json()
        elif answer.gesture and case.stage != Stage.WRONG_MOMENT:
            keypoints = answer.gesture.to_json()
        else:  # The point of another moment is not aimed at the label's box.
            keypoints = {}
        return Reference(
            image=frame.path,
            sentence=answer.sentence,
            box=label.box if label else our_box,
            target=frame.noun,
            group=self._recording,
            **keypoints,
        )


def _has_its_own_point(reply: Request) -> bool:
    """A plain "that one" with a point is a whole reference, though it answers a question."""
    if not (reply.moment and reply.utterance and (target := reply.utterance.target)):
        return False
    is_plain = not (target.words or target.plural)
    return is_plain and any(point.held == reply.moment.held for point in reply.candidates)


def _was_looked_for(answer: Answer) -> bool:
    return answer.of_its_thing().status in (Status.RESOLVED, Status.AMBIGUOUS, Status.NOT_FOUND)


def _labelled_by(label: Label | None) -> str:
    if label is None:
        return "model-labelled"
    if label.gesture:
        return "the recording's labels"
    return "the recording's labels; keypoints model-labelled"


def _as_coco(rows: Sequence[tuple[Reference, Size]]) -> dict[str, object]:
    images, annotations = [], []
    for number, (row, (width, height)) in enumerate(rows, start=1):
        image = {"id": number, "file_name": row.image.name, "width": width, "height": height}
        images.append({**image, "caption": row.sentence})
        if box := row.true_box:
            bbox = [box.x_min, box.y_min, box.x_max - box.x_min, box.y_max - box.y_min]
            ids = {"id": number, "image_id": number, "category_id": 1}
            annotations.append(
                {**ids, "bbox": bbox, "area": box.area, "iscrowd": 0, "segmentation": []}
            )
    return {
        "info": {"description": "By cape replay. manifest.jsonl says where each box is from"},
        "licenses": [],
        "categories": [{"id": 1, "name": "referent", "supercategory": ""}],
        "images": images,
        "annotations": annotations,
    }
