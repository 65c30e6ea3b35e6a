"""Transforms from `tf2_ros`."""

from collections.abc import Callable
from typing import Any

from rclpy.duration import Duration
from rclpy.time import Time

from cape_model.core.errors import CapeError, first_line
from cape_model.core.geometry import Array
from cape_model.recording.transforms import HISTORY_SECONDS, Transforms, matrix_of
from cape_ros.node import CapeNode


def listen(node: CapeNode) -> Transforms:
    """Listen to TF while the node is active."""
    try:
        import tf2_ros
    except ImportError:
        return _NotInstalled()
    return _Buffer(tf2_ros, node)


class _Buffer:
    """A `tf2_ros.Buffer`. To its listener, which knows only the global topics, it is the node."""

    def __init__(self, tf2_ros: Any, node: CapeNode) -> None:
        self._node, self._failure = node, tf2_ros.TransformException
        self._buffer = tf2_ros.Buffer(cache_time=Duration(seconds=HISTORY_SECONDS))
        self._heard_in_namespace: set[str] = set()
        self._listener = tf2_ros.TransformListener(self._buffer, self)

    def lookup(self, target: str, source: str, stamp: int) -> Array:
        try:
            found = self._buffer.lookup_transform(target, source, Time(nanoseconds=stamp))
        except self._failure as error:
            raise CapeError(first_line(error)) from error
        return matrix_of(found.transform)

    def start_over(self, stamp: int) -> None:
        self._buffer.clear()  # It keeps the static transforms.

    def create_subscription(
        self, kind: type, topic: str, handle: Callable[[Any], None], qos: Any, **_: Any
    ) -> None:
        """Hear the topic in the node's namespace, and the global one until that has spoken."""
        config, own = self._node.config, topic.lstrip("/")
        if own == "tf" and not (config.target_frame or config.space.fixed_frame):
            return  # It is a busy topic.

        def on_own(message: Any) -> None:
            if own not in self._heard_in_namespace:
                self._heard_in_namespace.add(own)
                self._buffer.clear()  # Another robot's frames may have the same names.
            handle(message)

        def on_global(message: Any) -> None:
            if own not in self._heard_in_namespace:
                handle(message)

        self._node.listen(kind, topic, on_global, qos)
        if self._node.resolve_topic_name(own) != self._node.resolve_topic_name(topic):
            self._node.listen(kind, own, on_own, qos)

    def destroy_subscription(self, subscription: None) -> None:
        """The node closes them when it is deactivated."""


class _NotInstalled:
    def lookup(self, target: str, source: str, stamp: int) -> Array:
        raise CapeError("tf2_ros is not installed")

    def start_over(self, stamp: int) -> None:
        pass
