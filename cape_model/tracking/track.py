"""One referent, followed in the image and in space."""

from contextlib import suppress
from dataclasses import dataclass, replace

import cv2
import numpy as np

from cape_model.core.answer import Candidate, Referent
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Box, Size, triple
from cape_model.core.images import Pixels, size_of
from cape_model.core.objects import Objects
from cape_model.core.reasons import NO_DEPTH_ON_IT, Cause
from cape_model.moments.depth_stream import DepthStream
from cape_model.moments.poses import CameraPoses
from cape_model.recording.camera import Frame
from cape_model.recording.messages import Fields, stamp_fields
from cape_model.recording.referent_messages import whereabouts_fields
from cape_model.space.locating import locate
from cape_model.space.rulers import check_things
from cape_model.tracking.anchor import Anchor
from cape_model.tracking.tracker import Odometry, Sighting, State, Tracker

# These are set, not fitted.
_SIDE = 640  # Frames are shrunk to this, by a whole factor.
_SMALLEST = 14  # Pixels. A thing that would get smaller is followed at twice the resolution.
_DEPTH_INTERVAL = 280_000_000  # Nanoseconds. Decoding depth costs half as much as tracking does.
_WITHIN = 0.7  # About the share of a cut box that must lie in the expected one.


@dataclass(frozen=True)
class TrackUpdate:
    """The referent in one frame."""

    answer_id: int
    referent: Referent
    """As in the answer, but for its stamp, position and detail."""
    image_size: Size
    state: State
    box: Box | None
    likeness: float
    last_seen: int

    def fields(self) -> Fields:
        """Return the plain values of a `ReferentTrack`."""
        referent = self.referent
        fields: Fields = {
            **whereabouts_fields(referent),
            "id": referent.track_id,
            "answer_id": self.answer_id,
            "answer_status": int(referent.status),
            "label": referent.candidate.label if referent.candidate else "",
            "state": int(self.state),
            "likeness": self.likeness,
            "last_seen": stamp_fields(self.last_seen),
            **dict(zip(("image_width", "image_height"), self.image_size, strict=True)),
        }
        return fields | ({"has_box": True, **self.box._asdict()} if self.box else {})


