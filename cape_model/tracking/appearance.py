"""What a tracked thing looks like, and where a frame looks so."""

import itertools
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import ndimage

from cape_model.core.geometry import Array, Box
from cape_model.space.camera_motion import Picture, warp

# These are set, not fitted.
_SIDE = 24  # Of a square template, in its own pixels.
_CHANNEL_GAINS = np.array([1, 2, 2], np.float32)  # Colour varies less than brightness does.
_FLAT = 40.0  # The variance of a patch that holds only noise.
# The difference in a part's mean Y, Cr and Cb, after the gains, that divides its score by e.
_COLOUR_TOLERANCES = np.array([60, 30, 30], np.float32)
_BEST_PARTS = 3  # Of nine: as many as a hand over half of the thing leaves clear.
_LEARNING_RATE = 0.15  # The share of the recent template that each clear frame replaces.
_ZOOMS, _TURNS = (0.95, 1.05), (-0.09, 0.09)  # What is tried in each frame. Turns are in radians.
_BETTER = 0.005  # The likeness that a zoom or a turn must gain, lest noise change the box.
_ROUGH = 0.55  # The correlation from which a place in the whole frame gets a closer look.


@dataclass(frozen=True, eq=False)
class TurnedBox:
    """A turned box in a frame, and how like the thing it looks, from 0 to 1."""

    centre: Array
    size: Array
    angle: float = 0.0
    likeness: float = 0.0
    worst_part: float = 0.0

    @staticmethod
    def of(box: Box) -> "TurnedBox":
        """Take an upright box."""
        return TurnedBox(np.array(box.centre), np.maximum(np.subtract(box[2:], box[:2]), 4.0))

    @property
    def box(self) -> Box:
        """Upright, and that of the ellipse in it: few things fill their box's corners."""
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        half = np.hypot(self.size * cos, self.size[::-1] * sin) / 2
        return Box(*(self.centre - half).tolist(), *(self.centre + half).tolist())

    def apart(self, other: "TurnedBox") -> float:
        """Return the distance of the centres, in this spot's widths and heights."""
        return float(np.linalg.norm((other.centre - self.centre) / self.size))

    def warped(self, homography: Array) -> "TurnedBox":
        """Return where the camera's motion takes it."""
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        centre, *ends = warp(self.centre + np.array([[0, 0], [cos, sin], [-sin, cos]]), homography)
        across, down = ends - centre
        stretch = np.linalg.norm([across, down], axis=1).clip(0.5, 2)
        return TurnedBox(centre, self.size * stretch, float(np.arctan2(across[1], across[0])))


