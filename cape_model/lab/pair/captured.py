"""Measured points in 3D: as poses, as gestures in a picture, and as errors of aim."""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from cape_model.core.geometry import Array, Box, Ray, triple
from cape_model.core.keypoints import Gesture
from cape_model.core.text_files import read_json_lines
from cape_model.cues.angle_3d import miss_in_depth
from cape_model.datasets.gestures import shape_of
from cape_model.lab.gesture.movements import read_movements

_JOINTS = ("head", "shoulder", "elbow", "wrist", "fingertip", "target")
# All who were captured aim from the eye. Some people keep the elbow low, and aim with the forearm.
_BY_THE_FOREARM, _FOREARM_ERROR = 0.4, 0.07  # Their share, and radians. Set.
_CAMERA_HEIGHT = 1.2  # Metres, of the robot that measured `room_3d`. Set.


def captured_poses(movements: Path) -> Array:
    """Return (N, 6, 3): the joints and the target of each point."""
    table = read_movements(movements)
    poses = np.stack([getattr(table, joint) for joint in _JOINTS], axis=1)
    return poses[poses[:, -1, 1] > -2]  # Nobody keeps a cup above the door.


def varied(pose: Array, random: np.random.Generator, nearest: float = 0.3) -> Array:
    """Lower a point and bring its target nearer. Returns eye, elbow, wrist, fingertip, target."""
    lowered = Rotation.from_euler("x", -random.uniform(0, 50), degrees=True)
    eye, shoulder, elbow, wrist, tip, target = lowered.apply(pose - pose[0])
    ahead = (target - tip) * random.uniform(nearest, 1)
    if random.random() < _BY_THE_FOREARM:
        hanging = np.array([0, np.linalg.norm(elbow - shoulder), 0])
        upper_arm = (elbow - shoulder) + (hanging - (elbow - shoulder)) * random.uniform(0, 0.9)
        upper_arm *= hanging[1] / np.linalg.norm(upper_arm)
        elbow, wrist, tip = np.array([elbow, wrist, tip]) + (shoulder + upper_arm - elbow)
        along = (tip - elbow) / np.linalg.norm(tip - elbow) + random.normal(0, _FOREARM_ERROR, 3)
        ahead += (along * np.linalg.norm(ahead) - ahead) * random.uniform(0.6, 1.1)
    return np.array([eye, elbow, wrist, tip, tip + ahead])


def captured_shapes(movements: Path, count: int, random: np.random.Generator) -> Array:
    """See motion-captured points through random cameras: far targets, and views from the front."""
    poses, shapes = captured_poses(movements), list[Array]()
    while len(shapes) < count:
        pose = varied(poses[random.integers(len(poses))], random, nearest=0.15)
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


def measured_errors(references: Path) -> Array:
    """Return the degrees by which points that a robot measured miss their targets in depth."""
    errors = []
    for _, row in read_json_lines(references):
        camera = np.add(row["robot"], (0, 0, _CAMERA_HEIGHT))
        [target] = (thing["position"] for thing in row["objects"] if thing["id"] == row["target"])
        ray = Ray(triple(row["eye"] - camera), triple(np.subtract(row["wrist"], row["eye"])))
        errors.append(miss_in_depth(ray, np.array([target - camera]))[0])
    return np.array(errors)
