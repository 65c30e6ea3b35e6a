"""Detectors draw a thing more than once: a cup, and the cup with its shadow.

Such boxes overlap too little to count as one, and would split its chance, so that the robot asks
"This one or that one?" of a single thing.
"""

import numpy as np

from cape_model.core.geometry import Array, box_areas, shared_areas
from cape_model.core.objects import Objects

# Of two outlines, the smaller lies mostly in the larger, and is no mere part of it.
_INSIDE = 0.8  # The share of the smaller box. Set, not fitted.
_OVERLAP = 0.3  # Their IoU. Set, not fitted.


def gathered(objects: Objects, chances: Array, pick: int) -> Array:
    """Give the pick the chances of its other outlines.

    Without a noun to say what is meant, boxes with different labels are different things.
    """
    shared, areas = shared_areas(objects.xyxy[pick], objects.xyxy)[0], box_areas(objects.xyxy)
    is_outline = shared >= _INSIDE * np.minimum(areas, areas[pick])
    is_outline &= shared >= _OVERLAP * (areas + areas[pick] - shared)
    if not objects.is_named:
        is_outline &= np.equal(objects.labels, objects.labels[pick])
    is_outline[pick] = True
    found = np.where(is_outline, 0.0, chances)
    found[pick] = chances[is_outline].sum()
    return found
