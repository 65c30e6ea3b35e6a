"""A subscription that takes its type and reliability from whoever publishes."""

import importlib
import logging
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from rclpy.qos import QoSProfile, ReliabilityPolicy

from cape_ros.node import CapeNode

_log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_PATIENCE_SECONDS = 5.0
_IN_FLIGHT = 0.2  # Seconds for which a message may be on its way between two processes.


class _Source(NamedTuple):
    topic: str
    type: str
    reliable: bool


@cache
def message_class(name: str) -> type | None:
    """Import `package/msg/Type`, or return None if its package is not installed."""
    module, _, kind = name.replace("/", ".").rpartition(".")
    try:
        return getattr(importlib.import_module(module), kind)
    except (ImportError, AttributeError):
        return None


def item_class(message: Any, field: str) -> Any:
    """Return the class of the messages in a sequence."""
    kind = message.SLOT_TYPES[list(message.get_fields_and_field_types()).index(field)].value_type
    return message_class("/".join(kind.namespaced_name()))


class MatchingSubscriber:
    """Listens to the first of `topics` that has a publisher of one of `types`.

    A reliable subscriber hears nothing from a best-effort camera, and a best-effort one loses large
    images from a reliable camera, so no fixed choice serves both.

    Silence is normal on a `sporadic` topic, and every message matters: there the first type is
    subscribed to before any publisher is seen, and the queue is emptied before it is closed.
    It listens only while `wanted` says so, and its silence is no problem while `optional` does.
    """

    def __init__(
        self,
        node: CapeNode,
        topics: Sequence[str],
        types: Sequence[str],
        handle: Callable[[Any], None],
        *,
        depth: int,
        sporadic: bool = False,
        wanted: Callable[[], bool] = lambda: True,
        optional: Callable[[], bool] = lambda: False,
    ) -> None:
        self._node, self._types, self._wanted = node, types, wanted
        self._topics = [node.resolve_topic_name(topic) for topic in topics]
        self._handle, self._depth, self._sporadic = handle, depth, sporadic
        self._optional = optional
        self._subscription: Any = None
        self._source: _Source | None = None
        self._last_heard = time.monotonic()
        self.received = 0
        self.problem = ""
        """Why the input is starved, if it is."""
        node.while_active.callback(self._unsubscribe)
        node.every(_POLL_SECONDS, self._poll)
        if sporadic:
            self._subscribe(self._find_source() or _Source(self._topics[0], types[0], True))

    def _poll(self) -> None:
        if not self._wanted():
            self._unsubscribe()
            self._last_heard, self.problem = time.monotonic(), ""
            return
        source = self._find_source()
        if source and self._source and source.type != self._source.type:
            self._unsubscribe()  # DDS frees the topic's old type only once this callback is over.
        elif source and source != self._source:
            self._subscribe(source)
        starved = time.monotonic() - self._last_heard > _PATIENCE_SECONDS and not self._optional()
        problem = self._diagnose(source) if starved and not (source and self._sporadic) else ""
        if problem and problem != self.problem:
            _log.warning("%s", problem)
        self.problem = problem

    def _find_source(self) -> _Source | None:
        for topic in self._topics:
            publishers = self._node.get_publishers_info_by_topic(topic)
            for kind in self._types:
                policies = {p.qos_profile.reliability for p in publishers if p.topic_type == kind}
                if policies and message_class(kind):
                    return _Source(topic, kind, policies == {ReliabilityPolicy.RELIABLE})
        return None

    def _subscribe(self, source: _Source) -> None:
        self._unsubscribe()
        policy = ReliabilityPolicy.RELIABLE if source.reliable else ReliabilityPolicy.BEST_EFFORT
        qos = QoSProfile(depth=self._depth, reliability=policy)
        kind = message_class(source.type)
        self._subscription = self._node.create_subscription(kind, source.topic, self._on, qos)
        self._source, self._last_heard = source, time.monotonic()
        _log.info("Reading %s from %s (%s)", source.type, source.topic, policy.name.lower())

    def _unsubscribe(self) -> None:
        if self._subscription:
            if self._sporadic:
                self._drain()
            self._node.destroy_subscription(self._subscription)
            self._subscription = self._source = None

    def _drain(self) -> None:
        """Take what was published before now: DDS drops a subscription's queue with it."""
        subscription, began = self._subscription, time.monotonic()
        last_taken = began
        while (now := time.monotonic()) < min(last_taken + _IN_FLIGHT, began + _PATIENCE_SECONDS):
            with subscription.handle:
                taken = subscription.handle.take_message(subscription.msg_type, False)
            if taken:
                self._on(taken[0])
                last_taken = now
            else:
                time.sleep(0.01)

    def _on(self, message: Any) -> None:
        self._last_heard = time.monotonic()
        self.received += 1
        self._handle(message)

    def _diagnose(self, source: _Source | None) -> str:
        if source:
            return (
                f"Nothing arrives on {source.topic}, though it has a publisher: it is silent, or"
                " its QoS is best effort and its messages are too large to get through"
            )
        topic = self._topics[0]
        others = sorted({p.topic_type for p in self._node.get_publishers_info_by_topic(topic)})
        if not others:
            return f"Nothing arrives on {topic}: it has no publisher"
        if others[0] in self._types:
            return f"Nothing arrives on {topic}: source the workspace that defines {others[0]}"
        return f"Nothing arrives on {topic}: it has the wrong type, {others[0]}"
