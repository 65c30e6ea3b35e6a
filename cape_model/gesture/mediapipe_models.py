"""The pose and hand models. This is the only module that knows MediaPipe."""

from typing import Any

import numpy as np

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels

_JOINTS = [2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 19, 20, 23, 24, 25, 26]  # In a `Body`'s order.


class Models:
    """Each image stands alone, so replay equals a live run. Places are in shares of the image."""

    def __init__(self) -> None:
        from mediapipe.python.solutions import hands, pose

        # Complexity 1 is the one that the wheel holds; the others download a file.
        self._pose = pose.Pose(static_image_mode=True, model_complexity=1)
        # Set below MediaPipe's 0.5, since a hand counts only if it lies at a body's wrist.
        self._hands = hands.Hands(
            static_image_mode=True, max_num_hands=2, min_detection_confidence=0.3
        )

    def pose(self, image: Pixels) -> Array:
        """Return (0 or 1, 16, 6): each joint's place, its metres, and its visibility."""
        found = self._pose.process(image.copy())
        if not found.pose_landmarks:
            return np.empty((0, 16, 6))
        visibility = [landmark.visibility for landmark in found.pose_landmarks.landmark]
        joints = _joined(found.pose_landmarks, found.pose_world_landmarks)
        return np.column_stack([joints, visibility])[None, _JOINTS]

    def hands(self, image: Pixels) -> Array:
        """Return (N, 21, 5): each landmark's place and its metres."""
        found = self._hands.process(image)
        pairs = found.multi_hand_landmarks or [], found.multi_hand_world_landmarks or []
        return np.reshape(list(map(_joined, *pairs)), (-1, 21, 5))

    def close(self) -> None:
        """Stop MediaPipe's threads."""
        self._pose.close()
        self._hands.close()


def _joined(flat: Any, world: Any) -> Array:
    pairs = zip(flat.landmark, world.landmark, strict=True)
    return np.array([(p.x, p.y, m.x, m.y, m.z) for p, m in pairs])
