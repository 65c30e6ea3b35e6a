"""Runs the models for requests and ahead of them, and remembers the last few for follow-ups."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cape_model.core.answer import Answer, Status
from cape_model.core.errors import CapeError, first_line
from cape_model.core.geometry import Size
from cape_model.core.images import Pixels, size_of
from cape_model.core.keypoints import Gesture
from cape_model.core.scene import Look
from cape_model.core.utterance import Mention
from cape_model.gesture.estimator import GestureEstimator
from cape_model.pipeline.deciding import decide
from cape_model.pipeline.follow_up import follow_up
from cape_model.pipeline.look_reuse import can_serve, is_same_gesture
from cape_model.pipeline.points import Moment
from cape_model.pipeline.requests import Request
from cape_model.pipeline.timeline import CandidatePoint
from cape_model.resolver import Resolver
from cape_model.runtime.interruption import giving_way

_log = logging.getLogger(__name__)

_REMEMBERED = 8
_LOOKS = 3  # One for each of a sentence's candidate points.


class Answerer:
    """Gives every request an answer: whatever goes wrong becomes the status `ERROR`."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.looks_ahead = self.looks_reused = 0
        self.image_size: Size | None = None
        self._estimator: GestureEstimator | None = None
        self._recent: deque[tuple[Request, Answer]] = deque(maxlen=_REMEMBERED)
        self._ahead: deque[Look[Any]] = deque(maxlen=_LOOKS)

    def warm_up(self, image_size: Size) -> None:
        """Get the models ready for a camera, unless they are."""
        if image_size != self.image_size:
            self.image_size = image_size
            self.resolver.warm_up(image_size)

    def look_ahead(self, moment: Moment, waiting: Callable[[], Request | None]) -> None:
        """Look at a held point, unless a recent look still serves.

        The look is dropped as soon as a request is `waiting` that it would not serve.
        """
        served: set[int] = set()

        def must_give_way() -> bool:
            request = waiting()
            if request is None or request.id in served:
                return False
            others = [c.moment for c in request.candidates] or filter(None, [request.moment])
            if any(can_serve(image, moment.gesture, m.frame.pixels(), m.gesture) for m in others):
                served.add(request.id)
            return request.id not in served

        try:
            image = moment.frame.pixels()
            if self._kept_look(image, moment.gesture) is None:
                with giving_way(must_give_way):
                    self._keep(self.resolver.look(image, moment.gesture))
                    self.looks_ahead += 1
        except Exception as error:  # A request that meets the same fault will report it.
            _log.debug("Could not look ahead: %s", error)

    def understand(self, request: Request) -> Request:
        """Parse a request's transcript, and settle it if it asks for nothing."""
        try:
            said = self.resolver.parser.parse(request.transcript.text)
        except Exception as error:
            return _failed(request, error)
        request = replace(request, utterance=said)
        return request.settle(Status.REJECTED, said.refusal) if said.refusal else request

    def answer(self, request: Request) -> tuple[Request, Answer]:
        """Return the request with the moment that it was answered from, and the answer."""
        earlier = None
        if request.follows and not request.settled:
            request, earlier = self._followed(request)
        if not request.settled:
            try:
                is_open = request.candidates and not earlier
                done = self._decided(request) if is_open else (request, self._run(request, earlier))
                self._recent.append(done)
                return self._recent[-1]
            except Exception as error:
                request = _failed(request, error)
        assert request.settled
        return request, request.settled

    def close(self) -> None:
        """Free the pose model, if a request has needed it."""
        if self._estimator:
            self._estimator.close()

    def _followed(self, request: Request) -> tuple[Request, tuple[Mention, Answer] | None]:
        for earlier, answer in self._recent:
            if earlier.id == request.follows:
                before = (earlier.utterance and earlier.utterance.target) or Mention()
                request = replace(request, moment=earlier.moment, depth=earlier.depth)
                return request, (before, answer)
        detail = f"answer {request.follows} is not among the last {_REMEMBERED} with an image"
        return request.settle(Status.REJECTED, detail), None

    def _decided(self, request: Request) -> tuple[Request, Answer]:
        def at(candidate: CandidatePoint) -> Request:
            return replace(request, moment=candidate.moment, depth=candidate.depth)

        if not (candidates := tuple(c for c in request.candidates if c.is_open)):
            # Earlier sentences took them all while this one waited.
            last = request.candidates[-1]
            moment = Moment(last.moment.frame, last.moment.time)
            request = replace(request, moment=moment, depth=last.depth, candidates=())
            return request, self._run(request, None)
        request = replace(request, candidates=candidates)
        limits = self.resolver.config.answer
        chosen, answer = decide(candidates, lambda c: self._run(at(c), None), limits)
        chosen.use()
        return at(chosen), answer

    def _keep(self, look: Look[Any]) -> None:
        """A newer look at the same point takes the place of the older one."""
        if self._ahead and is_same_gesture(self._ahead[-1].gesture, look.gesture):
            self._ahead.pop()
        self._ahead.append(look)

    def _kept_look(self, image: Pixels, gesture: Gesture | None) -> Look[Any] | None:
        for kept in reversed(self._ahead):
            if can_serve(kept.image, kept.gesture, image, gesture):
                return replace(kept, image=image, gesture=gesture)
        return None

    def _run(self, request: Request, earlier: tuple[Mention, Answer] | None) -> Answer:
        assert request.moment and request.utterance
        image, said = request.moment.frame.pixels(), request.utterance
        try:
            view, lack = request.depth.view(size_of(image)) if request.depth else None, ""
        except CapeError as error:
            view, lack = None, f"no position: {error}"
        gesture = request.moment.gesture
        if earlier:
            answer = follow_up(self.resolver, earlier[1], earlier[0], image, said, view)
        elif look := self._kept_look(image, gesture):
            self.looks_reused += 1
            answer = self.resolver.resolve_look(look, said, depth=view)
        else:
            if request.brings_image:
                self._estimator = self._estimator or GestureEstimator(self.resolver.config)
                gesture = self._estimator.estimate(image)
            answer = self.resolver.resolve(image, said, gesture, depth=view)
        return replace(answer, detail="; ".join(filter(None, [answer.detail, lack])))


def _failed(request: Request, error: Exception) -> Request:
    is_ours = isinstance(error, CapeError)
    _log.error("Could not answer %r: %s", request.transcript.text, error, exc_info=not is_ours)
    detail = str(error) if is_ours else f"{type(error).__name__}: {first_line(error)}"
    return request.settle(Status.ERROR, detail)