class Appearance:
    """Two templates: the thing as it was first seen, which cannot drift, and as of late.

    Each is compared in nine overlapping parts, so that what a hand leaves clear still counts.
    """

    def __init__(self, picture: Picture, spot: TurnedBox) -> None:
        shape = _SIDE * spot.size / np.sqrt(spot.size.prod())
        self._shape = 4 * np.round(shape.clip(12, 48) / 4).astype(int)
        self._first = self._patch(picture, spot, np.zeros(2, int))[0]
        self._recent = self._first

    def learn(self, picture: Picture, spot: TurnedBox) -> None:
        """Take in a view of the thing that nothing covers."""
        patch = self._patch(picture, spot, np.zeros(2, int))[0]
        self._recent = self._recent + _LEARNING_RATE * (patch - self._recent)

    def near(
        self, picture: Picture, spot: TurnedBox, reach: float, count: int = 1
    ) -> list[TurnedBox]:
        """Return the best matches within `reach` of the spot's size, best first."""
        patch, to_frame = self._patch(picture, spot, np.ceil(reach * self._shape).astype(int))
        parts = _part_scores(patch, self._recent)
        scores = _combined(parts)
        return [
            replace(
                spot,
                centre=to_frame @ [*(_between_pixels(scores, y, x) + self._shape / 2), 1],
                likeness=float(scores[y, x]),
                worst_part=float(parts[:, y, x].min()),
            )
            for y, x in _peaks(scores, count)
        ]

    def fitted(self, picture: Picture, spot: TurnedBox) -> TurnedBox:
        """Try a match a little larger, smaller and turned, and against the first template."""
        tries = [replace(spot, size=spot.size * factor) for factor in _ZOOMS]
        tries += [replace(spot, angle=spot.angle + turn) for turn in _TURNS]

        def likeness(other: TurnedBox) -> float:
            patch = self._patch(picture, other, np.zeros(2, int))[0]
            scores = [_similarity(patch, template) for template in (self._first, self._recent)]
            return float(np.mean(scores))

        best = max(tries, key=likeness)
        return best if likeness(best) > likeness(spot) + _BETTER else spot

    def anywhere(self, picture: Picture, spot: TurnedBox, count: int) -> list[TurnedBox]:
        """Return the best matches of this size in the whole frame, best first."""
        steps = np.maximum(2 * spot.size / self._shape, 2.0)
        shape = np.maximum(np.round(spot.size / steps), 3).astype(int)
        size = np.round(picture.size / steps).astype(int)
        if (size < shape).any():
            return []
        small = cv2.resize(picture.level(1), size, interpolation=cv2.INTER_AREA) * _CHANNEL_GAINS
        template = cv2.resize(self._recent, shape, interpolation=cv2.INTER_AREA)
        scores = cv2.matchTemplate(small, template, cv2.TM_CCOEFF_NORMED)
        rough = [
            replace(spot, centre=(np.array([x, y]) + shape / 2) * picture.size / size)
            for y, x in _peaks(scores, count, int(shape.min()))
            if scores[y, x] > _ROUGH
        ]
        found = [self.near(picture, guess, 0.15)[0] for guess in rough]
        return sorted(found, key=lambda match: -match.likeness)

    def _patch(self, picture: Picture, spot: TurnedBox, margin: Array) -> tuple[Array, Array]:
        """Cut out a spot at the template's scale. Also return the map back to the frame."""
        cos, sin = np.cos(spot.angle), np.sin(spot.angle)
        steps = spot.size / self._shape
        linear = np.array([[cos, -sin], [sin, cos]]) * steps
        corner = spot.centre - linear @ (self._shape / 2 + margin)
        halvings = int(np.clip(np.log2(np.sqrt(steps.prod())) + 0.3, 0, 4))
        sampling = np.column_stack([linear, corner + linear @ [0.5, 0.5] - 0.5]) / 2**halvings
        patch = cv2.warpAffine(
            picture.level(halvings),
            sampling,
            tuple((self._shape + 2 * margin).tolist()),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        centred = (patch - np.float32(128)) * _CHANNEL_GAINS
        return cv2.GaussianBlur(centred, (3, 3), 0.6), np.column_stack([linear, corner])


def _similarity(patch: Array, template: Array) -> float:
    a, b = (image - image.mean(axis=(0, 1)) for image in (patch, template))
    return float(2 * (a * b).sum() / ((a * a).sum() + (b * b).sum() + 1))


def _part_scores(patch: Array, template: Array) -> Array:
    """Return (9, rows, columns): each part's structural similarity at each shift."""
    rows, columns = np.subtract(patch.shape[:2], template.shape[:2]) + 1
    height, width = template.shape[0] // 2, template.shape[1] // 2
    means = cv2.blur(patch, (width, height), anchor=(0, 0))
    squares = cv2.blur(patch * patch, (width, height), anchor=(0, 0))
    variances = (squares - means * means) @ np.ones(3, np.float32)
    scores = []
    for top, left in itertools.product((0, height // 2, height), (0, width // 2, width)):
        part = template[top : top + height, left : left + width]
        mean = part.mean(axis=(0, 1))
        seen = patch[top : top + height + rows - 1, left : left + width + columns - 1]
        covariance = cv2.matchTemplate(seen, part - mean, cv2.TM_CCORR) / (height * width)
        at = np.s_[top : top + rows, left : left + columns]
        own = 3 * np.square(part - mean).mean()
        structure = (2 * covariance + _FLAT) / (variances[at] + own + _FLAT)
        colour = np.exp(-np.square(means[at] - mean) @ _COLOUR_TOLERANCES**-2)
        scores.append(structure.clip(0, 1) * colour)
    return np.array(scores)


def _combined(parts: Array) -> Array:
    return (parts.mean(axis=0) + np.sort(parts, axis=0)[-_BEST_PARTS:].mean(axis=0)) / 2


def _peaks(scores: Array, count: int, apart: int = 5) -> list[tuple[int, int]]:
    ys, xs = np.nonzero(scores == ndimage.maximum_filter(scores, apart))
    best = np.argsort(-scores[ys, xs])[:count]
    return list(zip(ys[best].tolist(), xs[best].tolist(), strict=True))


def _between_pixels(scores: Array, y: int, x: int) -> Array:
    """Return a peak's x and y, by a parabola through its neighbours."""

    def offset(line: Array, at: int) -> float:
        if not 0 < at < len(line) - 1:
            return 0.0
        before, peak, after = line[at - 1 : at + 2]
        return float((after - before) / max(4 * peak - 2 * (before + after), 1e-6))

    return np.array([x + offset(scores[y], x), y + offset(scores[:, x], y)])
