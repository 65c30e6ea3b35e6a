"""What the camera has seen in the last minutes: the newest frame for each direction and place."""

import math
from collections import deque
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cape_model.config import Settings
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Size
from cape_model.core.turns import Turn
from cape_model.moments.depth_stream import DepthStream
from cape_model.moments.points import Moment
from cape_model.moments.poses import CameraPoses, PlacedFrame
from cape_model.recording.camera import Frame
from cape_model.space.trail import Arm
from cape_model.space.turning import turn_camera
from cape_model.space.viewpoint import Viewpoint

# These are set, not fitted.
_SAME_DIRECTION = 0.125  # Of the picture. Two frames that replace each other share three quarters.
_SAME_PLACE = 0.3  # Metres.
# Degrees a second. In an indoor exposure of 20 ms they smear a 70 degree picture of 640 pixels
# by one pixel, and by seven.
_STEADY, _SMEARED = 6.0, 40.0
_TWIN = 20_000_000  # Nanoseconds within which a depth frame is the colour frame's own.
_PATIENCE = 1.0  # Seconds for which a frame waits for its transform, and a third of it for depth.


@dataclass(frozen=True, kw_only=True)
class View(Moment):
    """A moment with depth, whose camera's pose is known."""

    frame: PlacedFrame
    viewpoint: Viewpoint
    is_steady: bool = True
    origin: "View | None" = None
    """Once a sentence weighs it: the sentence's own moment."""
    arm: Arm | None = None
    """And the arm that points in that."""

    @property
    def nbytes(self) -> int:
        """Of its two messages."""
        depth = self.depth and self.depth.frame
        return self.frame.nbytes + (depth.nbytes if depth else 0)


class ViewMemory:
    """Keeps frames as they came, and looks at none. Any thread may read `views`."""

    def __init__(self, settings: Settings, poses: CameraPoses, depth: DepthStream) -> None:
        self._settings, self._poses, self._depth = settings, poses, depth
        self._arriving: deque[tuple[Moment, Size]] = deque(maxlen=16)
        self._slots: list[tuple[Viewpoint, View]] = []
        """Oldest first. A slot keeps its first viewpoint, or a slow turn would drag it along."""
        self.views: tuple[View, ...] = ()
        """Newest first."""

    def see(self, frame: Frame, time: float, size: Size) -> None:
        """Take a keyframe's image, whose depth and transform may be yet to come."""
        if self._settings().target_frame or self._settings().space.fixed_frame:
            self._arriving.append((Moment(frame, time), size))

    def tick(self, now: float) -> None:
        """Keep the frames that are complete, and let go of what is too old or too much."""
        while self._arriving:
            moment, size = self._arriving[0]
            waited = abs(now - moment.time)
            view = self.view_of(moment, size)
            depth = view and view.depth and view.depth.frame
            is_twin = depth and abs(depth.stamp - moment.frame.stamp) < _TWIN
            if view and depth and (is_twin or waited > _PATIENCE / 3):
                self._keep(view)
            elif waited <= _PATIENCE:
                break
            self._arriving.popleft()
        config = self._settings().search
        newest = now if math.isfinite(now) else 0.0
        oldest = newest - max(config.max_age, _PATIENCE + config.wait)  # A search needs its own.
        slots = [slot for slot in self._slots if slot[1].time >= oldest]
        excess = sum(view.nbytes for _, view in slots) - config.buffer_megabytes * 2**20
        while excess > 0 and slots[1:]:
            excess -= slots.pop(0)[1].nbytes
        self._slots, self.views = slots, tuple(view for _, view in reversed(slots))

    def view_of(self, moment: Moment, size: Size) -> View | None:
        """Return a recent moment as a view, if its pose and the calibration are known."""
        if isinstance(moment, View):
            return moment
        if (frame := self._poses.placed(moment.frame)) is None:
            return None
        try:
            camera = turn_camera(self._depth.views.intrinsics(), frame.quarters)
        except CapeError:
            return None
        viewpoint = Viewpoint(frame.pose @ Turn(-frame.quarters, size).matrix, camera, size)
        known: dict[str, Any] = vars(moment) | {"frame": frame}
        known["depth"] = moment.depth or self._depth.choose(frame, None)
        return View(**known, viewpoint=viewpoint)

    def _keep(self, view: View) -> None:
        rate, epoch = self._poses.turning_rate(view.frame), _epoch(view)
        slots = [slot for slot in self._slots if _epoch(slot[1]) == epoch]
        if rate <= _SMEARED:
            same = next((slot for slot in slots if _is_same(slot[0], view.viewpoint)), None)
            slots = [slot for slot in slots if slot is not same]
            view = replace(view, is_steady=rate <= _STEADY)
            slots.append((same[0] if same else view.viewpoint, view))
        self._slots = slots


def _epoch(view: View) -> tuple[int | None, str]:
    """Poses from before the clock jumped back, or in another frame, say nothing of today's."""
    return view.frame.run, view.frame.fixed_frame


def _is_same(first: Viewpoint, second: Viewpoint) -> bool:
    if np.linalg.norm(first.place - second.place) > _SAME_PLACE:
        return False
    x, y, z = second.pose[:3, 2] @ first.pose[:3, :3]
    return bool((np.abs([x, y]) * first.camera.focal <= _SAME_DIRECTION * z).all())
