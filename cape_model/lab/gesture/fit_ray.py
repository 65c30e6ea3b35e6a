"""Fits where an arm aims: far off on motion capture, and near the hand on photos."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from cape_model.core.geometry import Array, angle_between
from cape_model.datasets.manifest import Labelled
from cape_model.gesture.aiming import Aiming, Joints, unit
from cape_model.lab.gesture.movements import Movements

_TYPICAL_MISS = 0.07  # Radians; much larger misses are slips, and count little.
_SIGHT = Aiming(0, 0)

_Points = tuple[Joints, Array]


def fit_ray(
    movements: Movements, photos: Sequence[Labelled], held_out: Sequence[Labelled]
) -> dict[str, Any]:
    """Return the numbers, and the misses in degrees on people whom each fit left out."""
    m = movements
    table = np.array([m.head, m.elbow, m.wrist, m.fingertip, m.target])
    seen, unseen = _in_photos(photos), _in_photos(held_out)

    def fitted(rows: Array) -> Aiming:
        # Each part takes the other as given, and a few rounds settle both.
        aiming, captured = _SIGHT, (Joints(*table[:4, rows]), table[4, rows])
        for _ in range(3):
            aiming = _fitted(captured, aiming, "forearm", "drop")
            aiming = _fitted(seen, aiming, "finger")
        return aiming

    def misses(rows: Array, aiming: Aiming) -> Array:
        return angle_between(*_lines((Joints(*table[:4, rows]), table[4, rows]), aiming))

    everyone, people = np.ones(len(m.head), bool), np.unique(m.participant)
    left_out = [misses(m.participant == p, fitted(m.participant != p)) for p in people]
    aiming = fitted(everyone)
    return {
        "aiming": {name: round(float(value), 4) for name, value in aiming._asdict().items()},
        "spread": {
            "captured": _spread(np.concatenate(left_out)),
            "captured_by_sight_alone": _spread(misses(everyone, _SIGHT)),
            "photos": _spread(angle_between(*_lines(unseen, aiming))),
            "photos_by_sight_alone": _spread(angle_between(*_lines(unseen, _SIGHT))),
        },
    }


def _in_photos(rows: Sequence[Labelled]) -> _Points:
    points = [(r.eye, r.elbow, r.wrist, r.fingertip, r.true_box.centre) for r in rows if r.true_box]
    *joints, targets = np.array(points).swapaxes(0, 1)
    return Joints(*joints), targets


def _lines(points: _Points, aiming: Aiming) -> tuple[Array, Array]:
    """From the eye: to where the arm aims, and to the target."""
    joints, targets = points
    aimed = joints.aimed_at(np.linalg.norm(targets - joints.fingertip, axis=-1), aiming)
    return unit(aimed - joints.eye), unit(targets - joints.eye)


def _fitted(points: _Points, start: Aiming, *names: str) -> Aiming:
    def changed(values: Array) -> Aiming:
        return start._replace(**dict(zip(names, values, strict=True)))

    def residuals(values: Array) -> Array:
        return np.subtract(*_lines(points, changed(values))).ravel()

    found = least_squares(residuals, [0.1] * len(names), loss="cauchy", f_scale=_TYPICAL_MISS)
    return changed(found.x)


def _spread(misses: Array) -> dict[str, float]:
    median, ninth = np.percentile(misses, [50, 90]).round(1).tolist()
    return {"count": len(misses), "median": median, "p90": ninth}
