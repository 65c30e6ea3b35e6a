"""One request, from its words and its candidate points to its answer."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from cape_model.core import turns
from cape_model.core.answer import Answer, Pointed, Status
from cape_model.core.errors import CapeError, first_line
from cape_model.core.finding import Finding, Rival
from cape_model.core.geometry import Size
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.dialogue.concluding import conclude
from cape_model.dialogue.conversation import REMEMBERED, Conversation, Exchange, Turn
from cape_model.dialogue.naming import remembered
from cape_model.dialogue.replies import Reply
from cape_model.gesture.estimator import GestureEstimator
from cape_model.moments.looks import Looks, Waiting
from cape_model.moments.points import Moment
from cape_model.moments.views import View
from cape_model.pipeline.mute import breaks_through
from cape_model.pipeline.requests import Request
from cape_model.ranking.mentions import weigh_mentions
from cape_model.ranking.rivals import odds_of
from cape_model.recording.pieces import Pieces
from cape_model.resolver import Resolver
from cape_model.runtime.interruption import giving_way

_log = logging.getLogger(__name__)


class Answerer:
    """Gives every request an answer: whatever goes wrong becomes the status `ERROR`."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.looks, self.looks_reused = Looks(resolver), 0
        self.image_size: Size | None = None
        self.is_warm = False
        self._estimator: GestureEstimator | None = None
        self.conversation, self._pieces = Conversation(), Pieces()

    def warm_up(self, image_size: Size, waiting: Waiting = lambda: None) -> None:
        """Get the models ready for a camera, unless they are. It gives way to a request."""
        if image_size == self.image_size:
            return
        self.image_size, self.is_warm = image_size, False
        with giving_way(lambda: waiting() is not None):
            self.resolver.warm_up(image_size)
            self.is_warm = True
        if not self.is_warm:
            self.image_size = None  # So that it is begun again.

    def chore(
        self, image_size: Size, pointing: Moment | None, waiting: Waiting
    ) -> Callable[[], None] | None:
        """Return what the models can do for the newest keyframe before any sentence comes."""
        if image_size != self.image_size:
            return partial(self.warm_up, image_size, waiting)
        if not (pointing and self.resolver.config.speed.look_ahead):
            return None
        self.looks.upcoming = pointing if pointing.held else None
        return partial(self.looks.ahead if pointing.held else self.looks.begin, pointing, waiting)

    def understand(self, request: Request) -> Request:
        """Parse a request's transcript, and settle it if it mentions nothing."""
        heard, config, parse = request.transcript, self.resolver.config, self.resolver.parser.parse
        try:
            said = parse(heard.text)
            if heard.is_muted and not breaks_through(said):
                return request.settle(Status.REJECTED, "the input is muted while the robot speaks")
            if request.is_spoken and self.conversation.is_echo(said, heard.time, config.dialogue):
                return request.settle(Status.REJECTED, "it is the robot's own voice")
            if request.is_spoken and request.caller is None:
                heard, said = self._pieces.understand(heard, said, parse, config.timeline)
        except Exception as error:
            return failed(request, error)
        request = replace(request, transcript=heard, utterance=said)
        if said.refusal:
            return request.settle(Status.REJECTED, said.refusal)
        if not said.mentions:
            return request.settle(Status.NOT_FOUND, "the sentence refers to no object")
        return request

    def weigh(self, request: Request) -> Request:
        """Give a request what its own frame says, as its `exchange`, or else settle it."""
        request, earlier = self._followed(request)
        if request.settled:
            return request
        try:
            exchange = self._reply(request, earlier) if earlier else self._opening(request)
        except Exception as error:
            return failed(request, error)
        return replace(request, exchange=exchange)

    def weigh_scene(self, scene: Scene, mention: Mention) -> Finding:
        """Weigh a mention, with a look that has been made already if there is one."""
        look = None
        if mention.kind == "object" and _is_another_view(scene.source):
            look = self.looks.at_a_view(scene)
        elif mention.kind == "object":
            look = self.looks.find(scene)
            self.looks_reused += look is not None
        return self.resolver.weigh(scene, mention, look)

    def put_aside(self, request: Request) -> None:
        """While its thing is searched for, nothing earlier is "it", and its points are taken."""
        assert request.exchange
        for finding in request.exchange.findings:
            finding.scene.source.use()
        if request.is_spoken:
            self.conversation.forget()

    def conclude(self, request: Request) -> tuple[Request, Answer]:
        """Return the request with the moment that it was answered from, and the answer."""
        said, answer = request.utterance, request.settled
        is_part_of_another = request.follows or (said and said.is_fragment)
        if answer is None:
            assert request.exchange
            request, answer = self._concluded(request, request.exchange)
        elif request.is_spoken and said and said.mentions and not is_part_of_another:
            self.conversation.forget()  # The talk has moved on to a thing that we know nothing of.
        if request.is_spoken and answer.statement:
            self.conversation.note_statement(answer.statement, request.time)
        return request, answer

    def answer(self, request: Request) -> tuple[Request, Answer]:
        """Answer from the request's own frames alone."""
        return self.conclude(self.weigh(request))

    def forget(self) -> None:
        """Drop the looks made ahead and the conversation: the camera was not watched since."""
        self.looks.clear()
        self._pieces = Pieces()
        self.conversation.forget()

    def close(self) -> None:
        """Free the pose model, if a request has needed it."""
        if self._estimator:
            self._estimator.close()

    def _followed(self, request: Request) -> tuple[Request, Turn | None]:
        """Find what a request replies to. Only then does a bare "yes" or "no" ask for anything."""
        said = request.utterance
        if said and said.act == "cancel" and request.is_spoken:
            self.conversation.end()
        if not (said and request.may_be_a_reply):
            return request, None
        earlier = None
        if request.follows:
            if not (earlier := self.conversation.with_id(request.follows)):
                lost = f"answer {request.follows} is not among the last {REMEMBERED} with an image"
                return request.settle(Status.REJECTED, lost), None
        elif request.is_spoken:
            timing = self.resolver.config.dialogue
            earlier = self.conversation.followed_by(said, request.transcript.time, timing)
        if earlier is None:
            return request, None
        if earlier.is_declined_by(said):
            self.conversation.withdraw(range(earlier.id, earlier.id + 1))
            return replace(request, follows=earlier.id).declining(), None
        return replace(request, follows=earlier.id, settled=None), earlier

    def _opening(self, request: Request) -> Exchange:
        said, timing = request.utterance, self.resolver.config.dialogue
        assert said
        points = request.open_points or [request.without_a_point()]
        it = self.conversation.it(request.transcript.time, timing) if request.is_spoken else None
        findings = weigh_mentions(
            said.mentions, self._rivals(request, points), self.weigh_scene, it
        )
        return Exchange(said, tuple(findings))

    def _reply(self, request: Request, earlier: Turn) -> Exchange:
        assert request.utterance
        if earlier.answer.awaits_consent and request.utterance.act == "confirm":
            return remembered(earlier, self.resolver.things)
        before: Moment = earlier.exchange.finding.scene.source
        fresh = [point for point in request.open_points if point.began_after(before)]
        reply = Reply(request.utterance, earlier, self.weigh_scene, self.resolver.describe)
        return reply.exchange(self._rivals(request, fresh))

    def _concluded(self, request: Request, exchange: Exchange) -> tuple[Request, Answer]:
        assert request.utterance
        limits = self.resolver.config.answer
        answer = conclude(request.utterance, exchange.findings, limits, exchange.opening)
        answer = _with_ages(answer, exchange, request.time)
        scenes = tuple(finding.scene for finding in exchange.findings)
        if not request.is_withdrawn:
            for scene in scenes:
                scene.source.use()
            turn = Turn(request.id, request.time, exchange, answer)
            self.conversation.add(turn, is_spoken=request.is_spoken)
        moment = exchange.finding.scene.source
        return replace(request, moment=moment, scenes=scenes, exchange=None), answer

    def _rivals(self, request: Request, moments: Sequence[Moment]) -> list[Rival]:
        if request.brings_image and moments:
            assert request.utterance
            moments = self._with_its_arms(moments[0])
            if len(request.utterance.mentions) > 1:  # Rival arms are not one point for each.
                moments = moments[:1]
        is_of_the_camera = not request.brings_image
        scenes = (cache(partial(_decoded, m, is_of_the_camera=is_of_the_camera)) for m in moments)
        return [Rival(m.prior, scene, m.priors) for m, scene in zip(moments, scenes, strict=True)]

    def _with_its_arms(self, photo: Moment) -> list[Moment]:
        self._estimator = self._estimator or GestureEstimator(self.resolver.config)
        arms = self._estimator.plausible(photo.frame.pixels())
        return [replace(photo, gesture=arm, prior=odds_of(arm)) for arm in arms] or [photo]


