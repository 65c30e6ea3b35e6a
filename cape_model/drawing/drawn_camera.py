"""The drawn scene in 3D: a flat figure and flat things on a floor, before a wall."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from cape_model.core.geometry import Array, Triple
from cape_model.core.images import Pixels
from cape_model.drawing.drawn_scene import SIZE

MATRIX = np.array([[900.0, 0, SIZE[0] / 2], [0, 900, SIZE[1] / 2], [0, 0, 1]])

# Metres that give the figure a usual reach, and put its feet and the wall's foot on the floor.
_HEIGHT, _THINGS, _WALL = 0.625, 2.2, 2.81
_LEVEL = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])  # An optical frame that looks along x.
_UNLIKE_THE_WALL = 24  # Of 255: six times the picture's noise.
_COARSER = 2  # The depth image's pixels, in those of the colour image.


def pose(right: float, down: float) -> Array:
    """Return the camera in the room, when it has turned by these degrees."""
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("ZY", [-right, down], degrees=True).as_matrix() @ _LEVEL
    matrix[2, 3] = _HEIGHT
    return matrix


def angles_to(point: Triple) -> Array:
    """Return the degrees at which the camera faces a point in the room."""
    x, y, z = point
    return np.degrees([np.arctan2(-y, x), np.arctan2(_HEIGHT - z, np.hypot(x, y))])


def seen(picture: Pixels, camera: Array) -> tuple[Pixels, NDArray[np.uint16]]:
    """Return a picture of the scene as the turned camera sees it, and its depth in millimetres."""
    turn = MATRIX @ camera[:3, :3].T @ _LEVEL @ np.linalg.inv(MATRIX)
    bare = np.median(picture[:, :20], axis=1, keepdims=True).astype(np.uint8)
    is_a_thing = cv2.absdiff(picture, bare.repeat(SIZE[0], axis=1)).max(axis=2) > _UNLIKE_THE_WALL
    things = cv2.medianBlur(cv2.warpPerspective(is_a_thing.astype(np.uint8), turn, SIZE), 3)

    x, y = np.meshgrid(*(np.arange(0, extent, _COARSER) for extent in SIZE))
    rays = np.stack([x, y, np.ones_like(x)], axis=-1) @ (camera[:3, :3] @ np.linalg.inv(MATRIX)).T
    ahead = np.where(things[::_COARSER, ::_COARSER], _THINGS, _WALL)
    steepest = np.maximum(np.maximum(rays[..., 0] / ahead, -rays[..., 2] / _HEIGHT), 0.02)
    colour = cv2.warpPerspective(picture, turn, SIZE, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(colour), (1000 / steepest).astype(np.uint16)