class Track:
    """Begins at an answer's image, and takes each later frame."""

    def __init__(
        self,
        answer_id: int,
        referent: Referent,
        image: Frame,
        poses: CameraPoses,
        depth: DepthStream | None,
    ) -> None:
        assert referent.candidate
        self._answer_id, self._referent = answer_id, referent
        self._poses, self._depth = poses, depth
        pixels, box = image.pixels(), referent.candidate.box
        self._size, self._shrink = size_of(pixels), -(-max(pixels.shape) // _SIDE)
        if np.sqrt(box.area) < _SMALLEST * self._shrink:
            self._shrink = -(-self._shrink // 2)
        self.image, self._pose = image, poses.to_fixed(image)
        self._seen_at = self._measured_at = image.stamp
        self._tracker = Tracker(self._small(pixels), _scaled(box, 1 / self._shrink), self._time)
        self._anchor: Anchor | None = None
        self._lack, self._label = "", referent.candidate.label
        self._was_placed = referent.candidate.position is not None
        self._anchor_at(referent.candidate)

    def update(self, image: Frame) -> TrackUpdate:
        """Find it in a frame. Raises `CapeError` if that cannot be decoded."""
        pixels = image.pixels()
        if size_of(pixels) != self._size:
            return self.ended("the camera's image has changed its size", image)
        before, self._pose, self.image = self._pose, self._poses.to_fixed(image), image
        resting = self._anchor.seen_from(self._pose) if self._anchor else None
        found = self._tracker.update(
            self._small(pixels), self._time, self._odometry(resting, before)
        )
        box, anchor = found.box and _scaled(found.box, self._shrink), None
        if box and found.state == State.SEEN:
            self._seen_at = image.stamp
            self._place(box, pixels, is_clear=found.is_clear)
            anchor = self._anchor
        elif found.state == State.PREDICTED and self._anchor:
            is_in_view = box and box.clipped(self._size) == box
            anchor = self._anchor.moved_to(box, self._pose) if box else resting
            anchor = anchor if is_in_view else resting or anchor
        return self._report(replace(found, box=box), anchor, image)

    def ended(self, why: str, image: Frame | None = None) -> TrackUpdate:
        """Say that it is lost."""
        return self._report(Sighting(State.LOST, detail=why), None, image or self.image)

    @property
    def _time(self) -> float:
        return self.image.stamp / 1e9

    def _small(self, pixels: Pixels) -> Pixels:
        factor = 1 / self._shrink
        return cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)

    def _odometry(self, resting: Anchor | None, before: Array | None) -> Odometry:
        if resting is None or resting.pose is None:
            return Odometry()
        turn, box, shrink = None, resting.box, np.diag([1, 1, self._shrink])
        if before is not None:
            turn = shrink @ resting.turn_between(before, resting.pose) @ np.linalg.inv(shrink)
        return Odometry(turn, knows_place=True, box=box and _scaled(box, 1 / self._shrink))

    def _place(self, box: Box, pixels: Pixels, *, is_clear: bool) -> None:
        """A hand in front of it, or the picture's edge through it, would give another depth."""
        is_whole = min(*box[:2], *np.subtract(self._size, box[2:])) > 0
        if self._anchor and not is_whole and (resting := self._anchor.seen_from(self._pose)):
            self._anchor = resting if resting.box and _overlaps(resting.box, box) else None
            if self._anchor:
                return
        if self._anchor:
            self._anchor = self._anchor.moved_to(box, self._pose)
        is_due = self.image.stamp - self._measured_at >= _DEPTH_INTERVAL or not self._anchor
        if self._depth and is_clear and is_due:
            self._measure(self._depth, box, pixels)

    def _measure(self, depth: DepthStream, box: Box, pixels: Pixels) -> None:
        """Anchor the box anew, by this frame's depth."""
        self._measured_at = self.image.stamp
        thing = Objects(np.array([box]), [self._label], {"objectness": np.ones(1)})
        try:
            view = depth.choose(self.image, None).view(pixels, None)
            if not self._was_placed:  # Its size may be why.
                check_things(thing, view)
        except CapeError as error:
            self._lack, self._anchor = str(error), None
            return
        found = locate(thing, view)
        assert found.positions is not None and found.position_stddevs is not None
        position, spread = found.positions[0], found.position_stddevs[0]
        self._lack = NO_DEPTH_ON_IT
        if np.isfinite(position).all():
            self._anchor = Anchor.of(view.intrinsics, self._size, box, position, spread, self._pose)

    def _anchor_at(self, candidate: Candidate) -> None:
        if self._depth and candidate.position:
            measured = np.array(candidate.position), np.array(candidate.position_stddev)
            with suppress(CapeError):
                camera = self._depth.views.intrinsics()
                self._anchor = Anchor.of(camera, self._size, candidate.box, *measured, self._pose)

    def _report(self, found: Sighting, anchor: Anchor | None, image: Frame) -> TrackUpdate:
        reasons = [Cause.NOT_IN_SIGHT.of(found.detail)] if found.detail else []
        reasons += [Cause.NO_POSITION.of(self._lack)] if self._lack and not self._anchor else []
        referent = replace(
            self._referent, position=None, cuboid=None, ray=None, reasons=tuple(reasons)
        )
        if anchor:
            covariance = tuple(np.diag(anchor.stddev**2).ravel().tolist())
            referent = replace(referent, position=triple(anchor.position), covariance=covariance)
        referent = self._poses.moved(referent, image)
        return TrackUpdate(
            self._answer_id,
            referent,
            self._size,
            found.state,
            found.box,
            found.likeness,
            self._seen_at,
        )


def _scaled(box: Box, factor: float) -> Box:
    return Box(*(edge * factor for edge in box))


def _overlaps(whole: Box, part: Box) -> bool:
    """Whether a box that the picture's edge cuts is part of an expected one."""
    return whole.iou(part) >= _WITHIN * part.area / max(whole.area, part.area)
