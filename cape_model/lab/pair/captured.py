"""Motion-captured points as gestures in a picture."""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from cape_model.core.geometry import Array, Box
from cape_model.core.keypoints import Gesture
from cape_model.datasets.gestures import shape_of
from cape_model.lab.gesture.movements import read_movements

_JOINTS = ("head", "elbow", "wrist", "fingertip", "target")
_BY_THE_FOREARM = 0.2  # All who were captured aim from the eye. Some people aim from the hip.


def captured_shapes(movements: Path, count: int, random: np.random.Generator) -> Array:
    """See motion-captured points through random cameras: far targets, and views from the front."""
    table = read_movements(movements)
    poses = np.stack([getattr(table, joint) for joint in _JOINTS], axis=1)
    poses = poses[poses[:, -1, 1] > -2]  # Nobody keeps a cup above the door.
    shapes: list[Array] = []
    while len(shapes) < count:
        pose = poses[random.integers(len(poses))]
        lowered = Rotation.from_euler("x", -random.uniform(0, 50), degrees=True)
        pose = lowered.apply(pose - pose[0])
        if random.random() < _BY_THE_FOREARM:
            forearm, ahead = pose[-2] - pose[1], pose[-1] - pose[-2]
            along = forearm * np.linalg.norm(ahead) / np.linalg.norm(forearm)
            pose[-1] += (along - ahead) * random.uniform(0.5, 1.1)
        pose[-1] = pose[-2] + (pose[-1] - pose[-2]) * random.uniform(0.3, 1)
        angles = [random.uniform(0, 360), random.uniform(-5, 35)]
        seen = Rotation.from_euler("yx", angles, degrees=True).apply(
            pose - pose[[0, -1]].mean(axis=0)
        )
        seen[:, 2] += random.uniform(2, 5)
        if seen[:, 2].min() > 0.7:
            eye, elbow, wrist, tip, target = map(tuple, 1000 * seen[:, :2] / seen[:, 2:])
            half = 1000 * np.exp(random.normal(np.log(0.09), 0.6)) / seen[-1, 2]
            box = Box(target[0] - half, target[1] - half, target[0] + half, target[1] + half)
            shapes.append(shape_of(Gesture(eye=eye, elbow=elbow, wrist=wrist, fingertip=tip), box))
    return np.array(shapes)
