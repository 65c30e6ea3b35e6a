"""Scores masks and positions, given each object's true box."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from cape_model.core.geometry import Array, Box
from cape_model.core.objects import Objects
from cape_model.lab.space.tabletop import FIRST_OBJECT, LabelledObject, LabelledScene
from cape_model.space.locating import locate
from cape_model.space.masks import Mask, Segmenter
from cape_model.space.solids import measure


@dataclass(frozen=True, eq=False)
class Measured:
    """One object's estimates, and how good they are."""

    truth: LabelledObject
    position: Array
    """From the mask, where there is one with depth. NaN if there is none at all."""
    mask: Mask | None
    scores: dict[str, float]


def measure_scenes(
    scenes: Iterable[LabelledScene], segmenter: Segmenter | None
) -> Iterator[Measured]:
    """Measure each object as the nodes would."""
    for scene in scenes:
        judge = _Judge(scene)
        for truth in scene.objects:
            located = locate(Objects(np.array([truth.box]), [""]), scene.view)
            assert located.positions is not None
            position, mask = located.positions[0], None
            scores = judge.position("box", position, truth)
            if segmenter:
                started = time.process_time()
                mask = segmenter.mask(scene.image, Box(*truth.box))
                scores["seconds"] = time.process_time() - started
                solid = measure(mask, scene.view)
                position = solid.position if solid else position
                scores |= judge.position("mask", position, truth) | judge.mask(mask, truth)
            yield Measured(truth, position, mask, scores)


class _Judge:
    def __init__(self, scene: LabelledScene) -> None:
        self._labels = scene.labels
        points = scene.view.points_at(np.argwhere(scene.labels)[:, ::-1].astype(float))
        has_depth = np.isfinite(points[:, 2])
        self._cloud = KDTree(points[has_depth], balanced_tree=False)
        self._owners = scene.labels[scene.labels != 0][has_depth]

    def position(self, way: str, position: Array, truth: LabelledObject) -> dict[str, float]:
        """A position lies on the object that the nearest labelled point belongs to."""
        error, is_astray = np.inf, False
        if np.isfinite(position).all() and len(self._owners):
            error = float(np.linalg.norm(position - truth.centre))
            owner = self._owners[self._cloud.query(position)[1]]
            is_astray = owner >= FIRST_OBJECT and owner != truth.id
        return {f"{way}_error": error, f"{way}_astray": float(is_astray)}

    def mask(self, mask: Mask, truth: LabelledObject) -> dict[str, float]:
        """A true mask has holes wherever the depth has, which the second figure leaves out."""
        own = self._labels == truth.id
        shared, either = (mask & own).sum(), mask | own
        return {
            "iou": shared / max(either.sum(), 1),
            "labelled_iou": shared / max((either & (self._labels != 0)).sum(), 1),
        }


def summarise(scores: list[dict[str, float]]) -> dict[str, Any]:
    """Return the figures over all objects. An object with no position counts as the worst."""
    columns = {name: np.array([row[name] for row in scores]) for name in scores[0]}

    def positions(way: str) -> dict[str, float | None]:
        errors = columns[f"{way}_error"]
        median, high = np.percentile(errors, [50, 90], method="higher")
        return {
            "median_error": round(median, 4) if np.isfinite(median) else None,
            "p90_error": round(high, 4) if np.isfinite(high) else None,
            "on_another_object": round(columns[f"{way}_astray"].mean(), 4),
            "without_position": int(np.isinf(errors).sum()),
        }

    summary = {"objects": len(scores), "without_masks": positions("box")}
    if "iou" in columns:
        summary["with_masks"] = positions("mask") | {
            "mask_iou": round(columns["iou"].mean(), 4),
            "mask_iou_on_labelled_pixels": round(columns["labelled_iou"].mean(), 4),
            "cpu_seconds_a_mask": round(columns["seconds"].mean(), 2),
        }
    return summary
