"""Recent depth frames, kept undecoded until a sentence needs one."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cape_model.config import Config, Settings
from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array
from cape_model.core.images import Pixels, size_of
from cape_model.core.keypoints import Gesture
from cape_model.core.turns import Turn
from cape_model.moments.frame_buffer import FrameBuffer
from cape_model.moments.poses import CameraPoses
from cape_model.recording.camera import JUMP, Frame
from cape_model.recording.depth import decode_depth, is_rectified
from cape_model.space.alignment import EdgeFit
from cape_model.space.checks import checked
from cape_model.space.frames import reproject
from cape_model.space.rulers import WrongScale
from cape_model.space.turning import turn_view

_MIN_INTERVAL = 0.09  # Seconds; the frames that are analysed come no closer either.
_SAME_INSTANT = 10_000_000  # Nanoseconds.
_UNTHINNED = 12  # Frames: as many as come while the pose node works on one.
_SAME_PLACE = 0.005  # Metres. No two lenses are closer.
_CLEARLY_BETTER = 1.3  # How much better than registered depth the depth as it came must fit.


@dataclass(frozen=True)
class DepthChoice:
    """The depth for one moment, or the reason why there is none."""

    frame: Frame | None = None
    lack: str = ""
    read: Callable[[Pixels, Gesture | None], DepthView] | None = None

    def view(self, image: Pixels, gesture: Gesture | None) -> DepthView:
        """Decode it, and hold it against the picture. Raises `CapeError` with the reason."""
        if self.read is None:
            raise CapeError(self.lack)
        return self.read(image, gesture)


class DepthStream:
    """Pairs colour frames with depth frames by their stamps. Any thread may call it."""

    def __init__(self, settings: Settings, poses: CameraPoses, megabytes: int = 0) -> None:
        """It keeps `megabytes` of frames, or else as many as the settings say."""
        self._settings, self._poses, self._megabytes = settings, poses, megabytes
        self._frames = FrameBuffer(megabytes or settings().timeline.buffer_megabytes)
        self._thinned_out: deque[tuple[float, Frame]] = deque(maxlen=_UNTHINNED)
        self._wanted: deque[int] = deque(maxlen=_UNTHINNED)
        self._lock = threading.Lock()
        self._last_stamp = -float("inf")
        self._camera_info: Any = None
        self._depth_info: Any = None
        self._wrong_scale = ""
        """What the last person who pointed has shown. It holds while nobody does."""

    def add_camera_info(self, message: Any) -> None:
        """Take the colour camera's `CameraInfo`."""
        self._camera_info = message

    def add_depth_info(self, message: Any) -> None:
        """Take the depth camera's own `CameraInfo`."""
        self._depth_info = message

    def add(self, frame: Frame, arrival: float) -> None:
        """Take a depth frame."""
        frame.ensure_stamp(arrival)
        with self._lock:
            self._forget_if_after(frame.stamp)
            is_wanted = any(abs(frame.stamp - stamp) <= _SAME_INSTANT for stamp in self._wanted)
            if is_wanted or abs(frame.stamp / 1e9 - self._last_stamp) >= _MIN_INTERVAL:
                self._last_stamp = frame.stamp / 1e9
                self._frames.megabytes = (
                    self._megabytes or self._settings().timeline.buffer_megabytes
                )
                self._frames.add(arrival, frame)
            else:
                self._thinned_out.append((arrival, frame))

    def keep_for(self, colour: Frame) -> None:
        """Spare the depth frame of the same instant from thinning, whenever it arrives."""
        with self._lock:
            if self._wanted and colour.stamp < self._wanted[-1] - JUMP:
                self._forget_if_after(colour.stamp)
            self._wanted.append(colour.stamp)
            for arrival, frame in self._thinned_out:
                is_twin = abs(frame.stamp - colour.stamp) <= _SAME_INSTANT
                if is_twin and not self._frames.stamped(frame.stamp):
                    self._frames.add(arrival, frame)

    def intrinsics(self) -> Intrinsics:
        """Return the colour camera's model, or raise `CapeError`."""
        if self._camera_info is None:
            raise CapeError("no camera info has arrived")
        return camera_model(self._camera_info, self._settings())

    def choose(self, colour: Frame, held: tuple[float, float] | None) -> DepthChoice:
        """Return the nearest depth frame, preferring one in which the arm was still out.

        `held` is when the point was held, in seconds from the colour frame.
        """
        with self._lock:
            frames = [*self._frames, *(frame for _, frame in self._thinned_out)]
        offsets = [((frame.stamp - colour.stamp) / 1e9, frame) for frame in frames]
        if not offsets:
            return DepthChoice(lack="no depth image has arrived")
        try:
            intrinsics = self.intrinsics()
        except CapeError as error:
            return DepthChoice(lack=str(error))
        close = [
            (offset, f)
            for offset, f in offsets
            if abs(offset) <= self._settings().timeline.max_depth_offset
        ]
        if not close:
            gap = min(abs(offset) for offset, _ in offsets)
            return DepthChoice(lack=f"the nearest depth image is {gap:.1f} s from the colour image")
        start, end = held or (0, 0)
        _, best = min(
            close, key=lambda pair: (not start - 0.02 <= pair[0] <= end + 0.02, abs(pair[0]))
        )
        return DepthChoice(best, read=partial(self._view, best, colour, intrinsics))

    def _forget_if_after(self, stamp: int) -> None:
        """After the clock has jumped back, old frames would pass for new ones of their stamps."""
        if self._last_stamp * 1e9 > stamp + JUMP:
            self._frames.clear()
            self._thinned_out.clear()
            self._last_stamp = -float("inf")

    def _view(
        self,
        depth: Frame,
        colour: Frame,
        camera: Intrinsics,
        image: Pixels,
        gesture: Gesture | None,
    ) -> DepthView:
        if self._wrong_scale and not gesture:
            raise CapeError(self._wrong_scale)
        self._check_whose_calibration(colour)
        as_recorded = Turn(-colour.quarters, size_of(image)).image(image)
        view = self._aligned(depth, colour, camera, as_recorded)
        view = turn_view(replace(view, up=self._poses.up_in(colour)), colour.quarters)
        try:
            view = checked(view, image, gesture, self._settings().space)
        except WrongScale as error:
            self._wrong_scale = str(error)
            raise
        self._wrong_scale = ""
        return view

    def _check_whose_calibration(self, colour: Frame) -> None:
        """Another name for the same place, as simulators give, is no other camera."""
        header = getattr(self._camera_info, "header", colour.message.header)
        own, other = (each.frame_id.lstrip("/") for each in (colour.message.header, header))
        apart = 0.0
        if own and other and own != other:
            with suppress(CapeError):
                apart = float(np.linalg.norm(self._poses.transforms.lookup(own, other, 0)[:3, 3]))
        if apart > _SAME_PLACE:
            raise CapeError(f"the calibration is of the camera {other}, and the image is of {own}")

    def _aligned(self, depth: Frame, colour: Frame, camera: Intrinsics, image: Pixels) -> DepthView:
        """Return the depth as the colour camera saw it: as it came, or registered."""
        space, motion = self._settings().space, self._motion(depth, colour)
        given = DepthView(decode_depth(depth.message, space.depth_unit), camera, size_of(image))
        if space.depth_is_aligned:
            return reproject(given.checked(), motion, camera)
        own, other = (frame.message.header.frame_id.lstrip("/") for frame in (depth, colour))
        is_apart, between = own and other and own != other, None
        if is_apart:
            with suppress(CapeError):
                between = self._poses.transforms.lookup(other, own, colour.stamp)

        lens = self._own_lens(given)
        if lens is None or (lens == camera and between is None):
            view = reproject(given.checked(), motion, camera)
        else:
            to_colour = motion if between is None else motion @ between
            view = reproject(replace(given, intrinsics=lens), to_colour, camera)
            with suppress(CapeError):  # Drivers that align may leave the depth's old calibration.
                as_it_came = reproject(given.checked(), motion, camera)
                fit, rival = (EdgeFit(each.metres, image) for each in (view, as_it_came))
                if rival.in_place > _CLEARLY_BETTER * fit.in_place and rival.agrees():
                    return as_it_came
        is_a_guess = is_apart and (lens is None or between is None)
        if is_a_guess and not EdgeFit(view.metres, image).agrees():
            raise CapeError(
                f"depth is in {own} and colour in {other}: give aligned depth, or the depth"
                " camera's own camera_info and TF, or set space.depth_is_aligned if it is"
            )
        return view

    def _own_lens(self, given: DepthView) -> Intrinsics | None:
        """Return the depth camera's model, if one has come that fits the depth image."""
        with suppress(CapeError):
            if self._depth_info is not None:
                lens = camera_model(self._depth_info, self._settings())
                height, width = given.metres.shape
                return DepthView(given.metres, lens, (width, height)).checked().intrinsics
        return None

    def _motion(self, depth: Frame, colour: Frame) -> Array:
        """Return how the colour camera moved since the depth image, as far as that is known."""
        then, now = self._poses.to_fixed(colour, depth.stamp), self._poses.to_fixed(colour)
        return np.eye(4) if then is None or now is None else np.linalg.inv(now) @ then


def camera_model(camera_info: Any, config: Config) -> Intrinsics:
    """Read a `CameraInfo` for the configured image, or raise `CapeError`."""
    kind = config.space.image
    rectified = is_rectified(config.image_topic) if kind == "auto" else kind == "rectified"
    if intrinsics := Intrinsics.of(camera_info, rectified=rectified):
        return intrinsics
    raise CapeError("the camera info is not calibrated")
