"""One moment in front of the camera."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from cape_model.core.depth import DepthView
from cape_model.core.geometry import Array, Box, Ray, Size
from cape_model.core.images import Pixels, size_of
from cape_model.core.keypoints import Gesture

Seen = TypeVar("Seen")


@dataclass(frozen=True)
class Scene:
    """An image, and what is known of it before any object is looked for."""

    image: Pixels
    gesture: Gesture | None = None
    depth: DepthView | None = None
    ray: Ray | None = None
    """The gesture in 3D, where the depth shows it."""
    stamp: int = 0
    """The camera's, in nanoseconds. 0 for an image that is not of its stream."""
    depth_lack: str = ""
    """Why there is no `depth`, although there was to be."""
    source: Any = None
    """What it was decoded from, for whoever made it."""
    shows_the_arm: bool = True
    """If not, the gesture and the ray were seen in another frame, and are projected into this."""

    def without_the_point(self) -> "Scene":
        """Return the scene as the words alone have it."""
        return replace(self, gesture=None, ray=None)

    @property
    def size(self) -> Size:
        """Width and height."""
        return size_of(self.image)


@dataclass(frozen=True)
class Look(Generic[Seen]):
    """An image, its gesture, and what a proposer made of them before it had the words."""

    image: Pixels
    gesture: Gesture | None
    seen: Seen
    crops: Mapping[Box, Array] = field(default_factory=dict)
    """The scorer's embeddings of the boxes that are likely to be meant."""
