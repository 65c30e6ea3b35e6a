"""Holds depth, its calibration and TF against the picture."""

from dataclasses import replace

from cape_model.config.space import SpaceConfig
from cape_model.core.depth import DepthView
from cape_model.core.errors import CapeError
from cape_model.core.images import Pixels
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.gesture.ray import pointing_ray


def checked(view: DepthView, image: Pixels, gesture: Gesture | None) -> DepthView:
    """Return the view, or raise `CapeError` with the reason why no position may come from it."""
    return view if view.is_checked else replace(view.checked(), is_checked=True)


def checked_scene(
    scene: Scene, space: SpaceConfig, objects: Objects | None = None
) -> tuple[Scene, str]:
    """Return the scene with its ray, or else without its depth and with the reason for that."""
    if scene.depth is None:
        return scene, ""
    try:
        view = checked(scene.depth, scene.image, scene.gesture)
    except CapeError as error:
        return replace(scene, depth=None, ray=None), f"no position: {error}"
    ray = pointing_ray(scene.gesture, view) if scene.gesture else None
    return replace(scene, depth=view, ray=ray), ""
