"""The other side of the nodes: a camera, a recogniser and a subscriber."""

import threading
import time
from collections.abc import Callable
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Image
from std_msgs.msg import String

import cape_ros.msg as msg
from cape_model.config import Config
from cape_model.core.errors import CapeError
from cape_ros import topics

_CAMERA_QOS = QoSProfile(depth=5)


class Client:
    """Publishes the nodes' inputs, and collects their outputs on a thread of its own."""

    def __init__(self, namespace: str, check: Callable[[], None], config: Config) -> None:
        self.node = Node("demo", namespace=f"/{namespace}")
        self.config = config
        self.answers: list[Any] = []
        self.answered_at = 0.0
        self.overlays: list[Any] = []
        self.speech: list[String] = []
        self.frames_analysed = 0
        self.sentences_sent = 0
        self._check = check
        speech = self.node.create_publisher(String, config.transcript_topic, topics.SENTENCE_QOS)
        self._publishers = {config.transcript_topic: speech}
        subscribe = self.node.create_subscription
        self._subscriptions = [
            subscribe(msg.ReferentBox, topics.REFERENT_BOX, self._on_answer, topics.SENTENCE_QOS),
            subscribe(Image, topics.REFERENT_OVERLAY, self.overlays.append, topics.VIEW_QOS),
            subscribe(String, topics.REFERENT_SPEECH, self.speech.append, topics.VIEW_QOS),
            subscribe(msg.Pointing, topics.POINTING, self._count_frame, topics.VIEW_QOS),
        ]
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._closing = False
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Stop listening."""
        self._closing = True
        self._thread.join()
        self.node.destroy_node()

    def wait(self, condition: Callable[[], Any], what: str, timeout: float = 120) -> None:
        """Block until the condition holds. Raises if it takes too long or a node has died."""
        deadline = time.monotonic() + timeout
        while not condition():
            self._check()
            if time.monotonic() > deadline:
                raise CapeError(f"waited {timeout:g} s for {what}")
            time.sleep(0.02)

    def wait_until_ready(self, timeout: float = 1800) -> None:
        """Block until the nodes listen. The first start downloads the models."""
        keyframes = self.node.resolve_topic_name(topics.KEYFRAMES)
        self.wait(
            lambda: (
                self._publishers[self.config.transcript_topic].get_subscription_count()
                and self.node.count_subscribers(keyframes) >= 2
                and all(self.node.count_publishers(s.topic_name) for s in self._subscriptions)
            ),
            "the nodes to start",
            timeout,
        )

    def open(self, topic: str, kind: type, qos: QoSProfile = _CAMERA_QOS) -> None:
        """Advertise an input, and block until a node has subscribed to it."""
        if topic in self._publishers:
            self.node.destroy_publisher(self._publishers[topic])
            time.sleep(0.3)  # DDS frees the topic's type once the executor's current wait is over.
        publisher = self._publishers[topic] = self.node.create_publisher(kind, topic, qos)
        self.wait(publisher.get_subscription_count, f"a subscriber to {topic}")

    def send(self, topic: str, message: Any) -> None:
        """Publish a message, or its serialised bytes, on an input that is open."""
        self._publishers[topic].publish(message)

    def say(self, sentence: str) -> None:
        """Publish a transcript."""
        self.sentences_sent += 1
        self.send(self.config.transcript_topic, String(data=sentence))

    def _on_answer(self, message: Any) -> None:
        self.answered_at = time.monotonic()
        self.answers.append(message)

    def _count_frame(self, _: Any) -> None:
        self.frames_analysed += 1

    def _spin(self) -> None:
        while not self._closing:
            self._executor.spin_once(timeout_sec=0.1)
