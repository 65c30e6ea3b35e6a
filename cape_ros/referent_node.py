"""Answers each transcript on `referent_box`, and each call of `resolve_referent`."""

import math
import os
import sys
import time
from functools import partial
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_msgs.msg import Bool

import cape_ros.msg as msg
import cape_ros.srv as srv
from cape_model.answer import Status
from cape_model.data.camera import IMAGE_TYPES, Frame
from cape_model.data.depth import CAMERA_INFO_TYPES, camera_info_topic_of
from cape_model.data.transcripts import TRANSCRIPT_TYPES, Transcript, TranscriptReader
from cape_model.limits import MAX_WAITING_TRANSCRIPTS
from cape_model.resolver import USUAL_CAMERA, Resolver
from cape_model.stream.answerer import Answerer
from cape_model.stream.depth import DepthStream
from cape_model.stream.requests import Request, RequestQueue
from cape_ros import conversion, topics
from cape_ros.diagnostics import Diagnostics
from cape_ros.node import CapeNode, run
from cape_ros.outputs import StandardOutputs
from cape_ros.subscriber import MatchingSubscriber
from cape_ros.worker import Worker


class ReferentNode(CapeNode):
    """Callbacks pair sentences with moments; a worker thread runs the models."""

    NAME = "referent_node"
    SETTINGS = (
        "image_topic", "transcript_topic", "depth_topic", "camera_info_topic", "checkpoint",
        "device", "ensemble", "timeline.", "detector.", "scorer.", "answer.", "speed.",
    )  # fmt: skip

    def __init__(self) -> None:
        super().__init__()
        self._answers = self.create_publisher(
            msg.ReferentBox, topics.REFERENT_BOX, topics.SENTENCE_QOS
        )
        self._outputs = StandardOutputs(self)
        self._queue = RequestQueue(self.config.timeline, live=True)
        self._callers: dict[int, Future] = {}
        self._last: Any = None
        self._is_serving = False
        # Reentrant, so that other callbacks go on while a call awaits its answer.
        group = ReentrantCallbackGroup()
        self.create_service(
            srv.ResolveReferent, topics.RESOLVE_REFERENT, self._on_call, callback_group=group
        )

    def load(self) -> None:
        self._answerer = Answerer(Resolver(self.config))
        self.while_configured.callback(self._unload)
        self._answerer.warm_up(USUAL_CAMERA)
        self._queue.depth = DepthStream(self.config.timeline) if self.config.depth_topic else None
        self.apply_config()

    def _unload(self) -> None:
        from cape_model.loading import return_memory

        self._answerer.close()
        del self._answerer
        return_memory()

    def apply_config(self) -> None:
        self._answerer.resolver.config = self.config
        self._queue.configure(self.config.timeline)

    def start(self) -> None:
        # The queue refuses transcripts before this fills, so the worker never drops one.
        self._worker = Worker(self._answer, capacity=MAX_WAITING_TRANSCRIPTS)
        self.while_active.callback(self._turn_away_the_rest)
        self.listen(msg.Keyframe, topics.KEYFRAMES, self._on_keyframe, topics.KEYFRAME_QOS)
        self.listen(Bool, topics.MUTE, self._on_mute, topics.VIEW_QOS)
        inputs = self._subscribe_to_depth()
        self._reader = TranscriptReader()
        inputs["transcript"] = MatchingSubscriber(
            self,
            [self.config.transcript_topic],
            TRANSCRIPT_TYPES,
            self._on_transcript,
            depth=topics.SENTENCE_QOS.depth,
            sporadic=True,
        )
        self._is_serving = True
        self.every(0.1, self._dispatch)
        Diagnostics(self, inputs, self._health)
        self.get_logger().info(f"Ready on {self._answerer.resolver.device}")

    def _subscribe_to_depth(self) -> dict[str, MatchingSubscriber]:
        if (stream := self._queue.depth) is None:
            return {}
        names = [self.config.depth_topic, f"{self.config.depth_topic}/compressedDepth"]
        info = self.config.camera_info_topic or camera_info_topic_of(self.config.image_topic)

        def on_depth(image: Any) -> None:
            stream.add(Frame(image), self.now())

        return {
            "depth": MatchingSubscriber(self, names, IMAGE_TYPES, on_depth, depth=2),
            "camera info": MatchingSubscriber(
                self, [info], CAMERA_INFO_TYPES, stream.add_camera_info, depth=1
            ),
        }

    def _on_keyframe(self, message: Any) -> None:
        keyframe = conversion.keyframe_from(message)
        self._queue.timeline.add(keyframe)
        self._dispatch()
        if keyframe.image_size != self._answerer.image_size:
            self._worker.when_idle(partial(self._answerer.warm_up, keyframe.image_size))
        elif self.config.speed.look_ahead and (moment := self._queue.timeline.held_now()):
            self._worker.when_idle(
                partial(self._answerer.look_ahead, moment, self._worker.next_job)
            )

    def _on_mute(self, message: Bool) -> None:
        self._queue.mute.switch(self.now(), on=message.data)

    def _on_transcript(self, message: Any) -> None:
        if transcript := self._reader.read(message, self.now()):
            self._submit(self._queue.hear(transcript))

    async def _on_call(self, call: Any, response: Any) -> Any:
        frame = Frame(call.image) if call.image.width or len(call.image.data) else None
        request = self._queue.ask(Transcript(call.sentence, self.now()), frame, call.follows)
        answered = self._callers[request.id] = Future(executor=self.executor)
        if self._is_serving:
            self._submit(request)
        else:
            self._answer(request.settle(Status.ERROR, "the node is not active"))
        response.answer = await answered
        return response

    def _submit(self, request: Request) -> None:
        if refused := self._queue.submit(request, self._worker.unfinished):
            self._answer(refused)
        self._dispatch()

    def _dispatch(self) -> None:
        for request in self._queue.due(self.now()):
            if request.settled and not self._worker.unfinished:
                self._answer(request)  # A recogniser's silence must not cost us a look.
            else:
                self._worker.put(request)

    def _answer(self, request: Request) -> None:
        answer = request.settled
        if answer is None:  # Only now are the models needed, and an inactive node may have none.
            request, answer = self._answerer.answer(request)
        message = conversion.answer_message(request, answer, time.monotonic() - request.received)
        self._last = message
        if caller := self._callers.pop(request.id, None):
            caller.set_result(message)
        else:
            self._answers.publish(message)
            self._outputs.publish(message)

    def _turn_away_the_rest(self) -> None:
        self._is_serving = False
        for request in [*self._worker.stop(), *self._queue.due(math.inf)]:
            self._answer(
                request.settle(Status.ERROR, "the node was stopped before it could answer")
            )

    def _health(self) -> tuple[dict[str, str], list[str]]:
        resolver, last, problems = self._answerer.resolver, self._last, []
        if resolver.lacks_scorer:
            problems.append("CLIP is not available, so the ensemble is Confidence-Only")
        if not self._queue.timeline.has_frame(self.now()):
            problems.append("No recent keyframe from the pose node")
        if last and last.status == Status.ERROR:
            problems.append(f"The last answer was an error: {last.detail}")
        values = {
            "device": resolver.device,
            "last latency (s)": f"{last.latency:.3f}" if last else "",
            "waiting": str(self._worker.unfinished),
            "looks ahead": str(self._answerer.looks_ahead),
            "looks reused": str(self._answerer.looks_reused),
            "muted": str(self._queue.mute.covers(self.now())).lower(),
        }
        return values, problems


def main() -> None:
    """Run the node."""
    # PyTorch's idle threads otherwise spin, and take the cores that the pose node needs.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    import torch

    if not torch.cuda.is_available():  # torchvision would load this GPU compiler's 70 MB.
        sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
    run(ReferentNode)
