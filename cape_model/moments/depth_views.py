"""From a depth message to the depth of a colour frame: aligned, upright and checked."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from cape_model.config import Config, Settings
from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array
from cape_model.core.images import Pixels, size_of
from cape_model.core.keypoints import Gesture
from cape_model.core.turns import Turn
from cape_model.moments.poses import CameraPoses
from cape_model.recording.camera import Frame
from cape_model.recording.depth import decode_depth, is_rectified
from cape_model.space.alignment import EdgeFit
from cape_model.space.checks import checked
from cape_model.space.frames import reproject
from cape_model.space.rulers import WrongScale
from cape_model.space.turning import turn_view

# These are set, not fitted.
_SAME_PLACE = 0.005  # Metres. No two lenses are closer.
_CLEARLY_BETTER = 1.3  # How much better than registered depth the depth as it came must fit.


class DepthViews:
    """Knows the calibrations, which are the newest `CameraInfo` of each camera."""

    def __init__(self, settings: Settings, poses: CameraPoses) -> None:
        self._settings, self._poses = settings, poses
        self.camera_info: Any = None
        self.depth_info: Any = None
        self._wrong_scale = ""
        """What the last person who pointed has shown. It holds while nobody does."""

    def intrinsics(self) -> Intrinsics:
        """Return the colour camera's model, or raise `CapeError`."""
        if self.camera_info is None:
            raise CapeError("no camera info has arrived")
        return camera_model(self.camera_info, self._settings())

    def view(
        self,
        depth: Frame,
        colour: Frame,
        camera: Intrinsics,
        image: Pixels,
        gesture: Gesture | None,
    ) -> DepthView:
        """Return the depth of an upright image, or raise `CapeError` with the reason."""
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
        header = getattr(self.camera_info, "header", colour.message.header)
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
            return reproject(given.if_it_fits(), motion, camera)
        own, other = (frame.message.header.frame_id.lstrip("/") for frame in (depth, colour))
        is_apart, between = own and other and own != other, None
        if is_apart:
            with suppress(CapeError):
                between = self._poses.transforms.lookup(other, own, colour.stamp)

        lens = self._own_lens(given)
        if lens is None or (lens == camera and between is None):
            view = reproject(given.if_it_fits(), motion, camera)
        else:
            to_colour = motion if between is None else motion @ between
            view = reproject(replace(given, intrinsics=lens), to_colour, camera)
            with suppress(CapeError):  # Drivers that align may leave the depth's old calibration.
                as_it_came = reproject(given.if_it_fits(), motion, camera)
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
            if self.depth_info is not None:
                lens = camera_model(self.depth_info, self._settings())
                height, width = given.metres.shape
                return DepthView(given.metres, lens, (width, height)).if_it_fits().intrinsics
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
