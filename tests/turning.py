"""The floor bag's second episode, in which the man points at the cup, seen from a turning head."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from cape_model import Box, DepthView, Intrinsics
from cape_model.recording import transforms
from cape_model.recording.bag import Bag
from cape_model.recording.camera import Frame
from cape_model.recording.depth import decode_depth
from cape_model.recording.messages import time_fields
from cape_model.space.frames import move_points

CAMERA = "camera_color_optical_frame"
CUP, CUP_IN_CAMERA = Box(435, 379, 467, 425), (0.35, 0.408, 1.615)
SIZE = (640, 480)

MOUNT = np.eye(4)
"""The unturned camera in `base_link`."""
MOUNT[:3, :3] = Rotation.from_euler("xyz", [-105, 0, -90], degrees=True).as_matrix()
MOUNT[:3, 3] = 0.1, -0.05, 0.85
CUP_IN_BASE = move_points(CUP_IN_CAMERA, MOUNT)


class TurningHead:
    """Renders what the camera sees when it has turned about its own centre."""

    def __init__(self, data):
        bag = Bag(data / "floor_bag/bag")

        def at(word):
            topic = next(topic for topic in bag.topics if word in topic)
            return next(r for r in bag.records([topic]) if r.time >= bag.start + 5.1e9).message()

        self.photo = Frame(at("/color/image_raw")).pixels()
        self.metres = decode_depth(at("compressedDepth"))
        self.matrix = at("camera_info").k.reshape(3, 3)
        self.intrinsics = Intrinsics.of(at("camera_info"))
        self.info = {"width": 640, "height": 480, "k": self.matrix.ravel().tolist()}
        pixels = np.stack(np.meshgrid(*map(np.arange, SIZE)), axis=-1).astype(float)
        self.points = DepthView(self.metres, self.intrinsics, SIZE).points_at(pixels)

    def homography(self, degrees):
        return self.matrix @ turn(degrees)[:3, :3].T @ np.linalg.inv(self.matrix)

    def colour(self, degrees):
        return cv2.warpPerspective(self.photo, self.homography(degrees), SIZE)

    def millimetres(self, degrees):
        depth = np.nan_to_num(self.points @ turn(degrees)[:3, 2] * 1000).clip(0).astype(np.uint16)
        return cv2.warpPerspective(depth, self.homography(degrees), SIZE, flags=cv2.INTER_NEAREST)

    def cup(self, degrees):
        corners = cv2.perspectiveTransform(
            np.reshape(CUP, (2, 1, 2)) * 1.0, self.homography(degrees)
        )
        return Box(*corners.ravel().tolist())


def turn(degrees):
    """To the right."""
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("y", degrees, degrees=True).as_matrix()
    return matrix


def transform_fields(seconds, parent, child, matrix):
    return {
        "header": {"stamp": time_fields(seconds), "frame_id": parent},
        "child_frame_id": child,
        "transform": transforms.transform_fields(matrix),
    }


def image_fields(seconds, samples):
    return {
        "header": {"stamp": time_fields(seconds), "frame_id": CAMERA},
        **dict(zip(("height", "width"), samples.shape, strict=False)),
        "encoding": "rgb8" if samples.ndim == 3 else "16UC1",
        "step": samples.strides[0],
        "data": samples.ravel().view(np.uint8),
    }
