"""The boxes' own shapes, and how they lie in one another."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cape_model.core.geometry import Array, Size, box_areas, shared_areas
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention

# Set, not fitted. The pair was fitted with it, so a change means making it again.
_INSIDE = 0.8  # The share of a box that another must cover to contain it.


@dataclass
class LayoutCue:
    """A measure that needs neither the gesture nor the words."""

    name: str
    of: Callable[[Objects, Size], Array]

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """Return the measure for each box."""
        return self.of(objects, scene.size)


def layout_cues() -> list[LayoutCue]:
    """`holds` and `held` are the objectness of the surest box inside a box, and around it."""
    return [
        LayoutCue("area", lambda objects, size: box_areas(objects.xyxy) / (size[0] * size[1])),
        LayoutCue("aspect", _aspect),
        LayoutCue("margin", lambda objects, size: margins(objects.xyxy, size)),
        LayoutCue("holds", lambda objects, _: _surest(_contains(objects), objects)),
        LayoutCue("held", lambda objects, _: _surest(_contains(objects).T, objects)),
    ]


def margins(xyxy: Array, size: Size) -> Array:
    """Return each box's distance from the image's border, as a share of the short side."""
    return np.hstack([xyxy[:, :2], size - xyxy[:, 2:]]).min(axis=1) / min(size)


def _aspect(objects: Objects, size: Size) -> Array:
    width, height = np.maximum(objects.xyxy[:, 2:] - objects.xyxy[:, :2], 1).T
    return width / height


def _contains(objects: Objects) -> Array:
    shared, areas = shared_areas(objects.xyxy, objects.xyxy), box_areas(objects.xyxy)
    return 1.0 * ((shared >= _INSIDE * areas) & (areas < areas[:, None]))


def _surest(related: Array, objects: Objects) -> Array:
    return (related * objects.best_of("objectness", "open_objectness")).max(axis=1, initial=0)
