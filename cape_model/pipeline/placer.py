"""Puts an answer where a robot needs it: on the object's own pixels, and in `target_frame`."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from cape_model.config import Config
from cape_model.core.answer import Answer
from cape_model.core.errors import CapeError, first_line
from cape_model.core.geometry import Array, Triple, triple
from cape_model.core.images import Pixels
from cape_model.core.referent import Referent
from cape_model.pipeline.keyframes import Keyframe
from cape_model.recording.camera import JUMP, Frame
from cape_model.recording.transforms import Transforms
from cape_model.space.frames import move_referent
from cape_model.space.masks import Segmenter, load_segmenter
from cape_model.space.referents import noted
from cape_model.space.refining import Shape, refine
from cape_model.space.turning import turn_answer, turn_shape

if TYPE_CHECKING:
    from cape_model.pipeline.requests import Request

_log = logging.getLogger(__name__)

ByMasks = Callable[[], tuple[Answer, Shape | None]]
"""Gives an answer as measured on masks, and its referent's shape. The first call is slow."""

_ROBOT = "base_link"  # Its z is up, by REP 105.
_RETRY_SECONDS = 60.0  # With no network, each try at loading the mask model waits for a time-out.


class Placer:
    """Never costs an answer: what fails is left out, and `detail` says why."""

    def __init__(self, config: Config, transforms: Transforms, *, live: bool) -> None:
        self.config, self.transforms, self._is_live = config, transforms, live
        self._run = self._newest_stamp = 0
        self._lock = threading.RLock()
        self._segmenter: tuple[str, float, Segmenter | CapeError] | None = None
        self._problems: dict[str, str] = {}

    @property
    def problems(self) -> list[str]:
        """What the last answer that needed it had to do without."""
        return list(filter(None, self._problems.copy().values()))

    def see(self, keyframe: Keyframe) -> Keyframe:
        """Watch the camera's clock, which jumps back with a looped bag or a restarted simulator.

        Returns the keyframe with the `run` of its image.
        """
        if (frame := keyframe.frame) is None:
            return keyframe
        if frame.stamp < self._newest_stamp - JUMP:
            self._run += 1
            self.transforms.start_over(frame.stamp)
        self._newest_stamp = frame.stamp
        return replace(keyframe, frame=replace(frame, run=self._run))

    def up_in(self, image: Frame, *, latest: bool = False) -> Triple | None:
        """Return which way TF says is up, in the frame that the image names."""
        own = image.message.header.frame_id.lstrip("/")
        for name in (self.config.space.fixed_frame, _ROBOT, self.config.target_frame):
            if name and name.lstrip("/") != own:
                with suppress(CapeError):
                    stamp = 0 if latest else image.stamp
                    return triple(self.transforms.lookup(name.lstrip("/"), own, stamp)[2, :3])
        return None

    def frame_for(self, image: Frame) -> str:
        """Name the frame that positions in this image are given in."""
        return self.config.target_frame.lstrip("/") or image.message.header.frame_id

    def to_target(self, image: Frame) -> Array:
        """Return the transform from the camera at the image's stamp, or raise `CapeError`."""
        return self._transform(self.frame_for(image), image)

    def to_fixed(self, image: Frame, stamp: int = 0) -> Array | None:
        """The same for the frame in which things stay put. None if that is not known."""
        with suppress(CapeError):
            if fixed := self.config.space.fixed_frame or self.config.target_frame:
                return self._transform(fixed, image, stamp)
        return None

    def should_wait(self, request: "Request", now: float) -> bool:
        """Say whether the transform at the request's image may yet arrive."""
        patience, moment = self.config.space.transform_wait, request.moment
        if not (self.config.target_frame and moment and now < moment.time + patience):
            return False
        if self._is_live and time.monotonic() - request.received > 2 + patience:
            return False  # Simulated time stops when a bag ends.
        return self.lacks_transform(moment.frame)

    def lacks_transform(self, image: Frame) -> bool:
        """Say whether `to_target` would raise."""
        with suppress(CapeError):
            self.to_target(image)
            return False
        return True

    def place(self, request: "Request", answer: Answer) -> tuple[Answer, ByMasks]:
        """List the referents in `target_frame`, with boxes in the camera's own pixels.

        That takes masks only if a setting says so.
        """
        space = self.config.space
        if request.depth and (answer.depth_lack or answer.found):
            self._report("depth", answer.depth_lack)
        by_masks = cache(partial(self._by_masks, request, answer))
        if space.outline or (space.always_mask and not self._is_live):
            return by_masks()[0], by_masks
        return self._in_target_frame(request, answer), by_masks

    def load_masks(self) -> Segmenter | CapeError:
        """Load the mask model unless it is loaded. Return it, or why it cannot be had."""
        with self._lock:
            name, now = self.config.space.mask_model, time.monotonic()
            kept = self._segmenter
            has_failed = kept and isinstance(kept[2], CapeError) and now > kept[1] + _RETRY_SECONDS
            if not kept or kept[0] != name or has_failed:
                try:
                    kept = name, now, load_segmenter(self.config)
                except CapeError as error:
                    kept = name, time.monotonic(), error
                self._segmenter = kept
            return kept[2]

    def _by_masks(self, request: "Request", answer: Answer) -> tuple[Answer, Shape | None]:
        shape = None
        if request.moment and any(referent.candidate for referent in answer.referents):
            try:
                answer, shape = self._refine(request, request.moment.frame.pixels(), answer)
                shape = turn_shape(shape, -request.moment.frame.quarters)
                self._report("mask", "")
            except Exception as error:  # PyTorch's too, such as for a full GPU.
                note = self._report("mask", f"no mask: {first_line(error)}")
                referents = [replace(r, detail=noted(r.detail, note)) for r in answer.referents]
                detail = noted(answer.detail, note)
                answer = replace(answer, detail=detail, referents=tuple(referents))
        return self._in_target_frame(request, answer), shape

    def _refine(
        self, request: "Request", image: Pixels, answer: Answer
    ) -> tuple[Answer, Shape | None]:
        view = None
        with suppress(CapeError):  # The answer says already why there is no depth.
            if request.depth and not answer.depth_lack:
                view = request.depth.view(image, answer.gesture)
        with self._lock:
            if isinstance(segmenter := self.load_masks(), CapeError):
                raise CapeError(str(segmenter))
            mask_of = partial(segmenter.mask, image)
            return refine(answer, mask_of, view, outline=self.config.space.outline)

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

    def _in_target_frame(self, request: "Request", answer: Answer) -> Answer:
        """A referent that names its `frame` is there already."""
        if not request.moment:
            return answer
        answer = turn_answer(answer, -request.moment.frame.quarters)
        referents, detail = [], answer.detail
        for referent in answer.referents:
            if not referent.frame:
                other = request.other_points.get(referent.mention)
                own = other.moment if other else request.moment
                referent, lack = self.moved(referent, own.frame)
                detail = noted(detail, lack)
                if referent.candidate and referent.candidate == answer.referent:
                    is_followed = request.caller is None and not answer.is_unclear
                    referent = replace(referent, track_id=request.id * is_followed)
            referents.append(referent)
        return replace(answer, detail=detail, referents=tuple(referents))

    def moved(self, referent: Referent, image: Frame) -> tuple[Referent, str]:
        """Take a referent from its image's frame to the target, or say why it cannot be."""
        referent = replace(
            referent,
            stamp=image.stamp,
            camera_frame=image.message.header.frame_id,
            frame=self.frame_for(image),
        )
        if not (referent.position or referent.ray):
            return referent, ""
        try:
            return move_referent(referent, self.to_target(image)), self._report("transform", "")
        except CapeError as error:
            lack = self._report("transform", str(error))
            without = replace(referent, position=None, cuboid=None, ray=None, from_mask=False)
            return replace(without, detail=noted(referent.detail, lack)), lack

    def _report(self, kind: str, problem: str) -> str:
        if problem and not self._problems.get(kind):
            _log.warning("Answering with %s", problem)
        self._problems[kind] = problem
        return problem


def as_recorded(request: "Request") -> "Request":
    """Return a request whose image is the camera's own again, as its placed answer's boxes are."""
    if not (request.moment and request.moment.frame.quarters):
        return request
    frame = replace(request.moment.frame, quarters=0)
    return replace(request, moment=replace(request.moment, frame=frame, gesture=None))
