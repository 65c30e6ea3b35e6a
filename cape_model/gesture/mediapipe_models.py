"""The pose and hand models, and the choice of what runs them."""

from importlib import metadata

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels
from cape_model.pose_networks.files import networks_folder
from cape_model.pose_networks.in_mediapipe import MediapipeNetworks, usable_version
from cape_model.pose_networks.in_openvino import OpenvinoNetworks

_JOINTS = [2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 19, 20, 23, 24, 25, 26]  # In a `Body`'s order.
_MAX_HANDS = 2
# Set below MediaPipe's 0.5, since a hand counts only if it lies at a body's wrist.
_PALM_THRESHOLD = 0.3


def runtime_name() -> str:
    """Name what runs the models here, such as "mediapipe-0.10.21"."""
    if version := usable_version():
        return f"mediapipe-{version}"
    return f"openvino-{metadata.version('openvino')}"


class Models:
    """Each image stands alone, so replay equals a live run. Places are in shares of the image.

    They run in OpenVINO if `in_openvino` is set, or if there is no `mediapipe` that holds them.
    """

    def __init__(self, *, in_openvino: bool = False, may_download: bool = True) -> None:
        self._networks: MediapipeNetworks | OpenvinoNetworks
        if usable_version() and not in_openvino:
            self._networks = MediapipeNetworks(_MAX_HANDS, _PALM_THRESHOLD)
        else:
            folder = networks_folder(may_download=may_download)
            self._networks = OpenvinoNetworks(folder, _MAX_HANDS, _PALM_THRESHOLD)

    def pose(self, image: Pixels) -> Array:
        """Return (0 or 1, 16, 6): each joint's place, its metres, and its visibility."""
        return self._networks.pose(image)[:, _JOINTS]

    def hands(self, image: Pixels) -> Array:
        """Return (N, 21, 5): each landmark's place and its metres."""
        return self._networks.hands(image)

    def close(self) -> None:
        """Free the models."""
        self._networks.close()
