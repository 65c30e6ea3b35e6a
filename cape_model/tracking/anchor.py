"""Where a tracked thing is in space, between two measurements of its depth."""

from dataclasses import dataclass, replace

import numpy as np

from cape_model.core.depth import Intrinsics
from cape_model.core.geometry import Array, Box, Size
from cape_model.space.frames import move_points

# These are set, not fitted.
_NEAREST = 0.1  # Metres. A nearer thing is beside the camera or behind it.
_FAR_OUTSIDE = 0.8  # Widths or heights of the picture, from its middle.


@dataclass(frozen=True, eq=False)
class Anchor:
    """A position, and the box around it in metres, which holds from any distance."""

    camera: Intrinsics
    image_size: Size
    position: Array
    """In the optical frame of the image that it was last seen in."""
    stddev: Array
    corners: Array
    """Shape (2, 3): the box's, from the position."""
    pose: Array | None
    """That image's transform to the fixed frame, if it is known."""

    @staticmethod
    def of(
        camera: Intrinsics, size: Size, box: Box, position: Array, stddev: Array, pose: Array | None
    ) -> "Anchor":
        """Tie a measured position to its box."""
        corners = camera.unproject(np.reshape(box, (2, 2)), position[2], size) - position
        return Anchor(camera, size, position, stddev, corners, pose)

    def seen_from(self, pose: Array | None) -> "Anchor | None":
        """Return it from another pose of the camera, if both poses are known."""
        if pose is None or self.pose is None:
            return None
        position = move_points(self.position, np.linalg.inv(pose) @ self.pose)
        return replace(self, position=position, pose=pose)

    def moved_to(self, box: Box, pose: Array | None) -> "Anchor":
        """Return it behind a box, as far off as it would be if it had stayed put."""
        depth = (self.seen_from(pose) or self).position[2]
        centre = self.camera.unproject(box.centre, depth, self.image_size)
        return replace(self, position=centre - self.corners.mean(axis=0), pose=pose)

    @property
    def box(self) -> Box | None:
        """None if it is far outside the picture, where a lens's model does not hold."""
        x, y, z = self.position
        if z < _NEAREST or (np.abs([x, y]) / z * self.camera.focal > _FAR_OUTSIDE).any():
            return None
        pixels = self.camera.project(self.position + self.corners, self.image_size)
        return Box(*pixels.min(axis=0).tolist(), *pixels.max(axis=0).tolist())

    def turn_between(self, before: Array, after: Array) -> Array:
        """Return the homography of the camera's turn from one pose to another."""
        (fx, fy), (cx, cy) = np.multiply([self.camera.focal, self.camera.centre], self.image_size)
        matrix = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
        return matrix @ after[:3, :3].T @ before[:3, :3] @ np.linalg.inv(matrix)
