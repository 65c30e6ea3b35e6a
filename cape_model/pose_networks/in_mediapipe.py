"""The pose and hand networks in the `mediapipe` package. No other module imports it."""

from importlib import metadata
from typing import Any

import numpy as np

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels

_WITH_NETWORKS = ("0.10.18", "0.10.21")  # As in pyproject.toml. Later ones report their use.


def usable_version() -> str | None:
    """Return the package's version, if it is one that holds the networks and runs here."""
    try:
        version = metadata.version("mediapipe")
    except metadata.PackageNotFoundError:
        return None
    return version if version in _WITH_NETWORKS and np.__version__.startswith("1.") else None


class MediapipeNetworks:
    """Gives all of MediaPipe's landmarks, in the columns that `gesture.mediapipe_models` names."""

    def __init__(self, max_hands: int, palm_threshold: float) -> None:
        from mediapipe.python.solutions import hands, pose

        # Complexity 1 is the one that the wheel holds; the others download a file.
        self._pose = pose.Pose(static_image_mode=True, model_complexity=1)
        self._hands = hands.Hands(
            static_image_mode=True, max_num_hands=max_hands, min_detection_confidence=palm_threshold
        )

    def pose(self, image: Pixels) -> Array:
        found = self._pose.process(image.copy())
        if not found.pose_landmarks:
            return np.empty((0, 33, 6))
        visibility = [landmark.visibility for landmark in found.pose_landmarks.landmark]
        joints = _joined(found.pose_landmarks, found.pose_world_landmarks)
        return np.column_stack([joints, visibility])[None]

    def hands(self, image: Pixels) -> Array:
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
