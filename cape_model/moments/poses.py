"""Where the camera was at each of its frames, by TF."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from cape_model.config import Settings
from cape_model.core.answer import Referent
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Triple, angle_between, triple
from cape_model.core.reasons import Cause
from cape_model.recording.camera import JUMP, Frame
from cape_model.recording.transforms import Transforms
from cape_model.space.frames import move_referent

_ROBOT = "base_link"  # Its z is up, by REP 105.
_ODOMETRY = "odom"  # By the same, things stay put in it while the base drives.
_INSTANT = 100_000_000  # Nanoseconds over which the camera's turning is measured.


@dataclass(frozen=True, kw_only=True)
class PlacedFrame(Frame):
    """A frame that keeps its camera's pose, since TF soon forgets it."""

    fixed_frame: str
    pose: Array = field(compare=False)
    as_of: int
    """The stamp at which a `target_frame` that moves is taken. A client's TF forgets too."""


class CameraPoses:
    """A frame from before the clock jumped back has no pose: its stamp now means another time."""

    def __init__(self, settings: Settings, transforms: Transforms) -> None:
        self._settings, self.transforms = settings, transforms
        self._run = self._newest_stamp = 0

    def see(self, frame: Frame) -> Frame:
        """Watch the camera's clock, which jumps back with a looped bag or a restarted simulator.

        Returns the frame with its `run`.
        """
        if frame.stamp < self._newest_stamp - JUMP:
            self._run += 1
            self.transforms.start_over(frame.stamp)
        self._newest_stamp = frame.stamp
        return replace(frame, run=self._run)

    def up_in(self, image: Frame, *, latest: bool = False) -> Triple | None:
        """Return which way TF says is up, in the frame that the image names."""
        if isinstance(image, PlacedFrame):
            return triple(image.pose[2, :3])
        own, config = image.message.header.frame_id.lstrip("/"), self._settings()
        for name in (config.space.fixed_frame, _ROBOT, config.target_frame):
            if name and name.lstrip("/") != own:
                with suppress(CapeError):
                    stamp = 0 if latest else image.stamp
                    return triple(self.transforms.lookup(name.lstrip("/"), own, stamp)[2, :3])
        return None

    def frame_for(self, image: Frame) -> str:
        """Name the frame that positions in this image are given in."""
        return self._settings().target_frame.lstrip("/") or image.message.header.frame_id

    def to_target(self, image: Frame) -> Array:
        """Return the transform from the camera at the image's stamp, or raise `CapeError`."""
        return self._transform(self.frame_for(image), image)

    def to_fixed(self, image: Frame, stamp: int = 0) -> Array | None:
        """The same for the frame in which things stay put. None if that is not known."""
        with suppress(CapeError):
            if fixed := self._fixed_frame(image):
                return self._transform(fixed, image, stamp)
        return None

    def placed(self, image: Frame) -> PlacedFrame | None:
        """Return the image with its pose, if a fixed frame other than its own gives one."""
        fixed, pose = self._fixed_frame(image), self.to_fixed(image)
        if pose is None or fixed == image.message.header.frame_id.lstrip("/"):
            return None
        own = image.message, image.quarters, image.run
        return PlacedFrame(*own, fixed_frame=fixed, pose=pose, as_of=image.stamp)

    def turning_rate(self, image: PlacedFrame) -> float:
        """Return the degrees a second at which the camera's axis moved. 0 if TF has only begun."""
        if (before := self.to_fixed(image, image.stamp - _INSTANT)) is None:
            return 0.0
        return float(angle_between(before[:3, 2], image.pose[:3, 2])) * 1e9 / _INSTANT

    def stamp_for(self, image: Frame) -> int:
        """Return the stamp at which positions from this image hold in `frame_for`."""
        if not isinstance(image, PlacedFrame):
            return image.stamp
        own = image.message.header.frame_id.lstrip("/")
        is_moving = self.frame_for(image).lstrip("/") not in (image.fixed_frame, own)
        return image.as_of if is_moving else image.stamp

    def lacks_transform(self, image: Frame) -> bool:
        """Say whether `to_target` would raise."""
        with suppress(CapeError):
            self.to_target(image)
            return False
        return True

    def moved(self, referent: Referent, image: Frame) -> Referent:
        """Take a referent from its image's frame to the target, or say why it cannot be."""
        referent = replace(
            referent,
            stamp=self.stamp_for(image),
            camera_frame=image.message.header.frame_id,
            frame=self.frame_for(image),
        )
        if not (referent.position or referent.ray):
            return referent
        try:
            return move_referent(referent, self.to_target(image))
        except CapeError as error:
            without = replace(referent, position=None, cuboid=None, ray=None, from_mask=False)
            return without.noting(Cause.NO_TRANSFORM.of(str(error)))

    def _fixed_frame(self, image: Frame) -> str:
        config = self._settings()
        if isinstance(image, PlacedFrame):
            return image.fixed_frame
        if config.target_frame and not config.space.fixed_frame:
            with suppress(CapeError):
                self.transforms.lookup(_ODOMETRY, image.message.header.frame_id.lstrip("/"), 0)
                return _ODOMETRY
        return (config.space.fixed_frame or config.target_frame).lstrip("/")

    def _transform(self, target: str, image: Frame, stamp: int = 0) -> Array:
        target, source = target.lstrip("/"), image.message.header.frame_id.lstrip("/")
        if target == source:
            return np.eye(4)
        if not source:
            raise CapeError(f"no position in {target}: the camera's images have no frame_id")
        try:
            if image.run not in (None, self._run):
                raise CapeError("the clock has jumped back since the image")
            if stamp or not isinstance(image, PlacedFrame):
                return self.transforms.lookup(target, source, stamp or image.stamp)
            if target == image.fixed_frame:
                return image.pose
            return self.transforms.lookup(target, image.fixed_frame, image.as_of) @ image.pose
        except CapeError as error:
            raise CapeError(f"no transform from {source} to {target}: {error}") from error
