"""Answers each transcript on `referent_box`, and each call of `resolve_referent`."""

import logging
import os
import sys
import time
from dataclasses import replace
from functools import partial
from typing import Any

from std_msgs.msg import Bool

import cape_ros.msg as msg
import cape_ros.srv as srv
from cape_model.build import make_runtime
from cape_model.core.answer import Status
from cape_model.pipeline.answered import Answered
from cape_model.pipeline.answerer import Answerer, failed
from cape_model.pipeline.pipeline import Pipeline
from cape_model.pipeline.requests import Request
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import (
    TRANSCRIPT_TYPES,
    WORDS_TOPIC,
    Transcript,
    TranscriptReader,
)
from cape_model.resolver import USUAL_CAMERA, Resolver
from cape_ros import conversion, topics, transforms
from cape_ros.depth_inputs import subscribe_to_depth
from cape_ros.diagnostics import Diagnostics
from cape_ros.find_action import FindAction
from cape_ros.grasp_outputs import GraspOutputs
from cape_ros.node import CapeNode, run
from cape_ros.outputs import StandardOutputs
from cape_ros.subscriber import MatchingSubscriber
from cape_ros.teach_service import TeachService

_log = logging.getLogger(__name__)


class ReferentNode(CapeNode):
    """Passes messages to a `Pipeline`, and publishes what it delivers."""

    NAME = "referent_node"
    SETTINGS = (
        "image_topic", "transcript_topic", "depth_topic", "camera_info_topic", "checkpoint",
        "device", "ensemble", "timeline.", "detector.", "scorer.", "answer.", "speed.",
        "robot_names", "objects", "parser_model", "target_frame", "space.", "dialogue.",
        "search.",
    )  # fmt: skip
    SPARE_MEGABYTES = 64

    def __init__(self) -> None:
        super().__init__()
        self._answers = self.create_publisher(
            msg.ReferentBox, topics.REFERENT_BOX, topics.SENTENCE_QOS
        )
        self._outputs = StandardOutputs(self)
        self._grasping = GraspOutputs(self)
        self._last_id = 0
        self._ids = iter(self._new_id, None)
        self._finding = FindAction(self, lambda: self._last_id + 1)
        self._last: Any = None
        self._is_serving = False
        self.calls.serve(srv.ResolveReferent, topics.RESOLVE_REFERENT, self._on_call)
        TeachService(self, lambda: self._answerer if self._is_serving else None)

    def _new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def load(self) -> None:
        self._answerer = Answerer(Resolver(self.config))
        self.while_configured.callback(self._unload)
        if make_runtime(self.config).needs_warm_up:  # Else that can wait for the first keyframe.
            self._answerer.warm_up(USUAL_CAMERA)

    def _unload(self) -> None:
        from cape_model.runtime.loading import return_memory

        self._answerer.close()
        del self._answerer
        return_memory()

    def apply_config(self) -> None:
        self._answerer.resolver.config = self.config

    def start(self) -> None:
        with_depth = bool(self.config.depth_topic)
        self._pipeline = Pipeline(
            self._answerer,
            self._deliver,
            live=True,
            with_depth=with_depth,
            ids=self._ids,
            transforms=transforms.listen(self),
        )
        self._pipeline.searches.head = self._outputs.look_at
        self._grasping.start(self._pipeline)  # First, so that it outlasts the last answers.
        self.while_active.callback(self._finding.stop)
        self.while_active.callback(self._stop_serving)
        self.listen(msg.Keyframe, topics.KEYFRAMES, self._on_keyframe, topics.KEYFRAME_QOS)
        self.listen(Bool, topics.MUTE, self._on_mute, topics.VIEW_QOS)
        inputs = subscribe_to_depth(self, self._pipeline.past.depth)
        self._reader = TranscriptReader()
        if self.config.transcript_topic != WORDS_TOPIC:
            self.listen(msg.Transcript, WORDS_TOPIC, self._on_transcript, topics.SENTENCE_QOS)
        inputs["transcript"] = MatchingSubscriber(
            self,
            [self.config.transcript_topic],
            TRANSCRIPT_TYPES,
            self._on_transcript,
            depth=topics.SENTENCE_QOS.depth,
            sporadic=True,
            optional=lambda: bool(self.count_publishers(self.resolve_topic_name(WORDS_TOPIC))),
        )
        self._is_serving = True
        self._finding.start(self._pipeline)  # Last, since a client takes it for "ready".
        self.every(0.1, lambda: self._pipeline.tick(self.now()))
        Diagnostics(self, inputs, self._health)
        self.get_logger().info(f"Ready on {self._answerer.resolver.device}")

    def _on_keyframe(self, message: Any) -> None:
        self._pipeline.see(conversion.keyframe_from(message), self.now())

    def _on_mute(self, message: Bool) -> None:
        self._pipeline.mute.switch(self.now(), on=message.data)

    def _on_transcript(self, message: Any) -> None:
        if transcript := self._reader.read(message, self.now()):
            self._pipeline.hear(transcript)

    async def _on_call(self, call: Any, response: Any) -> Any:
        frame = Frame(call.image) if call.image.width or len(call.image.data) else None
        transcript, answered = Transcript(call.sentence, self.now()), self.calls.future()
        if self._is_serving:
            self._pipeline.ask(transcript, answered, frame, call.follows)
        else:
            request = Request(next(self._ids), transcript, caller=answered)
            self._deliver(Answered.of(request.settle(Status.ERROR, "the node is not active")))
        response.answer = await answered
        return response

    def _deliver(self, done: Answered) -> None:
        """Send an answer everywhere. One output that fails costs none of the others."""
        latency = time.monotonic() - done.request.received
        try:
            message = conversion.answer_message(done.request.envelope, done.answer, latency)
        except Exception as error:
            done = Answered.of(failed(replace(done.request, moment=None), error))
            message = conversion.answer_message(done.request.envelope, done.answer, latency)
        self._last, sends = message, []
        if done.request.caller is None:
            sends.append(partial(self._answers.publish, message))
            sends.append(partial(self._outputs.publish, message))
            sends.append(partial(self._grasping.publish, done))
        elif not done.request.is_spoken:
            sends.append(partial(done.request.caller.set_result, message))
        for send in (*sends, partial(self._finding.take, done)):
            try:
                send()
            except Exception:
                _log.exception("Could not send all of answer %d", done.request.id)

    def _stop_serving(self) -> None:
        self._is_serving = False
        self._pipeline.close()

    def _health(self) -> tuple[dict[str, str], list[str]]:
        resolver, last = self._answerer.resolver, self._last
        problems = self._pipeline.placer.problems
        if resolver.lacks_scorer:
            problems.append("The scorer did not load, so the two networks decide alone")
        if not self._pipeline.past.timeline.has_frame(self.now()):
            problems.append("No recent keyframe from the pose node")
        if last and last.status == Status.ERROR:
            problems.append(f"The last answer was an error: {last.detail}")
        memory = self._pipeline.past.memory
        values = {
            "device": resolver.device,
            "last latency (s)": f"{last.latency:.3f}" if last else "",
            "waiting": str(self._pipeline.unanswered),
            "looks ahead": str(self._answerer.looks.made),
            "looks reused": str(self._answerer.looks_reused),
            "views": str(len(memory.views) if memory else 0),
            "warmed up": str(self._answerer.is_warm).lower(),
            "muted": str(self._pipeline.mute.covers(self.now())).lower(),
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
