"""Runs the models for requests, and remembers the last few for follow-ups."""

import logging
from collections import deque
from dataclasses import replace

from cape_model.answer import Answer, Status
from cape_model.errors import CapeError, first_line
from cape_model.follow_up import follow_up
from cape_model.gesture.estimator import GestureEstimator
from cape_model.images import size_of
from cape_model.resolver import Resolver
from cape_model.stream.requests import Request

_log = logging.getLogger(__name__)

_REMEMBERED = 8


class Answerer:
    """Gives every request an answer: whatever goes wrong becomes the status `ERROR`."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self._estimator: GestureEstimator | None = None
        self._recent: deque[tuple[Request, Answer]] = deque(maxlen=_REMEMBERED)

    def answer(self, request: Request) -> tuple[Request, Answer]:
        """Return the request with the moment that it was answered from, and the answer."""
        if request.settled:
            return request, request.settled
        earlier = None
        if request.follows:
            found = next((pair for pair in self._recent if pair[0].id == request.follows), None)
            if found is None:
                detail = (
                    f"answer {request.follows} is not among the last {_REMEMBERED} with an image"
                )
                return self.answer(request.settle(Status.REJECTED, detail))
            request, earlier = (
                replace(request, moment=found[0].moment, depth=found[0].depth),
                found[1],
            )
        try:
            answer = self._run(request, earlier)
        except Exception as error:
            is_ours = isinstance(error, CapeError)
            _log.error(
                "Could not answer %r: %s", request.transcript.text, error, exc_info=not is_ours
            )
            detail = str(error) if is_ours else f"{type(error).__name__}: {first_line(error)}"
            return self.answer(request.settle(Status.ERROR, detail))
        self._recent.append((request, answer))
        return request, answer

    def close(self) -> None:
        """Free the pose model, if a request has needed it."""
        if self._estimator:
            self._estimator.close()

    def _run(self, request: Request, earlier: Answer | None) -> Answer:
        assert request.moment
        image, text = request.moment.frame.pixels(), request.transcript.text
        try:
            view, lack = request.depth.view(size_of(image)) if request.depth else None, ""
        except CapeError as error:
            view, lack = None, f"no position: {error}"
        if earlier:
            answer = follow_up(self.resolver, earlier, image, text, view)
        else:
            gesture = request.moment.gesture
            if request.brings_image:
                self._estimator = self._estimator or GestureEstimator(self.resolver.config)
                gesture = self._estimator.estimate(image)
            answer = self.resolver.resolve(image, text, gesture, depth=view)
        return replace(answer, detail="; ".join(filter(None, [answer.detail, lack])))
