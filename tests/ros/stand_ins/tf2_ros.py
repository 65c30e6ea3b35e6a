"""Stands in for `tf2_ros` where that is not installed, with replay's tree behind its interface.

With no `tf2_msgs` either, it listens for single transforms on `/tf`.
"""

from types import SimpleNamespace

from geometry_msgs.msg import Quaternion, TransformStamped, Vector3
from scipy.spatial.transform import Rotation

from cape_model import CapeError
from cape_model.recording.transforms import TransformTree


class TransformException(Exception):
    pass


class Buffer:
    def __init__(self, cache_time=None):
        self.tree = TransformTree()

    def clear(self):
        self.tree = TransformTree()

    def lookup_transform(self, target_frame, source_frame, time):
        try:
            matrix = self.tree.lookup(target_frame, source_frame, time.nanoseconds)
        except CapeError as error:
            raise TransformException(str(error)) from error
        found, turn = TransformStamped(), Rotation.from_matrix(matrix[:3, :3]).as_quat()
        found.transform.translation = Vector3(**dict(zip("xyz", matrix[:3, 3], strict=True)))
        found.transform.rotation = Quaternion(**dict(zip("xyzw", turn, strict=True)))
        return found


class TransformListener:
    def __init__(self, buffer, node):
        def add(transform):
            buffer.tree.add(SimpleNamespace(transforms=[transform]), is_static=False)

        subscription = node.create_subscription(TransformStamped, "/tf", add, 100)
        self.unregister = lambda: node.destroy_subscription(subscription)
