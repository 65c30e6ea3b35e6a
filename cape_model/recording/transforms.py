"""`/tf` and `/tf_static` with no ROS."""

import bisect
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array
from cape_model.recording.camera import JUMP, nanoseconds
from cape_model.recording.messages import Fields, xyz_fields

HISTORY_SECONDS = 60
"""How long transforms are kept. A follow-up goes back to the image of an earlier answer."""

_TYPES = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")


class Transforms(Protocol):
    """Where frames are, over time. Stamps are in nanoseconds."""

    def lookup(self, target: str, source: str, stamp: int) -> Array:
        """Return the 4 by 4 matrix that takes points from the source to the target.

        At stamp 0 it is the latest. Raises `CapeError` with the reason if there is none.
        """

    def start_over(self, stamp: int) -> None:
        """Forget what moved before the clock jumped back to this stamp."""


def transform_topics(
    types: Mapping[str, str], camera: str
) -> dict[Literal["tf", "tf_static"], str | None]:
    """Find TF among topics and their types."""
    topics = [topic for topic, kind in types.items() if kind in _TYPES]
    return {
        "tf": own_topic("tf", topics, camera),
        "tf_static": own_topic("tf_static", topics, camera),
    }


def own_topic(name: str, topics: Iterable[str], beside: str) -> str | None:
    """Return the topic of this name. Of several robots', take that in another topic's namespace."""
    found = [topic for topic in topics if topic.split("/")[-1] == name]
    own = [topic for topic in found if beside.startswith(topic.removesuffix(name))]
    return max(own, key=len) if own else found[0] if len(found) == 1 else None


def matrix_of(transform: Any) -> Array:
    """Read a `geometry_msgs/Transform`."""
    pose = _pose_of(transform)
    return _matrix(pose[:3], Rotation.from_quat(pose[3:]))


def transform_fields(matrix: Array) -> Fields:
    """A `Transform`."""
    rotation = Rotation.from_matrix(matrix[:3, :3]).as_quat().tolist()
    turn = dict(zip("xyzw", rotation, strict=True))
    return {"translation": xyz_fields(matrix[:3, 3].tolist()), "rotation": turn}


def _pose_of(transform: Any) -> Array:
    shift, turn = transform.translation, transform.rotation
    return np.array([shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w])


def _matrix(translation: Array, rotation: Rotation) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation.as_matrix(), translation
    return matrix


class _Link:
    """One frame's poses in its parent. Between two it moves along a line, as in tf2."""

    def __init__(self, child: str, parent: str, is_static: bool) -> None:
        self.child, self.parent, self.is_static = child, parent, is_static
        self._stamps: list[int] = []
        self._poses: list[Array] = []

    @property
    def newest(self) -> int:
        return self._stamps[-1]

    def add(self, stamp: int, pose: Array) -> None:
        history = HISTORY_SECONDS * 10**9
        if self.is_static or (self._stamps and stamp < self.newest - JUMP):
            self._stamps, self._poses = [], []
        index = bisect.bisect_right(self._stamps, stamp)
        self._stamps.insert(index, stamp)
        self._poses.insert(index, pose)
        old = bisect.bisect_left(self._stamps, stamp - history)
        del self._stamps[:old], self._poses[:old]

    def as_matrix(self, stamp: int) -> Array:
        stamps, stamp = self._stamps, stamp or self.newest
        if not (self.is_static or stamps[0] <= stamp <= stamps[-1]):
            which, gap = "latest", f"{(stamp - stamps[-1]) / 1e9:.2f} s older"
            if stamp < stamps[0]:
                which, gap = "earliest", f"{(stamps[0] - stamp) / 1e9:.2f} s newer"
            raise CapeError(
                f"the {which} transform from {self.child} to {self.parent} is {gap} than the image"
            )
        after = 0 if self.is_static else bisect.bisect_left(stamps, stamp)
        end = self._poses[after]
        if self.is_static or stamps[after] == stamp:
            return _matrix(end[:3], Rotation.from_quat(end[3:]))
        start = self._poses[after - 1]
        share = (stamp - stamps[after - 1]) / (stamps[after] - stamps[after - 1])
        turn = Slerp([0, 1], Rotation.from_quat([start[3:], end[3:]]))(share)
        return _matrix(start[:3] + share * (end[:3] - start[:3]), turn)


class TransformTree:
    """Answers as a `tf2_ros.Buffer` does: it interpolates, and never extrapolates."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(self, message: Any, *, is_static: bool) -> None:
        """Take a `TFMessage`. What tf2 would ignore is ignored."""
        for stamped in message.transforms:
            child, parent = stamped.child_frame_id.lstrip("/"), stamped.header.frame_id.lstrip("/")
            pose = _pose_of(stamped.transform)
            is_sound = np.isfinite(pose).all() and abs(pose[3:] @ pose[3:] - 1) < 0.01
            if not (is_sound and child and parent) or child == parent:
                continue
            link = self._links.get(child)
            if link is None or (link.parent, link.is_static) != (parent, is_static):
                link = self._links[child] = _Link(child, parent, is_static)
            link.add(nanoseconds(stamped.header.stamp), pose)

    def lookup(self, target: str, source: str, stamp: int) -> Array:
        """See `Transforms`."""
        if not self._links:
            raise CapeError("nothing has arrived on /tf or /tf_static")
        above_source, above_target = self._ancestry(source), self._ancestry(target)
        if above_source[-1] != above_target[-1]:
            raise CapeError("TF does not connect the two")
        shared = set(above_source) & set(above_target)

        def to_shared(frames: list[str]) -> Array:
            matrix = np.eye(4)
            for frame in frames:
                if frame not in shared:
                    matrix = self._links[frame].as_matrix(stamp) @ matrix
            return matrix

        return np.linalg.inv(to_shared(above_target)) @ to_shared(above_source)

    def start_over(self, stamp: int) -> None:
        """See `Transforms`. A link that has itself jumped back has started over already."""
        self._links = {
            child: link
            for child, link in self._links.items()
            if link.is_static or link.newest <= stamp + JUMP
        }

    def _ancestry(self, frame: str) -> list[str]:
        """List a frame, its parent, and so on to the root."""
        if frame not in self._links:
            roots = {link.parent for link in self._links.values()}
            if frame not in roots:
                known = ", ".join(sorted(roots | set(self._links))[:12])
                raise CapeError(f"TF has no frame '{frame}'; it has {known}")
        frames = [frame]
        while link := self._links.get(frames[-1]):
            if len(frames) > len(self._links):
                raise CapeError(f"TF has a loop above '{frame}'")
            frames.append(link.parent)
        return frames
