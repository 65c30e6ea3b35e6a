"""Transforms from `tf2_ros`."""

from rclpy.duration import Duration
from rclpy.time import Time

from cape_model.core.errors import CapeError, first_line
from cape_model.core.geometry import Array
from cape_model.recording.transforms import HISTORY_SECONDS, Lookup, matrix_of
from cape_ros.node import CapeNode


def listen(node: CapeNode) -> Lookup | None:
    """Listen to TF while the node is active, if a setting names a frame."""
    if not (node.config.target_frame or node.config.space.fixed_frame):
        return None
    try:
        import tf2_ros
    except ImportError:
        return _not_installed
    buffer = tf2_ros.Buffer(cache_time=Duration(seconds=HISTORY_SECONDS))
    node.while_active.callback(tf2_ros.TransformListener(buffer, node).unregister)

    def lookup(target: str, source: str, stamp: int) -> Array:
        try:
            found = buffer.lookup_transform(target, source, Time(nanoseconds=stamp))
        except tf2_ros.TransformException as error:
            raise CapeError(first_line(error)) from error
        return matrix_of(found.transform)

    return lookup


def _not_installed(target: str, source: str, stamp: int) -> Array:
    raise CapeError("tf2_ros is not installed")
