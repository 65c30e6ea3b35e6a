"""How the picture moved between two frames, as a homography."""

from functools import cached_property
from typing import Any

import cv2
import numpy as np

from cape_model.core.geometry import Array, Box, Size
from cape_model.core.images import Pixels, size_of

# These, and the settings of OpenCV's methods below, are set, not fitted.
_FLOW_WIDTH = 320  # Pixels. A frame that is much wider is halved before corners are followed.
_MIN_INLIERS = 12  # Corners that must agree: three times as many as fix a homography.
_FLOW = {"winSize": (15, 15), "maxLevel": 3, "flags": cv2.OPTFLOW_USE_INITIAL_FLOW}


class Picture:
    """A frame, and what is computed from it at most once."""

    def __init__(self, image: Pixels) -> None:
        self.size: Size = size_of(image)
        self._levels = [cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb)]

    def level(self, halvings: int) -> Pixels:
        """Return it in YCrCb, halved so many times."""
        while len(self._levels) <= halvings:
            self._levels.append(cv2.pyrDown(self._levels[-1]))
        return self._levels[halvings]

    @cached_property
    def flow_scale(self) -> int:
        return 2 if max(self.size) > 1.4 * _FLOW_WIDTH else 1

    @cached_property
    def grey(self) -> Any:
        """Small, and with even lighting, so that a change of exposure is no motion."""
        grey = cv2.extractChannel(self.level(self.flow_scale - 1), 0)
        return cv2.addWeighted(grey, 2, cv2.blur(grey, (21, 21)), -2, 128)

    @cached_property
    def landmarks(self) -> tuple[Array, Any]:
        """ORB's points and descriptors."""
        orb = cv2.ORB_create(400, nlevels=3, edgeThreshold=16, patchSize=21, fastThreshold=12)
        found, descriptors = orb.detectAndCompute(self.grey, None)
        return np.reshape([point.pt for point in found], (-1, 2)) * self.flow_scale, descriptors


def warp(points: Array, homography: Array) -> Array:
    """Move (N, 2) pixels."""
    return cv2.perspectiveTransform(np.reshape(points, (-1, 1, 2)).astype(float), homography)[:, 0]


def flow_between(before: Picture, after: Picture, guess: Array, without: Box) -> Array | None:
    """Follow the corners outside a box from one frame to the next. None if too few agree."""
    scale, mask = before.flow_scale, np.full(before.grey.shape, 255, np.uint8)
    left, top, right, bottom = (np.array(without.clipped(before.size)) / scale).astype(int)
    if (right - left) * (bottom - top) < mask.size / 2:
        mask[top:bottom, left:right] = 0
    corners = cv2.goodFeaturesToTrack(before.grey, 120, 0.003, 14, mask=mask)
    if corners is None or len(corners) < _MIN_INLIERS:
        return None
    start = (warp(corners * scale, guess) / scale).astype(np.float32).reshape(-1, 1, 2)
    ends, found, error = cv2.calcOpticalFlowPyrLK(before.grey, after.grey, corners, start, **_FLOW)
    kept = (found[:, 0] == 1) & (error[:, 0] < 20)
    return _fit(corners[kept, 0] * scale, ends[kept, 0] * scale, scale, 0.25 * len(corners))


def match_between(before: Picture, after: Picture) -> Array | None:
    """Recognise the scene, however far the camera has turned. None if it is another."""
    (old, old_looks), (new, new_looks) = before.landmarks, after.landmarks
    if min(len(old), len(new)) < _MIN_INLIERS:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(old_looks, new_looks, k=2)
    sure = [best for best, second in pairs if best.distance < 0.75 * second.distance]
    starts, ends = old[[m.queryIdx for m in sure]], new[[m.trainIdx for m in sure]]
    guess = _fit(starts, ends, 2.0 * before.flow_scale, 0)
    # Two like things match each other too. The rest of the scene must agree.
    return None if guess is None else flow_between(before, after, guess, Box(0, 0, 0, 0))


def _fit(starts: Array, ends: Array, tolerance: float, enough: float) -> Array | None:
    enough = max(enough, _MIN_INLIERS)
    if len(starts) < enough:
        return None
    homography, inliers = cv2.findHomography(starts, ends, cv2.RANSAC, tolerance, maxIters=300)
    if homography is None or inliers.sum() < enough:
        return None
    return homography if 0.2 < np.linalg.det(homography[:2, :2]) < 5 else None
