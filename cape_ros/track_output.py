"""Publishes `referent_track`, and reads the camera only while somebody subscribes to it."""

from typing import Any

import cape_ros.msg as msg
from cape_model.pipeline.answered import Answered
from cape_model.pipeline.pipeline import Pipeline
from cape_model.pipeline.worker import Worker
from cape_model.recording.camera import IMAGE_TYPES, Frame
from cape_model.tracking.follower import Follower
from cape_model.tracking.track import TrackUpdate
from cape_ros import conversion, topics
from cape_ros.node import CapeNode
from cape_ros.subscriber import MatchingSubscriber


class TrackOutput:
    """Tracks on a thread of its own."""

    def __init__(self, node: CapeNode) -> None:
        self._node = node
        self._tracks = node.create_publisher(
            msg.ReferentTrack, topics.REFERENT_TRACK, topics.VIEW_QOS
        )

    def start(self, pipeline: Pipeline) -> None:
        """Serve a pipeline while the node is active."""
        self._follower = Follower(pipeline.settings, pipeline.past, self._publish)
        self._worker = Worker(Follower.advance, capacity=1)
        self._node.while_active.callback(self._stop)
        topic = self._node.config.image_topic
        names = [topic, f"{topic}/compressed"]
        MatchingSubscriber(
            self._node, names, IMAGE_TYPES, self._on_image, depth=2, wanted=self._is_wanted
        )

    def follow(self, done: Answered) -> None:
        """Take an answer, without blocking."""
        self._follower.follow(done.request.id, done.answer, done.request.envelope.frame)
        if self._tracks.get_subscription_count():
            self._worker.put(self._follower)

    def _stop(self) -> None:
        self._worker.stop()
        del self._follower

    def _is_wanted(self) -> bool:
        if not (subscribers := self._tracks.get_subscription_count()):
            self._follower.forget_frames()
        return bool(subscribers)

    def _on_image(self, image: Any) -> None:
        self._follower.see(Frame(image), self._node.now())
        self._worker.put(self._follower)

    def _publish(self, update: TrackUpdate) -> None:
        self._tracks.publish(conversion.fill(msg.ReferentTrack(), update.fields()))
