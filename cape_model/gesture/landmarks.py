"""Body and hand landmarks. This is the only module that knows MediaPipe."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from PIL import Image

from cape_model.core.geometry import Array, Size
from cape_model.core.images import Pixels, shrink, size_of
from cape_model.core.keypoints import SIDES, Side

_POSE_INPUT = 1280  # Up to here, shrinking would cost more than it saves.
_HAND_INPUT = 256
# MediaPipe's index of each left joint. The right one follows it.
_JOINTS = {"shoulder": 11, "elbow": 13, "wrist": 15, "index": 19, "hip": 23, "knee": 25}
_PAINT = (128, 128, 128)
_EYES = [2, 5]


@dataclass(frozen=True)
class Joint:
    """One landmark of a body."""

    pixel: Array
    metres: Array
    """The model's guess in 3D, around the hips."""
    visibility: float


@dataclass(frozen=True)
class Body:
    """One person's landmarks."""

    eye: Array
    joints: dict[tuple[Side, str], Joint]

    def __getitem__(self, key: tuple[Side, str]) -> Joint:
        return self.joints[key]


@dataclass(frozen=True)
class Hand:
    """A hand's 21 landmarks: the wrist, then four for each finger from the thumb on."""

    pixels: Array
    metres: Array


class Landmarker:
    """Runs the pose and hand models. Each image stands alone, so replay equals a live run."""

    def __init__(self) -> None:
        from mediapipe.python.solutions import hands, pose

        # Complexity 1 is the one that the wheel holds; the others download a file.
        self._pose = pose.Pose(static_image_mode=True, model_complexity=1)
        self._hands = hands.Hands(
            static_image_mode=True, max_num_hands=2, min_detection_confidence=0.3
        )

    def bodies(self, image: Pixels, limit: int) -> list[Body]:
        """Find people, the most prominent first.

        The model finds one person a call, by the face. So each is painted out before the next call.
        """
        small = np.array(shrink(image, _POSE_INPUT))
        scale = small.shape[1] / image.shape[1]
        found: list[Body] = []
        while len(found) < limit and (body := self._body(small, size_of(image))):
            shoulders = np.array([body[side, "shoulder"].pixel for side in SIDES])
            head = max(float(np.linalg.norm(shoulders.mean(axis=0) - body.eye)), 1.0)
            if any(np.linalg.norm(body.eye - other.eye) < head for other in found):
                break
            found.append(body)
            hips = [body[side, "hip"].pixel for side in SIDES[::-1]]
            trunk = np.clip(np.vstack([shoulders, hips]) * scale, -1e4, 1e4).astype(np.int32)
            centre = np.clip(body.eye * scale, -1e4, 1e4).astype(int).tolist()
            cv2.fillPoly(small, [trunk], _PAINT)
            cv2.circle(small, centre, round(min(head * scale, 1e4)), _PAINT, cv2.FILLED)
        return found

    def _body(self, image: Pixels, full_size: Size) -> Body | None:
        found = self._pose.process(image.copy())
        if not found.pose_landmarks:
            return None
        pixels = _array(found.pose_landmarks)[:, :2] * full_size
        metres = _array(found.pose_world_landmarks)
        visibility = [landmark.visibility for landmark in found.pose_landmarks.landmark]
        joints = {
            (side, name): Joint(pixels[left + step], metres[left + step], visibility[left + step])
            for name, left in _JOINTS.items()
            for step, side in enumerate(SIDES)
        }
        return Body(pixels[_EYES].mean(axis=0), joints)

    def hands(self, image: Pixels, centre: Array, radius: float) -> list[Hand]:
        """Find the hands in a square around `centre`, where a small hand fills enough pixels."""
        side = max(round(2 * radius), 8)
        left, top = (round(edge) for edge in centre - radius)
        patch = Image.fromarray(image).crop((left, top, left + side, top + side))
        patch = patch.resize((_HAND_INPUT, _HAND_INPUT), Image.Resampling.BILINEAR)
        found = self._hands.process(np.array(patch))
        return [
            Hand(_array(flat)[:, :2] * side + (left, top), _array(world))
            for flat, world in zip(
                found.multi_hand_landmarks or [],
                found.multi_hand_world_landmarks or [],
                strict=True,
            )
        ]

    def close(self) -> None:
        """Stop MediaPipe's threads."""
        self._pose.close()
        self._hands.close()


def _array(landmarks: Any) -> Array:
    return np.array([(point.x, point.y, point.z) for point in landmarks.landmark])
