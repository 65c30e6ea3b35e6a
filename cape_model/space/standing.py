"""Where a thing is that the depth camera cannot see, by the surface that it stands on."""

import numpy as np

from cape_model.core.depth import DepthView
from cape_model.core.geometry import Array
from cape_model.space.planes import Plane, depth_noise, largest_plane

# These, and the shares of a box that are sampled below, are set, not fitted.
_LEAST_UPWARD = 0.3  # Of the surface's normal, in an upright picture. A wall has less.
_LEAST_STEEP = 0.15  # The sine of the angle at which it is seen. Flatter, a pixel is a long way.
_MOST_AROUND = 0.6  # The share of what lies below the box that the surface must hold.
_FROM_THE_FRONT = 0.25  # Of its width: how far behind its foot's front edge a round thing is seen.
_MOST_OPEN = 0.12  # Metres of depth that its shape may leave open, either way.


def _grid(box: Array, across: tuple[float, float], down: tuple[float, float]) -> Array:
    """Return pixels between two shares of a box's width, and two of its height."""
    shares = np.stack(np.meshgrid(np.linspace(*across, 16), np.linspace(*down, 8)), axis=-1)
    return box[:2] + shares.reshape(-1, 2) * (box[2:] - box[:2])


def stood_on_surface(box: Array, view: DepthView) -> Array:
    """Return the position, size and spread as rows. They are NaN if it stands on nothing seen."""
    unknown = np.full((3, 3), np.nan)
    around = np.r_[_grid(box, (-0.4, 1.4), (1.05, 1.5)), _grid(box, (-0.4, 1.4), (0.7, 1.05))]
    if (surface := largest_plane(view.points_at(around), _MOST_AROUND)) is None:
        return unknown
    middle = (box[:2] + box[2:]) / 2
    to_foot, to_middle = view.intrinsics.unproject(
        np.array([(middle[0], box[3]), middle]), 1.0, view.image_size
    )
    if -surface.normal[1] < _LEAST_UPWARD or -surface.normal @ to_foot < _LEAST_STEEP:
        return unknown
    foot = to_foot * surface.offset / (-surface.normal @ to_foot)

    if not _shows_around(surface, box, view, tolerance=3 * depth_noise(foot[2])):
        return unknown

    # It is between standing upright at its front edge, and lying flat.
    away = to_foot - surface.normal * (surface.normal @ to_foot)
    upright = (foot @ away) / (to_middle @ away)
    flat = surface.offset / max(-surface.normal @ to_middle, 1e-3)
    per_metre = (box[2:] - box[:2]) / view.image_size / view.intrinsics.focal
    width = upright * per_metre[0]
    deepest = min(flat, upright + width)
    depth = min(upright + _FROM_THE_FRONT * width, (upright + deepest) / 2)
    spread = np.hypot((deepest - upright) / 2, depth_noise(depth))
    within = view.depths_at(_grid(box, (0, 1), (0, 1)))
    if not (upright > 0 and spread <= _MOST_OPEN) or (within < upright - 2 * width).mean() > 0.1:
        return unknown
    breadths = depth * per_metre
    spreads = np.hypot(np.abs(to_middle) * spread, [*0.1 * breadths, 0])
    return np.array([to_middle * depth, [*breadths, deepest - upright], spreads])


def _shows_around(surface: Plane, box: Array, view: DepthView, *, tolerance: Array) -> bool:
    """Say whether the surface is what shows to the left of a box, to its right, and under it.

    A hand that holds it shows under it, and the top of a thing in front does not go on beside it.
    """

    def shows(across: tuple[float, float], down: tuple[float, float]) -> bool:
        heights = surface.heights(view.points_at(_grid(box, across, down)))
        return bool((np.abs(heights) < tolerance).sum() > _MOST_AROUND * np.isfinite(heights).sum())

    is_beside = shows((-0.3, -0.05), (0.6, 1)) and shows((1.05, 1.3), (0.6, 1))
    return is_beside and shows((0.2, 0.8), (1.02, 1.2))
