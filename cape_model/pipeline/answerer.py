"""Runs the models for requests, and takes replies to their answers."""

import logging
from dataclasses import replace

from cape_model.core.answer import Answer, Status
from cape_model.core.errors import CapeError, first_line
from cape_model.core.geometry import Size
from cape_model.core.referent import Referent
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention, Utterance
from cape_model.gesture.estimator import GestureEstimator
from cape_model.pipeline.deciding import decide
from cape_model.pipeline.dialogue import replies
from cape_model.pipeline.dialogue.asking import with_question
from cape_model.pipeline.dialogue.conversation import REMEMBERED, Conversation, Turn
from cape_model.pipeline.looks import Looks
from cape_model.pipeline.mentions import answer_mentions, combined
from cape_model.pipeline.points import Moment
from cape_model.pipeline.requests import Request
from cape_model.pipeline.timeline import CandidatePoint
from cape_model.resolver import Resolver
from cape_model.space.referents import with_depth_lack, with_referent

_log = logging.getLogger(__name__)


class Answerer:
    """Gives every request an answer: whatever goes wrong becomes the status `ERROR`."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.looks, self.looks_reused = Looks(resolver), 0
        self.image_size: Size | None = None
        self._estimator: GestureEstimator | None = None
        self.conversation = Conversation()

    def warm_up(self, image_size: Size) -> None:
        """Get the models ready for a camera, unless they are."""
        if image_size != self.image_size:
            self.image_size = image_size
            self.resolver.warm_up(image_size)

    def understand(self, request: Request) -> Request:
        """Parse a request's transcript, and settle it if it asks for nothing."""
        heard, timing = request.transcript, self.resolver.config.dialogue
        try:
            said = self.resolver.parser.parse(heard.text)
        except Exception as error:
            return _failed(request, error)
        if request.is_spoken and self.conversation.is_echo(said.text, heard.time, timing):
            return request.settle(Status.REJECTED, "it is the robot's own question")
        request = replace(request, utterance=said)
        return request.settle(Status.REJECTED, said.refusal) if said.refusal else request

    def answer(self, request: Request) -> tuple[Request, Answer]:
        """Return the request with the moment that it was answered from, and the answer."""
        request, earlier = self._followed(request)
        if not request.settled:
            try:
                turn = self._reply(request, earlier) if earlier else self._request(request)
                assert turn.request.moment
                if turn.answer.status == Status.AMBIGUOUS:
                    image = turn.request.moment.frame.pixels()
                    turn = replace(turn, answer=with_question(turn.answer, image, turn.language))
                self.conversation.add(turn)
                return turn.request, turn.answer
            except Exception as error:
                request = _failed(request, error)
        assert request.settled
        return request, request.settled

    def forget(self) -> None:
        """Drop the looks made ahead and the open question: the camera was not watched since."""
        self.looks.clear()
        self.conversation.end()

    def close(self) -> None:
        """Free the pose model, if a request has needed it."""
        if self._estimator:
            self._estimator.close()

    def _followed(self, request: Request) -> tuple[Request, Turn | None]:
        """Find what a request replies to. Only then does a bare "yes" or "no" ask for anything."""
        said, settled = request.utterance, request.settled
        if said is None or (settled and settled.status != Status.REJECTED):
            return request, None
        if said.act == "cancel" and request.is_spoken:
            self.conversation.end()
        if settled and said.act not in ("confirm", "correction"):
            return request, None
        earlier = None
        if request.follows:
            if not (earlier := self.conversation.with_id(request.follows)):
                detail = (
                    f"answer {request.follows} is not among the last {REMEMBERED} with an image"
                )
                return request.settle(Status.REJECTED, detail), None
        elif request.is_spoken:
            timing = self.resolver.config.dialogue
            earlier = self.conversation.followed_by(said, request.transcript.time, timing)
        if earlier is None:
            return request, None
        return replace(request, follows=earlier.request.id, settled=None), earlier

    def _request(self, request: Request) -> Turn:
        said, limits = request.utterance, self.resolver.config.answer
        assert said
        if not said.mentions:
            return Turn(request, self._run(request, said), Mention(), said.language)
        points = [point for point in request.candidates if point.is_open]
        if request.candidates and not points:  # Earlier sentences took them while this one waited.
            last = request.candidates[-1]
            moment = Moment(last.moment.frame, last.moment.time)
            request = replace(request, moment=moment, depth=last.depth, candidates=())
        if len(said.mentions) == 1 and said.target and not said.target.plural and points:
            chosen, answer = decide(
                points, lambda point: self._run(_at(request, point), said), limits
            )
            chosen.use()
            return Turn(_at(request, chosen), answer, said.target, said.language)

        likeliest = sorted(points, key=lambda point: -point.prior)[: len(said.mentions)]
        points = [point for point in points if any(point is kept for kept in likeliest)]
        requests = [_at(request, point) for point in points] or [request]
        scenes, lacks = zip(*map(self._scene, requests), strict=True)
        found = answer_mentions(said, scenes, self._resolve, limits)
        at, answer = combined(said, found)
        for point in points:
            point.use()
        frames = {n: requests[one.scene].moment for n, one in enumerate(found) if one.scene != at}
        request = replace(requests[at], other_moments=frames)
        answer = with_depth_lack(answer, lacks[at])
        return Turn(request, answer, said.target or Mention(), said.language)

    def _reply(self, request: Request, earlier: Turn) -> Turn:
        said, before, limits = request.utterance, earlier.request, self.resolver.config.answer
        assert said and before.moment
        out = [*earlier.ruled_out, *replies.ruled_out(earlier.answer, said)]
        wanted = replies.merged(earlier.wanted, said.target) if said.target else earlier.wanted
        whole = replace(said, mentions=(wanted,), refusal="")
        since = before.moment.held[1] if before.moment.held else before.moment.time
        fresh = [
            p
            for p in request.candidates
            if p.is_open and p.moment.held and p.moment.held[0] > since
        ]
        request = replace(request, moment=before.moment, depth=before.depth, candidates=())
        if fresh:

            def at(point: CandidatePoint) -> Answer:
                return replies.without(self._run(_at(request, point), whole), out, limits)

            chosen, answer = decide(fresh, at, limits)
            chosen.use()
            request = _at(request, chosen)
        elif replies.needs_another_look(earlier.answer, earlier.wanted, said.target):
            scene = replace(self._scene(request)[0], gesture=earlier.answer.gesture)
            answer = replies.without(self._resolve(scene, whole), out, limits)
        else:
            scene = Scene(before.moment.frame.pixels(), earlier.answer.gesture)
            answer = replies.weigh_reply(earlier.answer, said, scene, limits)
        answer = _in_place_of(earlier.answer, replace(answer, question="", options=()))
        moments = {n: before.other_moments.get(n, before.moment) for n in _others(earlier.answer)}
        return Turn(
            replace(request, other_moments=moments), answer, wanted, earlier.language, tuple(out)
        )

    def _scene(self, request: Request) -> tuple[Scene, str]:
        """Return a request's scene, and why it has no depth although that was asked for."""
        assert request.moment
        image, gesture = request.moment.frame.pixels(), request.moment.gesture
        scene = Scene(image, gesture, stamp=request.moment.frame.stamp)
        if request.brings_image:
            self._estimator = self._estimator or GestureEstimator(self.resolver.config)
            scene = Scene(image, self._estimator.estimate(image))
        try:
            view = request.depth.view(image, scene.gesture) if request.depth else None
        except CapeError as error:
            return scene, f"no position: {error}"
        return replace(scene, depth=view), ""

    def _resolve(self, scene: Scene, said: Utterance) -> Answer:
        if look := self.looks.find(scene):
            self.looks_reused += 1
            return self.resolver.resolve_look(look, said, depth=scene.depth)
        return self.resolver.resolve(scene.image, said, scene.gesture, depth=scene.depth)

    def _run(self, request: Request, said: Utterance) -> Answer:
        scene, lack = self._scene(request)
        answer = self._resolve(scene, said)
        return with_depth_lack(answer, lack)


def _at(request: Request, point: CandidatePoint) -> Request:
    return replace(request, moment=point.moment, depth=point.depth)


def _boxed(answer: Answer) -> Referent | None:
    """Return the referent that an answer's own box is for."""
    objects = [referent for referent in answer.referents if referent.kind == "object"]
    return min(objects, key=lambda referent: referent.role != "target", default=None)


def _others(answer: Answer) -> set[int]:
    boxed = _boxed(answer)
    return {r.mention for r in answer.referents if boxed and r.mention != boxed.mention}


def _in_place_of(earlier: Answer, answer: Answer) -> Answer:
    """A reply settles one mention. The sentence's other referents stay."""
    [own] = with_referent(answer, _boxed(earlier) or Referent(status=answer.status)).referents
    kept = [referent for referent in earlier.referents if referent.mention in _others(earlier)]
    return replace(answer, referents=tuple(sorted([own, *kept], key=lambda r: r.mention)))


def _failed(request: Request, error: Exception) -> Request:
    is_ours = isinstance(error, CapeError)
    _log.error("Could not answer %r: %s", request.transcript.text, error, exc_info=not is_ours)
    detail = str(error) if is_ours else f"{type(error).__name__}: {first_line(error)}"
    return request.settle(Status.ERROR, detail)
