"""An answer beside its truth, and the stage at which it went wrong."""

import enum
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cape_model.core.answer import Answer, Status, Triple
from cape_model.core.geometry import Box, angle_between, pairwise_iou
from cape_model.core.keypoints import LINES, Gesture
from cape_model.evaluation.metrics import Outcome

Span = tuple[float, float]

RIGHT_IOU = 0.5
RIGHT_METRES = 0.15  # About as far as a gripper's own camera can make up for. Set.
_SLACK = 0.3  # Seconds to which a label knows its point's ends.
_RAY_TOLERANCE = 10.0  # Degrees by which both lines must miss the true box to count as wrong.


class Stage(str, enum.Enum):
    """Where a wrong answer is put down to. The first that applies counts."""

    NO_PERSON = "no person"
    WRONG_MOMENT = "wrong moment"
    WRONG_RAY = "wrong ray"
    NO_CANDIDATE = "no candidate"
    WRONG_CHOICE = "wrong choice"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Timing:
    """When a sentence came, and which points were around it, in seconds from the start."""

    heard: float
    frame: float | None = None
    """Of the frame that was answered from."""
    held: Span | None = None
    """The point in that frame."""
    points: tuple[Span, ...] = ()
    """Every point that was seen since the sentence before, or shortly before this one."""


@dataclass(frozen=True, kw_only=True)
class Case:
    """One sentence of an evaluation."""

    name: str
    """The image, or the time in the recording."""
    recording: str = ""
    """Its name, where there are several."""
    answer: Answer
    outcome: Outcome | None = None
    """None if there is no label."""
    true_position: Triple | None = None
    latency: float | None = None
    other_points: tuple[Gesture, ...] = ()
    """Points that may have been meant, and were not used."""
    timing: Timing | None = None
    true_held: Span | None = None
    """When the point that was meant is held, if the label says."""
    picture: bytes | None = None
    """The frame as a small JPEG, for the report."""
    pointing_picture: bytes | None = None
    """And that of the point, if it is another."""

    @property
    def is_right(self) -> bool | None:
        """Right is a box at IoU 0.5, or no box where there is no referent.

        A label with a position and no box takes an answer from any view that lies near it.
        """
        if self.outcome is None:
            return None
        if self.outcome.truth is None and self.true_position:
            return self.position_error is not None and self.position_error <= RIGHT_METRES
        if self.outcome.truth is None:
            return self.answer.referent is None
        return self.outcome.iou >= RIGHT_IOU

    @property
    def position_error(self) -> float | None:
        """In metres. A label with no box has no image, so its position is in `target_frame`."""
        found = self.answer.found
        position = found and found.position
        if found and self.outcome and self.outcome.truth is None:
            position = next(
                (r.position for r in self.answer.referents if r.candidate == found), None
            )
        return math.dist(position, self.true_position) if position and self.true_position else None

    @property
    def stage(self) -> Stage | None:
        """None unless the answer is wrong."""
        if self.outcome is None or self.is_right:
            return None
        answer, truth = self.answer.of_its_thing(), self.outcome.truth
        if answer.status in (Status.REJECTED, Status.ERROR):
            return Stage.NOT_RUN
        if truth is None:
            return Stage.WRONG_CHOICE if answer.referent else Stage.NO_CANDIDATE
        if (is_in_time := self._is_in_time()) is False and (
            answer.gesture or self._saw_the_point()
        ):
            return Stage.WRONG_MOMENT
        if answer.gesture is None or not _points_at(answer.gesture, truth):
            other_fits = is_in_time is None and any(_points_at(g, truth) for g in self.other_points)
            if answer.status == Status.NO_IMAGE or other_fits:
                return Stage.WRONG_MOMENT
            return Stage.WRONG_RAY if answer.gesture else Stage.NO_PERSON
        boxes = answer.considered or [candidate.box for candidate in answer.alternatives]
        found = (pairwise_iou([truth], boxes) >= RIGHT_IOU).any()
        return Stage.WRONG_CHOICE if found else Stage.NO_CANDIDATE

    def _is_in_time(self) -> bool | None:
        """Say whether the frame lies in the point that was meant, if both are known."""
        if not (self.true_held and self.timing and self.timing.frame is not None):
            return None
        return self.true_held[0] - _SLACK <= self.timing.frame <= self.true_held[1] + _SLACK

    def _saw_the_point(self) -> bool:
        assert self.true_held and self.timing
        first, last = self.true_held
        return any(start <= last and end >= first for start, end in self.timing.points)

    def to_json(self) -> dict[str, Any]:
        """Return a line of `--predictions`: the answer, and how it fared. No latencies, so that
        two runs give the same file."""
        frame = self.timing.frame if self.timing else None
        row = {**self.answer.to_json(), "name": self.name, "frame_time": frame}
        if self.outcome:
            row |= {"true_box": self.outcome.truth, "iou": round(self.outcome.iou, 4)}
            row |= {"right": self.is_right, "stage": self.stage and self.stage.value}
        return row


def _points_at(gesture: Gesture, box: Box) -> bool:
    grid = np.stack(np.meshgrid(np.linspace(*box[::2], 9), np.linspace(*box[1::2], 9)), axis=-1)
    origins = [np.array(gesture.origin(line)) for line in LINES]
    return any(
        angle_between(grid - o, gesture.fingertip - o).min() <= _RAY_TOLERANCE for o in origins
    )
