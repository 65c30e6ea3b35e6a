"""Holds depth, its calibration and TF against the picture. No position is made without this.

A check refuses only what the picture contradicts. Where the picture says nothing, it lets pass.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from cape_model.config.space import SpaceConfig
from cape_model.core.depth import DepthView
from cape_model.core.errors import CapeError
from cape_model.core.geometry import angle_between
from cape_model.core.images import Pixels
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.gesture.ray import pointing_ray
from cape_model.space.alignment import EdgeFit
from cape_model.space.planes import main_surface
from cape_model.space.rulers import check_person, check_things, plumb_line

# These are set, not fitted, with the scenes and the bag of `cape bench depth` in view.
# Shares of the image. A lens's principal point is rarely 0.04 from the middle.
_OFF_CENTRE, _OFF_BOTH_WAYS = 0.09, 0.055
_SAME_SIZE = 0.05  # Twice that point is the sensor's size, to within this share.
_WIDEST = 1.75  # The tangent of half the view of a lens that is no fisheye: 120 degrees in all.
_USUAL_SIZES = (
    (160, 120), (320, 180), (320, 240), (424, 240), (480, 270), (640, 360), (640, 400), (640, 480),
    (752, 480), (800, 600), (848, 480), (960, 540), (1024, 768), (1280, 720), (1280, 800),
    (1280, 960), (1280, 1024), (1440, 1080), (1600, 1200), (1920, 1080), (1920, 1200),
    (2048, 1536), (2560, 1440), (3840, 2160),
)  # fmt: skip
# Degrees from TF's up. A frame with other axes than the optical one's is off by about 90.
_LEANING = 60.0  # A person within this bears TF out.
_LEVEL = 25.0  # So does a surface's normal within this.
_OVERHANGING = 103.0  # A surface beyond this would face down, even for a wall that is not plumb.
_SKYWARD = 45.0  # A camera within this would be looking at the ceiling.
_STOOPING = 45.0  # Degrees from the floor's normal, within which a person stands on that floor.
_LIKE_A_FLOOR = 0.7  # The share of a surface's normal that points to the top of the picture.


def checked_scene(scene: Scene, space: SpaceConfig, objects: Objects | None = None) -> Scene:
    """Return the scene with its ray, or else without its depth and with the reason for that."""
    if (view := scene.depth) is None:
        return scene
    gesture = scene.gesture if scene.shows_the_arm else None
    try:
        view = checked(view, scene.image, gesture, space)
        if objects is not None:
            reach = check_person(gesture, view) if gesture else None
            check_things(objects, view, reach)
    except CapeError as error:
        return replace(scene, depth=None, ray=None, depth_lack=str(error))
    projected_ray = scene.ray if scene.gesture else None
    return replace(scene, depth=view, ray=pointing_ray(gesture, view) if gesture else projected_ray)


def checked(
    view: DepthView, image: Pixels, gesture: Gesture | None, space: SpaceConfig
) -> DepthView:
    """Return the view, or raise `CapeError` with the reason why no position may come from it."""
    if view.is_checked:
        return view
    _check_calibration(view.if_it_fits())
    if not space.depth_is_aligned and EdgeFit(view.metres, image).is_better_elsewhere():
        raise CapeError(
            "the depth is not aligned with the colour image, as its edges lie beside the picture's:"
            " give aligned depth, or the depth camera's own camera_info and TF"
        )
    if gesture:
        check_person(gesture, view)
    _check_up(view, gesture)
    return replace(view, is_checked=True)


def _check_calibration(view: DepthView) -> None:
    """A crop moves the principal point too, but seldom to the middle of another usual image."""
    camera = view.intrinsics
    centre, size = np.array(camera.centre), camera.size or view.image_size
    if camera.is_window:
        return
    offsets, implied = np.abs(centre - 0.5), 2 * centre * size
    is_scaled = offsets.min() > _OFF_BOTH_WAYS and np.ptp(centre) <= _SAME_SIZE * centre.max()
    is_of_another = _is_usual(size, 0) and (_is_usual(implied, _SAME_SIZE) or centre.max() > 1)
    is_too_wide = not camera.is_fisheye and ((0.5 + offsets) / camera.focal).max() > _WIDEST
    if is_scaled or (offsets.max() > _OFF_CENTRE and (is_of_another or is_too_wide)):
        raise CapeError(
            f"the calibration's principal point is that of a {implied[0]:.0f}x{implied[1]:.0f}"
            f" image, not of a {size[0]}x{size[1]} one: calibrate at this size, or give a crop as"
            " its roi"
        )


def _is_usual(size: ArrayLike, tolerance: float) -> bool:
    ratios = np.sort(size)[::-1] / _USUAL_SIZES
    return bool((np.abs(ratios - 1) <= tolerance).all(axis=1).any())


def _check_up(view: DepthView, gesture: Gesture | None) -> None:
    """Someone may be lying down, so a floor or a table that is level settles it."""
    if (up := view.up) is None:
        return
    person, surface = plumb_line(gesture, view) if gesture else None, main_surface(view)
    if person is not None and surface and -surface.normal[1] > _LIKE_A_FLOOR:
        # People lean, and the floor under them does not.
        person = surface.normal if angle_between(person, surface.normal) <= _STOOPING else person
    if person is not None and angle_between(person, up) <= _LEANING:
        return
    slant = float(angle_between(surface.normal, up)) if surface else 90.0
    if slant <= _LEVEL:
        return
    if person is not None or slant >= _OVERHANGING or angle_between(up, (0, 0, 1)) <= _SKYWARD:
        raise CapeError(
            "TF has another way up than the picture: the images' frame_id must be an optical frame"
            " (z forward, x right), and z must be up in the fixed frame"
        )