def _decoded(moment: Moment, *, is_of_the_camera: bool) -> Scene:
    stamp = moment.frame.stamp if is_of_the_camera else 0
    scene = Scene(moment.frame.pixels(), moment.gesture, stamp=stamp, source=moment)
    try:
        depth = moment.depth.view(scene.image, scene.gesture) if moment.depth else None
    except CapeError as error:
        return replace(scene, depth_lack=str(error))
    return replace(scene, depth=depth)


def _is_another_view(moment: Moment | None) -> bool:
    return isinstance(moment, View) and moment.origin is not None


def _with_ages(answer: Answer, exchange: Exchange, now: float) -> Answer:
    """Say of each thing from another view how long ago that was, and where the point was seen."""

    def age(finding: Finding) -> float | None:
        view = finding.scene.source
        return max(now - view.time, 0.0) if _is_another_view(view) else None

    referents = (replace(r, seen_ago=age(exchange.findings[r.mention])) for r in answer.referents)
    answer = replace(answer, referents=tuple(referents), seen_ago=age(exchange.finding))
    view = exchange.finding.scene.source
    if not (_is_another_view(view) and view.arm and answer.gesture):
        return answer
    frame, size = view.origin.frame, view.origin.viewpoint.size
    gesture = view.arm.gesture.mapped(turns.Turn(-frame.quarters, size).point)
    return replace(answer, pointed=Pointed(frame.stamp, gesture))


def failed(request: Request, error: Exception) -> Request:
    """Log a fault, and make it the request's answer."""
    is_ours = isinstance(error, CapeError)
    _log.error("Could not answer %r: %s", request.transcript.text, error, exc_info=not is_ours)
    detail = str(error) if is_ours else f"{type(error).__name__}: {first_line(error)}"
    return request.settle(Status.ERROR, detail)
