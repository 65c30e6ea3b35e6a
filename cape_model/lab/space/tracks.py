"""Scores the tracker on staged films."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from cape_model.core.images import size_of
from cape_model.lab.space.staging import RATE, Shot
from cape_model.tracking.tracker import State, Tracker


@dataclass
class TrackScore:
    """Counts over films."""

    films: int = 0
    frames: int = 0
    """Those with at least half of the object's box in the picture, hidden or not."""
    right: int = 0
    """Of those, the ones with a box at IoU 0.5 or more."""
    lost: int = 0
    switches: int = 0
    """Films in which a twin was ever reported as seen."""
    updates: int = 0
    seconds: float = 0.0
    """Of CPU time in the tracker."""

    def add(self, film: Iterable[Shot]) -> None:
        """Follow the first frame's box through a film."""
        shots = iter(film)
        first = next(shots)
        size, has_switched = size_of(first.image), False
        tracker = Tracker(first.image, first.box.clipped(size), 0.0)
        for number, shot in enumerate(shots, start=1):
            started = time.process_time()
            sighting = tracker.update(shot.image, number / RATE)
            self.seconds += time.process_time() - started
            self.updates += 1
            box, truth = sighting.box and sighting.box.clipped(size), shot.box.clipped(size)
            is_right = bool(box and box.iou(truth) >= 0.5)
            if truth.area >= shot.box.area / 2:
                self.frames += 1
                self.right += is_right
                self.lost += sighting.state == State.LOST
            if box and sighting.state == State.SEEN and not is_right:
                has_switched |= any(box.iou(twin.clipped(size)) >= 0.5 for twin in shot.twins)
        self.films += 1
        self.switches += has_switched

    def to_json(self) -> dict[str, float]:
        """Return shares in place of counts."""
        frames = max(self.frames, 1)
        return {
            "films": self.films,
            "iou_0.5": round(self.right / frames, 4),
            "lost": round(self.lost / frames, 4),
            "switches": self.switches,
            "cores": round(RATE * self.seconds / max(self.updates, 1), 3),
        }
