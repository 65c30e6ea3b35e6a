"""How far the keypoints from OpenVINO lie from those of the `mediapipe` package."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels, size_of
from cape_model.gesture.body import WRIST
from cape_model.gesture.mediapipe_models import Models

_HAND_CROP = 0.3  # A hand's crop, in the photo's shorter side: about what an arm's length gives.
_HAND_INPUT = 256  # Pixels, as the landmarker gives them.


@dataclass
class Gaps:
    """For each body or hand that both find, the largest gap of any of its landmarks."""

    pixels: list[float] = field(default_factory=list)
    millimetres: list[float] = field(default_factory=list)
    visibility: list[float] = field(default_factory=list)
    images: int = 0
    disputed: int = 0
    """Images in which the two find different numbers."""
    cpu_seconds: list[float] = field(default_factory=lambda: [0.0, 0.0])

    def compare(self, image: Pixels, *models: Callable[[Pixels], Array]) -> Array:
        """Run two models on an image, and return what the first found."""
        found = []
        for index, model in enumerate(models):
            start = time.process_time()
            found.append(model(image))
            self.cpu_seconds[index] += time.process_time() - start
        self.images += 1
        if len(found[0]) != len(found[1]):
            self.disputed += 1
            return found[0]
        for gap in found[0] - found[1]:
            self.pixels.append(float(np.linalg.norm(gap[:, :2] * size_of(image), axis=1).max()))
            self.millimetres.append(1000 * float(np.linalg.norm(gap[:, 2:5], axis=1).max()))
            self.visibility.append(float(np.abs(gap[:, 5:]).max(initial=0)))
        return found[0]


@dataclass
class Comparison:
    """Gives both runtimes the same photos, and the same crops around the wrists."""

    mediapipe: Models
    openvino: Models
    bodies: Gaps = field(default_factory=Gaps)
    hands: Gaps = field(default_factory=Gaps)

    def add(self, photo: Pixels) -> None:
        for body in self.bodies.compare(photo, self.mediapipe.pose, self.openvino.pose):
            for wrist in body[[WRIST, WRIST + 1], :2] * size_of(photo):
                self.hands.compare(_around(wrist, photo), self.mediapipe.hands, self.openvino.hands)


def _around(wrist: Array, photo: Pixels) -> Pixels:
    side = round(_HAND_CROP * min(size_of(photo)))
    left, top = (round(edge) for edge in wrist - side / 2)
    crop = Image.fromarray(photo).crop((left, top, left + side, top + side))
    return np.array(crop.resize((_HAND_INPUT, _HAND_INPUT), Image.Resampling.BILINEAR))
