"""The columns that the pretrained proposers fill in."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np

from cape_model.core.geometry import Array, box_areas
from cape_model.core.objects import Objects

ANYTHING = "object"

Scale = Literal["detr", "open", "both"]
"""Whose scores a fit is: DETR's, OWL's, or their geometric mean."""

_BOXES = 200


def best_objects(
    xyxy: Array,
    labels: Sequence[str],
    fit: Array,
    *,
    is_named: bool,
    anchor: Array | None,
    scale: Scale,
) -> Objects:
    """Keep the boxes that fit either noun best, and none that is empty."""
    columns = {"noun" if is_named else "objectness": fit}
    columns["scale"] = np.full(len(fit), get_args(Scale).index(scale))
    if anchor is not None:
        columns["anchor"] = anchor
    order = np.argsort(-(fit if anchor is None else np.maximum(fit, anchor)), kind="stable")
    return Objects(xyxy, labels, columns)[order[box_areas(xyxy[order]) > 0][:_BOXES]]
