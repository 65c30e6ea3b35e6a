"""Stands in for `tf2_ros` in the demo and the tests, where there is no ROS installation.

It has replay's tree behind that interface. With no `tf2_msgs` either, it hears single transforms.
"""

from types import SimpleNamespace
from typing import Any

from geometry_msgs.msg import TransformStamped

from cape_model import CapeError
from cape_model.recording.transforms import TransformTree, transform_fields
from cape_ros.conversion import fill


class TransformException(Exception):
    """There is no such transform."""


class Buffer:
    """Keeps the transforms of the last minute."""

    def __init__(self, cache_time: Any = None) -> None:
        self.tree = TransformTree()

    def clear(self) -> None:
        self.tree = TransformTree()

    def lookup_transform(self, target_frame: str, source_frame: str, time: Any) -> Any:
        try:
            matrix = self.tree.lookup(target_frame, source_frame, time.nanoseconds)
        except CapeError as error:
            raise TransformException(str(error)) from error
        return fill(TransformStamped(), {"transform": transform_fields(matrix)})


class TransformListener:
    """Fills a buffer from `/tf`."""

    def __init__(self, buffer: Buffer, node: Any) -> None:
        def add(transform: TransformStamped) -> None:
            buffer.tree.add(SimpleNamespace(transforms=[transform]), is_static=False)

        node.create_subscription(TransformStamped, "/tf", add, 100)
