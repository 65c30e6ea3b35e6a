"""Where objects are, from a depth image that is aligned to the colour image."""

from dataclasses import replace

import numpy as np

from cape_model.core.depth import DepthView
from cape_model.core.geometry import Array, Box
from cape_model.core.objects import Objects

_MIN_PIXELS = 4
_FRONT_PERCENTILE = 15  # An object must fill this much of its box's middle to count as its front.
_MIN_THICKNESS = 0.03  # Metres.
_EDGE_ERROR = 0.1  # A box's edges are taken to be off by this share of its size.


def locate(objects: Objects, view: DepthView) -> Objects:
    """Give each object its position and size, which are NaN if its box has no depth."""
    found = np.reshape([_locate(box, view) for box in objects.boxes], (-1, 3, 3))
    return replace(objects, positions=found[:, 0], sizes=found[:, 1], position_stddevs=found[:, 2])


def _locate(box: Box, view: DepthView) -> Array:
    extent = np.array([box.x_max - box.x_min, box.y_max - box.y_min])
    depths = view.depths_around(box.centre, extent / 4)
    if len(depths) < _MIN_PIXELS:  # A shiny or dark middle: try the whole box.
        depths = view.depths_around(box.centre, extent / 2)
    if len(depths) < _MIN_PIXELS:
        return np.full((3, 3), np.nan)
    # The object is the nearest surface of any size; what lies far behind is seen past it.
    front = float(np.percentile(depths, _FRONT_PERCENTILE))
    per_metre = extent / view.image_size / view.intrinsics.focal
    thickness = max(0.6 * front * float(per_metre.max()), _MIN_THICKNESS)
    own = depths[np.abs(depths - front) <= thickness]
    own = own if len(own) else np.array([front])
    depth = float(np.median(own))
    width, height = depth * per_metre
    near, far = np.percentile(own, [2, 98])
    position = view.intrinsics.unproject(box.centre, depth, view.image_size)
    spread = [_EDGE_ERROR * width, _EDGE_ERROR * height, own.std()]
    return np.array([position, [width, height, far - near], spread])
