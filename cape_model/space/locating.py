"""Where objects are, from their boxes and a depth image that is aligned to the colour image.

A box also holds what lies behind its object, under it and in front of it. So the depth in and
around it is cut into surfaces, at steps and at hollow creases. The object's own surfaces are those
that span the box and end at its edges. Glass and black plastic have none: they leave a hole in
the depth, and are stood on the surface below it.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from cape_model.core.depth import DepthView
from cape_model.core.geometry import Array
from cape_model.core.objects import Objects
from cape_model.space.planes import depth_noise
from cape_model.space.standing import stood_on_surface

# These two were chosen on every second scene of the `tabletop` set.
_CREASE = 0.1  # The share of the samples' spacing by which one lies behind its two neighbours.
_SPILL = 8.0  # A surface's sample outside the box counts against it as much as this many inside.

# These are set, not fitted.
_GRID, _MARGIN = 18, 3  # Samples across a box, and beyond each of its edges.
# An object is unmeasured from this share of holes in its box's middle, or from the second if no
# surface fits the box as well as the third.
_ALL_HOLE, _PART_HOLE, _OWN_SURFACE = 0.6, 0.2, 0.25
_EDGE_ERROR = 0.1  # A box's edges are taken to be off by this share of its size.

_STEPS = (np.arange(-_MARGIN, _GRID + _MARGIN) + 0.5) / _GRID
_SHARES = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1)
_INNER = np.s_[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
_IS_BEYOND = np.abs(_SHARES - 0.5).max(axis=-1) > 0.5 + 1 / _GRID
_CENTRALITY = np.exp(-np.square(_SHARES - 0.5).sum(axis=-1) / 0.08)
_WITHIN_A_BOX = np.pad(ndimage.generate_binary_structure(2, 1)[None], ((1, 1), (0, 0), (0, 0)))


def locate(objects: Objects, view: DepthView) -> Objects:
    """Give each object its position and size, which are NaN if the depth does not show them."""
    found = np.full((3, len(objects), 3), np.nan)
    extents = objects.xyxy[:, 2:] - objects.xyxy[:, :2]
    pixels = objects.xyxy[:, None, None, :2] + _SHARES * extents[:, None, None]
    depths = view.depths_at(pixels)
    holes = np.isnan(depths)  # Many are specks, and the next pixel has a depth.
    depths[holes] = view.depths_at(
        pixels[holes] + np.divide(view.image_size, view.metres.shape[::-1])
    )
    per_metre = extents / view.image_size / view.intrinsics.focal
    ownership = _ownership(_surfaces(_bridged(depths), per_metre / _GRID))
    middle = _CENTRALITY[_INNER[1:]]
    hole = (np.isnan(depths[_INNER]) * middle).sum(axis=(1, 2)) / middle.sum()
    has_surface = ownership[_INNER].max(axis=(1, 2)) >= _OWN_SURFACE
    rows = hole < np.where(has_surface, _ALL_HOLE, _PART_HOLE)
    if rows.any():
        found[:, rows] = _measure(
            pixels[rows], depths[rows], ownership[rows], per_metre[rows], view
        )
    for row in np.flatnonzero(~rows):
        found[:, row] = stood_on_surface(objects.xyxy[row], view)
    return replace(objects, positions=found[0], sizes=found[1], position_stddevs=found[2])


def _measure(
    pixels: Array, depths: Array, ownership: Array, per_metre: Array, view: DepthView
) -> list[Array]:
    count = len(depths)
    weights = ((ownership + 1e-3 * _CENTRALITY) * np.isfinite(depths))[_INNER].reshape(count, -1)
    points = view.intrinsics.unproject(pixels[_INNER], depths[_INNER], view.image_size)
    x, y, z = points.reshape(count, -1, 3).transpose(2, 0, 1)
    # What shows through a gap, as between a chair's legs, also ends inside the box.
    (front,) = _quantiles(z, weights, [0.25])
    reach = front * (1 + per_metre.max(axis=1)) + 3 * depth_noise(front)
    weights *= z <= reach[:, None]

    near, low, depth, high, far = _quantiles(z, weights, [0.02, 0.16, 0.5, 0.84, 0.98])
    sideways = [_quantiles(axis, weights, [0.49, 0.51]).mean(axis=0) for axis in (x, y)]
    breadths = depth[:, None] * per_metre
    return [
        np.column_stack([*sideways, depth]),
        np.column_stack([breadths, far - near]),
        np.column_stack([_EDGE_ERROR * breadths, np.hypot((high - low) / 2, depth_noise(depth))]),
    ]


def _bridged(depths: Array) -> Array:
    """Fill holes of one sample within a surface, which would otherwise cut it up."""
    for along in (depths, depths.swapaxes(1, 2)):
        before, middle, after = along[:, :-2], along[:, 1:-1], along[:, 2:]
        is_gap = np.isnan(middle) & (np.abs(after - before) < 0.05 * before)
        np.copyto(middle, (before + after) / 2, where=is_gap)
    return depths


def _surfaces(depths: Array, spacing: Array) -> NDArray[np.int32]:
    """Number the surfaces in (N, rows, columns) depths. Creases, steps and holes get 0."""
    is_smooth = np.isfinite(depths)
    for axis, apart in ((2, spacing[:, 0]), (1, spacing[:, 1])):
        along = np.moveaxis(depths, axis, 1)
        middle = along[:, 1:-1]
        if_flat = 2 / (1 / along[:, 2:] + 1 / along[:, :-2])  # A plane's inverse depth is linear.
        limit = _CREASE * apart[:, None, None] * middle + depth_noise(middle) / 2
        np.moveaxis(is_smooth, axis, 1)[:, 1:-1] &= ~(middle - if_flat > limit)
    return ndimage.label(is_smooth, _WITHIN_A_BOX)[0]


def _ownership(surfaces: NDArray[np.int32]) -> Array:
    """Weigh each sample, from 0 to 1, by how well its surface fits the box."""
    count, inner = int(surfaces.max(initial=0)) + 1, surfaces[_INNER]
    inside = np.bincount(inner.ravel(), minlength=count)
    beyond = np.bincount(surfaces[:, _IS_BEYOND].ravel(), minlength=count)
    spans = np.zeros((2, count, _GRID), dtype=bool)
    spans[0, inner, np.arange(_GRID)] = spans[1, inner, np.arange(_GRID)[:, None]] = True
    fit = np.sqrt(spans.mean(axis=2).prod(axis=0)) * (inside / (inside + _SPILL * beyond + 1)) ** 2
    fit[0] = 0
    return fit[surfaces]


def _quantiles(values: Array, weights: Array, shares: list[float]) -> Array:
    """Return (shares, N) weighted quantiles of each of N rows. NaN must weigh nothing."""
    order = np.argsort(values, axis=1)
    total = np.cumsum(np.take_along_axis(weights, order, axis=1), axis=1)
    ranks = (total < np.multiply.outer(shares, total[:, -1:])).sum(axis=-1)
    rows = np.arange(len(values))
    return values[rows, order[rows, ranks]]
