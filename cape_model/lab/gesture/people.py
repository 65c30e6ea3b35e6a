"""The photos and videos of people who point or do not, in the folder of test data."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Box, Point
from cape_model.core.images import Pixels, read_image
from cape_model.core.keypoints import Side
from cape_model.datasets.coco import read_coco
from cape_model.datasets.manifest import Row, read_manifest, read_rows

Source = Literal["pointing", "gestures", "coco", "videos"]

_FOLDS = 4
_AT_REST = Path(__file__).with_name("people_at_rest.json")
_HAND_HELD = {
    "apple", "banana", "book", "bottle", "bowl", "cake", "carrot", "cell phone", "cup", "donut",
    "fork", "hair drier", "hot dog", "knife", "orange", "pizza", "remote", "sandwich", "scissors",
    "spoon", "sports ball", "teddy bear", "toothbrush", "wine glass",
}  # fmt: skip
_EVERY_NTH_FRAME = 3
RISE, _MARGIN = 0.45, 0.1  # Seconds before a point in which the arm moves; of doubt at its ends.


@dataclass(frozen=True)
class Shot:
    """One picture of people."""

    source: Source
    room: str
    """What is left out together: a room with its people, or a part of COCO."""
    name: str
    pixels: Callable[[], Pixels]
    arm: Side | Point | None = None
    """The arm that points, or where its wrist is. None if nobody points."""
    is_at_rest: bool = False
    things: tuple[Box, ...] = ()
    """Those of a kind that one hand holds."""


class VideoPoint(Row):
    """A line of `videos/requests.jsonl`."""

    video: str
    point_start: float
    point_end: float
    arm: Side = "right"
    """Model-labelled: all nine points of the three videos are made with the right arm."""


class _Signal(Row):
    image: str
    person: str
    gesture: str
    pointing: bool


def read_shots(data: Path) -> list[Shot]:
    """List every picture."""
    at_rest = set(json.loads(_AT_REST.read_text())["photos"])
    shots = []
    for name in ("named", "not_pointing"):
        for row in read_manifest(data / "pointing" / f"{name}.jsonl"):
            room, _, rest = str(row.group).partition("_")
            load, is_idle = partial(read_image, row.image), row.image.stem in at_rest
            room = _coco_part(rest) if room == "coco" else room
            shots.append(Shot("pointing", room, row.image.stem, load, row.wrist, is_idle))
    for signal in read_rows(data / "gestures/labels.jsonl", _Signal):
        load = partial(read_image, data / "gestures" / signal.image)
        side: Side = "left" if signal.gesture == "left" else "right"
        room = f"gestures_{signal.person}"
        shots.append(Shot("gestures", room, signal.image, load, side if signal.pointing else None))
    for photo in read_coco(data / "coco_indoor/annotations.json"):
        if any(name == "person" for name, _ in photo.objects):
            stem, load = photo.path.stem, partial(read_image, photo.path)
            things = tuple(box for name, box in photo.objects if name in _HAND_HELD)
            shots.append(Shot("coco", _coco_part(stem), stem, load, None, stem in at_rest, things))
    for video, points in read_video_points(data).items():
        for time, pixels in video_frames(video):
            name, load = f"{video.stem} {time:.1f} s", partial(np.copy, pixels)
            arms = [
                p.arm for p in points if p.point_start + _MARGIN <= time <= p.point_end - _MARGIN
            ]
            if arms and round(10 * time) % 2 == 0:
                shots.append(Shot("videos", video.stem, name, load, arms[0]))
            elif time < points[0].point_start - RISE:
                shots.append(Shot("videos", video.stem, name, load, is_at_rest=True))
    return shots


def folds_of(shots: Sequence[Shot]) -> dict[str, int]:
    """Deal the rooms out to folds, so that no two rooms of the real photos share one.

    Each gets a part of COCO.
    """
    photos = Counter(shot.room for shot in shots if shot.arm and shot.source == "pointing")
    points = Counter(shot.room for shot in shots if shot.arm)
    parts = [_coco_part(str(fold)) for fold in range(_FOLDS)]
    rooms = sorted(
        {shot.room for shot in shots} - {*parts}, key=lambda r: (-photos[r], -points[r], r)
    )
    return {room: number % _FOLDS for number, room in enumerate([*parts, *rooms])}


def read_video_points(data: Path) -> dict[Path, list[VideoPoint]]:
    """Return each video's points."""
    videos: dict[Path, list[VideoPoint]] = {}
    for row in read_rows(data / "videos/requests.jsonl", VideoPoint):
        videos.setdefault(data / "videos" / row.video, []).append(row)
    return videos


def video_frames(path: Path) -> Iterator[tuple[float, Pixels]]:
    """Yield every third frame with its time, which is about 10 Hz."""
    video, count = cv2.VideoCapture(str(path)), 0
    if not video.isOpened():
        raise CapeError(f"{path}: not a video that can be read")
    while (frame := video.read()[1]) is not None:
        if count % _EVERY_NTH_FRAME == 0:
            yield count / video.get(cv2.CAP_PROP_FPS), cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
        count += 1


def _coco_part(number: str) -> str:
    return f"coco_{int(number) % _FOLDS}"
