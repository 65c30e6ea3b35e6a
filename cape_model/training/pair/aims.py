"""Real people's gestures and aiming errors, to be moved onto the objects of other photos."""

import numpy as np

from cape_model.core.geometry import Array, Box, Size
from cape_model.core.keypoints import Gesture

_MIN_REACH = 0.08  # Of the image's short side.
_OUTSIDE = 0.1  # The share of the image by which a keypoint may lie beyond its border.
_SIZE_JITTER = 0.2  # Of the log of the referent's size beside the arm's.


class Aims:
    """Draws gestures that point at a box as somebody really pointed at something."""

    def __init__(self, shapes: Array, random: np.random.Generator) -> None:
        self._random = random
        arms = np.zeros((len(shapes), 4), complex)
        arms[:, 1:] = np.c_[
            shapes[:, 1] + 1j * shapes[:, 2], shapes[:, 3] + 1j * shapes[:, 4], np.ones(len(shapes))
        ]
        arms -= np.exp(shapes[:, 6] + 1j * shapes[:, 5])[:, None]
        arms *= np.exp(1j * shapes[:, 0] - shapes[:, 7])[:, None]
        self._arms = np.concatenate([arms, -arms.conjugate()])
        """Eye, elbow, wrist and fingertip, from the referent's centre and in its side lengths."""

    def at(
        self, box: Box, size: Size, tries: int = 12, *, from_afar: bool = False
    ) -> Gesture | None:
        """Return the first of some draws that fits the image, with a pose model's errors.

        So a box that few people's gestures would fit is seldom a referent. `from_afar`, the arm
        need not fit, and is at least its own length away.
        """
        random = self._random
        scales = np.sqrt(box.area) * np.exp(random.normal(0, _SIZE_JITTER, (tries, 1)))
        arms = self._arms[random.integers(len(self._arms), size=tries)] * scales
        points = np.stack([arms.real, arms.imag], axis=-1) + box.centre
        reaches = np.abs(arms[:, 3] - arms[:, 0])
        is_inside = (np.abs(points / size - 0.5) < 0.5 + _OUTSIDE).all(axis=(1, 2))
        fits = np.abs(arms[:, 3]) > reaches if from_afar else is_inside
        if not len(fitting := np.flatnonzero(fits & (reaches > _MIN_REACH * min(size)))):
            return None
        # Mostly the pose model is good. Now and then the hand model finds no finger.
        noise = reaches[fitting[0]] * random.choice([0.003, 0.012, 0.035], p=[0.4, 0.45, 0.15])
        noisy = random.normal(points[fitting[0]], noise)
        eye, elbow, wrist, tip = map(tuple, noisy.tolist())
        return Gesture(
            eye=eye, elbow=elbow if random.random() < 0.85 else None, wrist=wrist, fingertip=tip
        )
