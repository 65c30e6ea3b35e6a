"""Puts an answer where a robot needs it: on the object's own pixels, and in `target_frame`."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from cape_model.config import Settings
from cape_model.core.answer import Answer
from cape_model.core.errors import CapeError, first_line
from cape_model.core.reasons import Cause, Reason
from cape_model.moments.poses import CameraPoses
from cape_model.pipeline.requests import Request
from cape_model.space.masks import Segmenter, load_segmenter
from cape_model.space.refining import Shape, refine
from cape_model.space.turning import turn_answer, turn_shape

_log = logging.getLogger(__name__)

ByMasks = Callable[[], tuple[Answer, Shape | None]]
"""Gives an answer as measured on masks, and its referent's shape. The first call is slow."""

_RETRY_SECONDS = 60.0  # With no network, each try at loading the mask model waits for a time-out.


class Placer:
    """Changes no status. What fails is left out, and a reason says why."""

    def __init__(self, settings: Settings, poses: CameraPoses) -> None:
        self._settings, self.poses = settings, poses
        self._lock = threading.RLock()
        self._segmenter: tuple[str, float, Segmenter | CapeError] | None = None
        self._problems: dict[Cause, Reason | None] = {}

    @property
    def problems(self) -> list[str]:
        """What the last answer that needed it had to do without."""
        return [str(reason) for reason in self._problems.copy().values() if reason]

    def place(self, request: Request, answer: Answer) -> tuple[Answer, ByMasks]:
        """List the referents in `target_frame`, with boxes in the camera's own pixels.

        That waits for masks only if the box itself is to have an outline.
        """
        if request.moment and request.moment.depth and (answer.depth_lack or answer.found):
            self._report(Cause.NO_POSITION, answer)
        by_masks = cache(partial(self._by_masks, request, answer))
        if self._settings().space.outline:
            return by_masks()[0], by_masks
        return self._in_target_frame(request, answer), by_masks

    def load_masks(self) -> Segmenter | CapeError:
        """Load the mask model unless it is loaded. Return it, or why it cannot be had."""
        with self._lock:
            config, kept = self._settings(), self._segmenter
            has_failed = kept and isinstance(kept[2], CapeError)
            may_retry = kept and has_failed and time.monotonic() > kept[1] + _RETRY_SECONDS
            if not kept or kept[0] != config.space.mask_model or may_retry:
                try:
                    loaded: Segmenter | CapeError = load_segmenter(config)
                except CapeError as error:
                    loaded = error
                kept = self._segmenter = config.space.mask_model, time.monotonic(), loaded
            return kept[2]

    def _by_masks(self, request: Request, answer: Answer) -> tuple[Answer, Shape | None]:
        shape = None
        if request.moment and any(referent.candidate for referent in answer.referents):
            try:
                answer, shape = self._refined(request, answer)
                shape = turn_shape(shape, -request.moment.frame.quarters)
            except Exception as error:  # PyTorch's too, such as for a full GPU.
                lack = Cause.NO_MASK.of(first_line(error))
                referents = tuple(referent.noting(lack) for referent in answer.referents)
                answer = replace(answer.noting(lack), referents=referents)
            self._report(Cause.NO_MASK, answer)
        return self._in_target_frame(request, answer), shape

    def _refined(self, request: Request, answer: Answer) -> tuple[Answer, Shape | None]:
        with self._lock:
            if isinstance(segmenter := self.load_masks(), CapeError):
                raise CapeError(str(segmenter))
            return refine(answer, request.scenes, segmenter, outline=self._settings().space.outline)

    def _in_target_frame(self, request: Request, answer: Answer) -> Answer:
        if not (request.moment and answer.referents):
            return answer
        answer, referents = turn_answer(answer, -request.moment.frame.quarters), []
        is_followed = request.caller is None and not answer.is_unclear
        needs_a_transform = any(r.position or r.ray for r in answer.referents)
        for referent in answer.referents:
            referent = self.poses.moved(referent, request.scenes[referent.mention].source.frame)
            answer = answer.noting(*(r for r in referent.reasons if r.cause == Cause.NO_TRANSFORM))
            if is_followed and referent.candidate and referent.candidate == answer.referent:
                referent = replace(referent, track_id=request.id)
            referents.append(referent)
        if needs_a_transform:
            self._report(Cause.NO_TRANSFORM, answer)
        return replace(answer, referents=tuple(referents))

    def _report(self, cause: Cause, answer: Answer) -> None:
        """Log a lack when it begins, and keep it for the diagnostics."""
        lack = answer.reason(cause)
        if lack and not self._problems.get(cause):
            _log.warning("Answering with %s", lack)
        self._problems[cause] = lack
