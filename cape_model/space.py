"""Boxes and gestures in 3D, from a depth image that is aligned to the colour image."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cape_model.answer import Candidate, Ray
from cape_model.data.depth import Intrinsics
from cape_model.ensemble import Rankings
from cape_model.geometry import Array, Box, Point, Size, angle_between
from cape_model.gesture.keypoints import Gesture
from cape_model.images import crop

_MIN_PIXELS = 4
_FRONT_PERCENTILE = 15  # An object must fill this much of its box's middle to count as its front.
_MIN_THICKNESS = 0.03  # Metres.
_EDGE_ERROR = 0.1  # A box's edges are taken to be off by this share of its size.
_EYE_TO_HAND = (0.2, 1.2)  # Metres. Any other distance means that a depth was the background's.
_MISS_DEGREES = 15.0


@dataclass(frozen=True)
class DepthView:
    """A depth image of any resolution, and the camera that took it."""

    metres: Array
    intrinsics: Intrinsics
    image_size: Size
    """Of the colour image, whose pixels all boxes and keypoints are in."""

    def locate(self, candidate: Candidate) -> Candidate:
        """Give a candidate its position and size, if its box has any depth."""
        box = candidate.box
        extent = np.array([box.x_max - box.x_min, box.y_max - box.y_min])
        depths = self._depths(box.centre, extent / 4)
        if len(depths) < _MIN_PIXELS:  # A shiny or dark middle: try the whole box.
            depths = self._depths(box.centre, extent / 2)
        if len(depths) < _MIN_PIXELS:
            return candidate
        # The object is the nearest surface of any size; what lies far behind is seen past it.
        front = float(np.percentile(depths, _FRONT_PERCENTILE))
        per_metre = extent / self.image_size / self.intrinsics.focal
        thickness = max(0.6 * front * float(per_metre.max()), _MIN_THICKNESS)
        own = depths[np.abs(depths - front) <= thickness]
        own = own if len(own) else np.array([front])
        depth = float(np.median(own))
        width, height = depth * per_metre
        near, far = np.percentile(own, [2, 98])
        return replace(
            candidate,
            position=_triple(self.intrinsics.unproject(box.centre, depth, self.image_size)),
            size=_triple([width, height, far - near]),
            position_stddev=_triple([_EDGE_ERROR * width, _EDGE_ERROR * height, own.std()]),
        )

    def ray(self, gesture: Gesture) -> Ray | None:
        """Return the line from the eye through the fingertip, if the depth shows both."""
        radius = np.full(2, 0.04 * gesture.reach + 1)

        def nearest(point: Point) -> float:
            depths = self._depths(point, radius)
            return float(np.percentile(depths, _FRONT_PERCENTILE)) if len(depths) else np.nan

        eye = self.intrinsics.unproject(gesture.eye, nearest(gesture.eye), self.image_size)
        tip_depth, wrist_depth = nearest(gesture.fingertip), nearest(gesture.wrist)
        # A finger is too thin for most depth cameras, which then report what is behind it.
        if not (abs(tip_depth - wrist_depth) < 0.25 or np.isnan(wrist_depth)):
            tip_depth = wrist_depth
        sight = self.intrinsics.unproject(gesture.fingertip, tip_depth, self.image_size) - eye
        length = float(np.linalg.norm(sight))
        if not _EYE_TO_HAND[0] <= length <= _EYE_TO_HAND[1]:
            return None
        return Ray(_triple(eye), _triple(sight / length))

    def _depths(self, centre: Point, radius: Array) -> Array:
        scale = np.divide(self.metres.shape[::-1], self.image_size)
        if not (np.greater_equal(centre, 0) & np.less_equal(centre, self.image_size)).all():
            return np.empty(0)
        patch = crop(self.metres, Box(*((centre - radius) * scale), *((centre + radius) * scale)))
        return patch[~np.isnan(patch)]


def place_in_space(rankings: Rankings, view: DepthView, ray: Ray | None) -> Rankings:
    """Locate every candidate, and move confidence to those that lie near the ray in 3D.

    Two objects on one ray in the image can be metres apart. This is the paper's stated limitation.
    """

    def reranked(candidates: Sequence[Candidate]) -> list[Candidate]:
        located = [view.locate(candidate) for candidate in candidates]
        placed = [candidate for candidate in located if candidate.position]
        before = sum(candidate.confidence for candidate in placed)
        if ray is None or before == 0:
            return located
        # Those with no depth keep their confidence; the others share out what they had.
        scale = before / sum(c.confidence * _closeness(c, ray) for c in placed)
        weighed = [
            replace(c, confidence=min(c.confidence * _closeness(c, ray) * scale, 1.0))
            if c.position
            else c
            for c in located
        ]
        return sorted(weighed, key=lambda candidate: -candidate.confidence)

    both = rankings.both and reranked(rankings.both)
    return Rankings(reranked(rankings.h2f), reranked(rankings.w2f), both)


def _closeness(candidate: Candidate, ray: Ray) -> float:
    """Count only the miss that the image cannot show. The rest is in the confidence already."""
    assert candidate.position
    offset, sideways = np.subtract(candidate.position, ray.origin), np.cross(*ray)
    offset -= sideways * (offset @ sideways) / max(sideways @ sideways, 1e-12)
    miss = float(angle_between(offset, ray.direction))
    return (1 + (miss / _MISS_DEGREES) ** 2 / 3) ** -2


def _triple(values: Array | Sequence[float]) -> tuple[float, float, float]:
    x, y, z = map(float, values)
    return x, y, z
