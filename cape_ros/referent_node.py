"""Answers each transcript on `referent_box`."""

import math
import time
from typing import Any

import cape_ros.msg as msg
from cape_model.answer import Status
from cape_model.data.transcripts import TRANSCRIPT_TYPES, TranscriptReader
from cape_model.limits import MAX_WAITING_TRANSCRIPTS
from cape_model.resolver import Resolver
from cape_model.stream.requests import Request, RequestQueue, answer_request
from cape_ros import conversion, topics
from cape_ros.node import CapeNode, run
from cape_ros.subscriber import MatchingSubscriber
from cape_ros.worker import Worker


class ReferentNode(CapeNode):
    """Callbacks pair transcripts with moments; a worker thread runs the models."""

    NAME = "referent_node"
    SETTINGS = (
        "transcript_topic", "checkpoint",
        "device", "ensemble", "timeline.", "detector.", "scorer.", "answer.",
    )  # fmt: skip

    def __init__(self) -> None:
        super().__init__()
        self._answers = self.create_publisher(
            msg.ReferentBox, topics.REFERENT_BOX, topics.SENTENCE_QOS
        )
        self._queue = RequestQueue(self.config.timeline, live=True)

    def load(self) -> None:
        self._resolver = Resolver(self.config)
        self.while_configured.callback(delattr, self, "_resolver")
        self.apply_config()

    def apply_config(self) -> None:
        self._resolver.config = self.config
        self._queue.timeline.config = self.config.timeline

    def start(self) -> None:
        # The queue refuses transcripts before this fills, so the worker never drops one.
        self._worker = Worker(self._answer, capacity=MAX_WAITING_TRANSCRIPTS)
        self.while_active.callback(self._turn_away_the_rest)
        self.listen(msg.Keyframe, topics.KEYFRAMES, self._on_keyframe, topics.KEYFRAME_QOS)
        self._reader = TranscriptReader()
        MatchingSubscriber(
            self,
            [self.config.transcript_topic],
            TRANSCRIPT_TYPES,
            self._on_transcript,
            depth=topics.SENTENCE_QOS.depth,
            sporadic=True,
        )
        self.every(0.1, self._dispatch)
        topic = self.resolve_topic_name(self.config.transcript_topic)
        self.get_logger().info(f"Ready on {self._resolver.device}, listening to {topic}")

    def _on_keyframe(self, message: Any) -> None:
        self._queue.timeline.add(conversion.keyframe_from(message))
        self._dispatch()

    def _on_transcript(self, message: Any) -> None:
        transcript = self._reader.read(message, self.now())
        if transcript and (refused := self._queue.submit(transcript, self._worker.unfinished)):
            self._answer(refused)
        self._dispatch()

    def _dispatch(self) -> None:
        for request in self._queue.due(self.now()):
            self._worker.put(request)

    def _answer(self, request: Request) -> None:
        answer = answer_request(self._resolver, request)
        latency = time.monotonic() - request.received
        self._answers.publish(conversion.answer_message(request, answer, latency))

    def _turn_away_the_rest(self) -> None:
        for request in [*self._worker.stop(), *self._queue.due(math.inf)]:
            self._answer(
                request.settle(Status.ERROR, "the node was stopped before it could answer")
            )


def main() -> None:
    """Run the node."""
    run(ReferentNode)
