"""Where the camera was at each of its frames, by TF."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from cape_model.config import Settings
from cape_model.core.answer import Referent
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Triple, triple
from cape_model.core.reasons import Cause
from cape_model.recording.camera import JUMP, Frame
from cape_model.recording.transforms import Transforms
from cape_model.space.frames import move_referent

_ROBOT = "base_link"  # Its z is up, by REP 105.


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
        config = self._settings()
        with suppress(CapeError):
            if fixed := config.space.fixed_frame or config.target_frame:
                return self._transform(fixed, image, stamp)
        return None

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
            stamp=image.stamp,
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

    def _transform(self, target: str, image: Frame, stamp: int = 0) -> Array:
        target, source = target.lstrip("/"), image.message.header.frame_id.lstrip("/")
        if target == source:
            return np.eye(4)
        if not source:
            raise CapeError(f"no position in {target}: the camera's images have no frame_id")
        try:
            if image.run not in (None, self._run):
                raise CapeError("the clock has jumped back since the image")
            return self.transforms.lookup(target, source, stamp or image.stamp)
        except CapeError as error:
            raise CapeError(f"no transform from {source} to {target}: {error}") from error
