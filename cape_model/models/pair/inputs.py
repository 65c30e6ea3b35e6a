"""The objects' columns as the numbers that a line's network reads.

No column tells a class, beyond whether a box is furniture.
"""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from cape_model.core.finding import CHECK
from cape_model.core.geometry import Array
from cape_model.core.keypoints import LINES, Line
from cape_model.core.objects import Objects

Encode = Callable[[Array], list[Array]]


def _log(floor: float, centre: float = 0) -> Encode:
    return lambda x: [(np.log(np.maximum(x, 0) + floor) - centre) / 2]


def _share(x: Array) -> list[Array]:
    return [2 * x - 1, np.log(np.maximum(x, 0) + 0.02) / 2 + 1, np.ones_like(x)]


def _score(x: Array) -> list[Array]:
    """As it is, which can say that nothing fits, and beside the best in the scene."""
    x = np.clip(x, 0, 1)
    odds = np.log((x + 1e-3) / (1.003 - x))
    return [
        odds / 3 + 0.7,
        (odds - np.fmax.reduce(odds, axis=-1, keepdims=True)) / 3 + 1,
        np.ones_like(x),
    ]


def _yes_or_no(x: Array) -> list[Array]:
    return [2 * x - 1]


def _angle(x: Array) -> list[Array]:
    return [np.arcsinh(x / 5) / 2, np.log(np.abs(x) + 2) - 3]


_OWN: dict[str, Encode] = {
    "heat": _log(0.01, -3),
    "angle": _angle,
    "miss": _log(1, 2),
    "turn": _angle,
    "aside": lambda x: [np.arcsinh(x / 5) / 2, x / 30, np.ones_like(x)],
    "slope": lambda x: [x / 45],
    "length": _log(0.05, -1),
    "room": _log(0.1),
}
_SHARED: dict[str, Encode] = {
    **dict.fromkeys(["objectness", "open_objectness", "noun", "open_noun"], _score),
    "noun_similarity": lambda x: [5 * (x - 1)],
    **dict.fromkeys(["colour", "relation", "extreme"], _share),
    "area": _log(1e-5, -5),
    "aspect": _log(0.01),
    "margin": lambda x: [np.exp(-np.abs(x) / 0.01)],
    **dict.fromkeys(["holds", "held"], _log(0.02, -2)),
    "pointing": lambda x: [4 * (x - 0.8), np.ones_like(x)],
    **dict.fromkeys(["bend", "elbow_bend"], lambda x: [np.log(x + 5) - 3]),
    "drop": lambda x: [np.arcsinh(x)],
    "distance": _log(0.05),
    "extent": _log(0.02, -1),
    **dict.fromkeys(["tip_gap", "wrist_gap", "eye_gap", "chest_gap"], _log(0.03)),
    "angle_3d": lambda x: [np.log(np.abs(x) + 3) - 3, np.ones_like(x)],
}
_READS = {
    line: _SHARED | {f"{line.name.lower()}_{name}": encode for name, encode in _OWN.items()}
    for line in LINES
}
_READS[Line.W2F]["w2f_forearm"] = lambda x: [*_angle(x), np.ones_like(x)]
# What later releases read comes last, so that an older checkpoint only lacks its last weights.
for _reads in _READS.values():
    _reads |= {"open_looks": _score, "arm_outside": lambda x: [np.arcsinh(3 * x)]}
    _reads |= dict.fromkeys(["showing", "furniture", "carried"], _yes_or_no)
_READS[Line.W2F] |= {"faceless": lambda x: [x], "forearm_3d": _SHARED["angle_3d"]}

COLUMNS = frozenset(name for reads in _READS.values() for name in reads)
"""All that the networks are trained with."""

_IN_3D = frozenset(["angle_3d", "forearm_3d"])
_OF_THE_ARM = _IN_3D | {"pointing", "showing", "faceless", "arm_outside"}
_OF_THE_ARM |= {"bend", "elbow_bend", "drop", "distance", "extent"}
CLUES = {
    "pointing": frozenset(
        name
        for name in COLUMNS
        if name in _OF_THE_ARM or name.startswith(("h2f", "w2f")) or name.endswith("_gap")
    ),
    "depth": _IN_3D,
    "noun": frozenset(["noun", "open_noun", "open_looks", "noun_similarity"]),
    **{name: frozenset([name]) for name in ("colour", "relation", "extreme")},
    "verb": frozenset(["carried"]),
}
"""What a request may lack, and the columns that are then not measured."""


def added_log_odds(objects: Objects, known: Collection[str] = ()) -> dict[str, Array]:
    """Return the measured columns that no network reads, and that so count as log-odds."""
    no_evidence = {*COLUMNS, *known, "anchor", "open_anchor"}
    return {
        name: np.nan_to_num(values, posinf=1e3, neginf=-1e3)
        for name, values in objects.columns.items()
        if not (name in no_evidence or name.startswith(CHECK) or np.isnan(values).all())
    }


def stacked(scenes: Sequence[Mapping[str, Array]], count: int) -> dict[str, Array]:
    """Return every column as (scenes, count), with NaN wherever nothing was measured."""
    columns = {name: np.full((len(scenes), count), np.nan, np.float32) for name in COLUMNS}
    for row, scene in enumerate(scenes):
        for name in scene.keys() & COLUMNS:
            columns[name][row, : len(scene[name])] = scene[name]
    return columns


def line_inputs(columns: Mapping[str, Array], line: Line) -> Array:
    """From stacked columns to (scenes, objects, width). All the numbers of a NaN are 0."""
    parts = [
        part + 0 * columns[name]
        for name, encode in _READS[line].items()
        for part in encode(columns[name])
    ]
    return np.nan_to_num(np.stack(parts, axis=-1)).clip(-6, 6)


def input_width(line: Line) -> int:
    """How many numbers an object is to a line's network."""
    return line_inputs(stacked([{}], 1), line).shape[-1]
