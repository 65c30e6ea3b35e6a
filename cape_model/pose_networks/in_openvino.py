"""MediaPipe's pose and hand networks in OpenVINO, joined as MediaPipe 0.10.21 joins them.

A detector finds a body or a palm, and a landmark network looks at an upright crop around it.
Every number here is from MediaPipe's graphs.
"""

import math
import sys
from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels, size_of
from cape_model.pose_networks.regions import Region, anchor_centres, merge_detections, upright_angle

_OPTIONS = {
    "INFERENCE_PRECISION_HINT": "f32",
    "INFERENCE_NUM_THREADS": 1,  # The other cores are the detectors'.
    "ENABLE_CPU_PINNING": False,
}
_PRESENT = 0.5  # The least score of a body, and of a crop in which landmarks count.
_BODY_MARGIN = 1.25  # The body's crop, in diameters of the circle around the body.
_HAND_MARGIN = 2.6  # The hand's crop, in sides of the palm's box.
_SAME_HAND = 0.5  # The IoU above which two crops hold one hand.
_BODY_LANDMARKS = 33  # The network gives six more, for tracking.
_PEAK_RADIUS = 4  # Cells of the heatmap, around a landmark, that refine its place.


class OpenvinoNetworks:
    """Gives what `MediapipeNetworks` gives, from the files in `folder`."""

    def __init__(self, folder: Path, max_hands: int, palm_threshold: float) -> None:
        self._max_hands, self._palm_threshold = max_hands, palm_threshold
        self._bodies = _Detector(
            folder / "pose_detection/pose_detection.tflite", {8: 2, 16: 2, 32: 6}, black=-1
        )
        self._palms = _Detector(
            folder / "palm_detection/palm_detection_full.tflite", {8: 2, 16: 6}, black=0
        )
        self._joints = _Network(folder / "pose_landmark/pose_landmark_full.tflite")
        self._fingers = _Network(folder / "hand_landmark/hand_landmark_full.tflite")

    def pose(self, image: Pixels) -> Array:
        found = []
        for body in self._bodies.find(image, _PRESENT, limit=1):
            region = _body_region(body)
            flat, presence, _mask, heatmaps, metres = self._joints.look_at(image, region)
            if presence > _PRESENT:
                flat = flat.reshape(-1, 5)[:_BODY_LANDMARKS]
                shares = _refined(flat[:, :2] / self._joints.side, heatmaps)
                joints = _landmarks(image, region, shares, metres.reshape(-1, 3)[:_BODY_LANDMARKS])
                found.append(np.column_stack([joints, expit(flat[:, 3])]))
        return np.reshape(found, (-1, _BODY_LANDMARKS, 6))

    def hands(self, image: Pixels) -> Array:
        regions: list[Region] = []
        for palm in self._palms.find(image, self._palm_threshold, self._max_hands):
            new = _hand_region(palm)
            regions = [r for r in regions if r.unturned_box.iou(new.unturned_box) <= _SAME_HAND]
            regions.append(new)
        found = []
        for region in regions:
            flat, presence, _is_right, metres = self._fingers.look_at(image, region)
            if presence > _PRESENT:
                shares = flat.reshape(-1, 3)[:, :2] / self._fingers.side
                found.append(_landmarks(image, region, shares, metres.reshape(-1, 3)))
        return np.reshape(found, (-1, 21, 5))

    def close(self) -> None:
        """Nothing runs between calls."""


class _Network:
    def __init__(self, file: Path) -> None:
        # Without this package, OpenVINO does not report its use to Intel.
        sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
        import openvino

        self._compiled = openvino.Core().compile_model(file, "CPU", _OPTIONS)
        self.side: int = self._compiled.input().shape[1]

    def run(self, values: Array) -> list[Array]:
        return [output[0] for output in self._compiled(values[None]).to_tuple()]

    def look_at(self, image: Pixels, region: Region) -> list[Array]:
        return self.run(region.crop(image, self.side, cv2.BORDER_REPLICATE))


class _Detector:
    """`black` is the network's input for a black pixel. White is 1."""

    def __init__(self, file: Path, anchors_by_stride: dict[int, int], *, black: int) -> None:
        self._network, self._black = _Network(file), black
        self._anchors = anchor_centres(self._network.side, anchors_by_stride)

    def find(self, image: Pixels, threshold: float, limit: int) -> list[Array]:
        """Return (K, 2) pixels for each thing: two corners of its box, then its keypoints."""
        whole, side = Region.around(image), self._network.side
        values = whole.crop(image, side, cv2.BORDER_CONSTANT)
        offsets, logits = self._network.run(self._black + (1 - self._black) * values)
        scores = expit(logits[:, 0])
        kept = scores >= threshold
        offsets = offsets.reshape(len(scores), -1, 2)[kept]
        centre, size, keypoints = offsets[:, :1], offsets[:, 1:2], offsets[:, 2:]
        points = np.concatenate([centre - size / 2, centre + size / 2, keypoints], axis=1)
        pixels = whole.in_image((points + self._anchors[kept, None]) / side)
        return merge_detections(pixels, scores[kept], limit)


def _body_region(body: Array) -> Region:
    hips, above_head = body[2:4]
    side = _BODY_MARGIN * 2 * math.dist(hips, above_head)
    return Region(hips, side, upright_angle(hips, above_head))


def _hand_region(palm: Array) -> Region:
    top_left, bottom_right, wrist, _index_knuckle, middle_knuckle = palm[:5]
    width, height = bottom_right - top_left
    angle = upright_angle(wrist, middle_knuckle)
    toward_fingers = height / 2 * np.array([math.sin(angle), -math.cos(angle)])
    centre = (top_left + bottom_right) / 2 + toward_fingers
    return Region(centre, _HAND_MARGIN * max(width, height), angle)


def _refined(shares: Array, heatmaps: Array) -> Array:
    """Move each landmark to the centre of the heat around it, if that has a clear peak."""
    cells, refined = len(heatmaps), shares.copy()
    for landmark, (column, row) in enumerate((shares * cells).astype(int)):
        if not (0 <= column < cells and 0 <= row < cells):
            continue
        left, top = max(column - _PEAK_RADIUS, 0), max(row - _PEAK_RADIUS, 0)
        near = heatmaps[top : row + _PEAK_RADIUS + 1, left : column + _PEAK_RADIUS + 1, landmark]
        heat = expit(near)
        if heat.max() >= _PRESENT:
            rows, columns = np.indices(heat.shape)
            centre = left + np.average(columns, weights=heat), top + np.average(rows, weights=heat)
            refined[landmark] = np.divide(centre, cells)
    return refined


def _landmarks(image: Pixels, region: Region, shares: Array, metres: Array) -> Array:
    """Return (N, 5): places in shares of the image, and metres along the image's axes."""
    places = region.in_image(shares) / size_of(image)
    return np.column_stack([places, region.turned(metres[:, :2]), metres[:, 2]])
