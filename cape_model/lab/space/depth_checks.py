"""How often the depth checks refuse sound RGB-D scenes, and how often they catch staged faults."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from cape_model.config.space import SpaceConfig
from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Point, triple
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.space.checks import checked_scene
from cape_model.space.planes import main_surface


@dataclass(frozen=True)
class Shot:
    """A scene, and what a detector finds in it."""

    scene: Scene
    view: DepthView
    objects: Objects


def _with_view(shot: Shot, **changes: Any) -> Shot:
    return replace(shot, view=replace(shot.view, **changes))


def _scaled(factor: float, shot: Shot) -> Shot:
    return _with_view(shot, metres=shot.view.metres * factor)


def _nobody(shot: Shot) -> Shot:
    return replace(shot, scene=replace(shot.scene, gesture=None))


def _dim(shot: Shot) -> Shot:
    return replace(shot, scene=replace(shot.scene, image=shot.scene.image // np.uint8(5)))


def _other_camera(window: tuple[float, ...], axis: str, degrees: float, shot: Shot) -> Shot:
    """Turn the camera about its lens, and cut out a window that is given in shares of the image."""
    view = shot.view
    (fx, fy), (cx, cy) = np.multiply(
        [view.intrinsics.focal, view.intrinsics.centre], view.image_size
    )
    corner, far_corner = (np.reshape(window, (2, 2)) * view.image_size).round()
    width, height = (far_corner - corner).astype(int).tolist()
    old = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
    new = old - np.c_[np.zeros((3, 2)), [*corner, 0]]
    turn = Rotation.from_euler(axis, degrees, degrees=True).as_matrix()
    homography = new @ turn @ np.linalg.inv(old)

    def moved(pixels: Array) -> Array:
        points = np.c_[pixels, np.ones(len(pixels))] @ homography.T
        return points[:, :2] / points[:, 2:]

    def moved_point(x: float, y: float) -> Point:
        return tuple(moved(np.array([[x, y]]))[0].tolist())

    pixels = np.stack(np.meshgrid(*map(np.arange, view.image_size)), axis=-1).astype(float)
    depths = (view.points_at(pixels) @ turn[2]).astype(np.float32)
    metres = cv2.warpPerspective(depths, homography, (width, height), flags=cv2.INTER_NEAREST)
    image = cv2.warpPerspective(shot.scene.image, homography, (width, height))
    camera = Intrinsics((fx / width, fy / height), (new[0, 2] / width, new[1, 2] / height))
    boxes = moved(shot.objects.xyxy.reshape(-1, 2)).reshape(-1, 4)
    is_in_view = ((boxes >= 0) & (boxes <= (width, height) * 2)).all(axis=1)
    gesture = shot.scene.gesture and shot.scene.gesture.mapped(moved_point)
    if gesture and not (0 <= gesture.eye[0] < width and 0 <= gesture.eye[1] < height):
        gesture = None
    return Shot(
        Scene(np.asarray(image), gesture),
        DepthView(metres, camera, (width, height), view.up and triple(turn @ view.up)),
        replace(shot.objects, xyxy=boxes)[is_in_view],
    )


def _recalibrated(focal: float, centre: float, shot: Shot) -> Shot:
    camera = shot.view.intrinsics
    (fx, fy), (cx, cy) = np.multiply(camera.focal, focal), np.multiply(camera.centre, centre)
    return _with_view(shot, intrinsics=replace(camera, focal=(fx, fy), centre=(cx, cy)))


def _misaligned(zoom: float, shift: float, shot: Shot) -> Shot:
    height, width = shot.view.metres.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 0, zoom)
    matrix[0, 2] += shift * width
    metres = cv2.warpAffine(shot.view.metres, matrix, (width, height), flags=cv2.INTER_NEAREST)
    return _with_view(shot, metres=metres)


def _other_frame(axes: tuple[tuple[int, int, int], ...], shot: Shot) -> Shot:
    """`axes` are those of the frame that the images name, in the optical one."""
    return _with_view(shot, up=shot.view.up and triple(np.array(axes) @ shot.view.up))


_WHOLE = (0, 0, 1, 1)
SOUND: dict[str, Callable[[Shot], Shot]] = {
    "as recorded": lambda shot: shot,
    "nobody points": _nobody,
    "a child: all 0.6 as large": partial(_scaled, 0.6),
    "a fifth of the light": _dim,
    "cropped to the top half": partial(_other_camera, (0, 0, 1, 0.55), "x", 0),
    "cropped to the bottom half": partial(_other_camera, (0, 0.5, 1, 1), "x", 0),
    "cropped to the left": partial(_other_camera, (0, 0, 0.7, 1), "x", 0),
    "cropped to the right": partial(_other_camera, (0.25, 0, 1, 1), "x", 0),
    "cropped to the middle": partial(_other_camera, (0.25, 0.25, 0.75, 0.75), "x", 0),
    "tilted up 12 degrees": partial(_other_camera, _WHOLE, "x", -12),
    "tilted down 12 degrees": partial(_other_camera, _WHOLE, "x", 12),
    "rolled 20 degrees": partial(_other_camera, _WHOLE, "z", 20),
}
FAULTY: dict[str, Callable[[Shot], Shot]] = {
    "depth in quarter millimetres": partial(_scaled, 4),
    "depth in centimetres": partial(_scaled, 0.1),
    "depth doubled": partial(_scaled, 2),
    "depth halved": partial(_scaled, 0.5),
    "calibration of half the size": partial(_recalibrated, 0.5, 0.5),
    "calibration of twice the size": partial(_recalibrated, 2, 2),
    "calibration of 0.85 the size": partial(_recalibrated, 0.85, 0.85),
    "focal length of a depth camera": partial(_recalibrated, 0.62, 1),
    "focal length halved": partial(_recalibrated, 0.5, 1),
    "depth 1.6 times as wide": partial(_misaligned, 0.62, 0),
    "depth 1.1 times as wide": partial(_misaligned, 0.9, 0),
    "depth shifted by 4%": partial(_misaligned, 1, 0.04),
    "depth mirrored": lambda shot: _with_view(shot, metres=shot.view.metres[:, ::-1]),
    "frame with x forward, z up": partial(_other_frame, ((0, 0, 1), (-1, 0, 0), (0, -1, 0))),
    "frame with y forward, z up": partial(_other_frame, ((1, 0, 0), (0, 0, 1), (0, -1, 0))),
    "frame with x forward, z down": partial(_other_frame, ((0, 0, 1), (1, 0, 0), (0, 1, 0))),
    "frame with z backward, y up": partial(_other_frame, ((1, 0, 0), (0, -1, 0), (0, 0, -1))),
}


def count_refusals(
    scenes: Iterable[Scene | CapeError], detect: Callable[[Scene], Objects]
) -> dict[str, dict[str, str]]:
    """Stage each variant of each scene. Without TF, up is taken from the floor or the table."""
    refused: dict[str, list[bool]] = defaultdict(list)
    for scene in scenes:
        if isinstance(scene, CapeError) or not (view := scene.depth):
            refused["as recorded"].append(True)
            continue
        surface = main_surface(view)
        up = view.up or (surface and triple(surface.normal))
        shot = Shot(scene, replace(view, up=up, is_checked=False), detect(scene))
        for name, stage in (SOUND | FAULTY).items():
            staged = stage(shot)
            whole = replace(staged.scene, depth=staged.view)
            refused[name].append(checked_scene(whole, SpaceConfig(), staged.objects).depth is None)
    return {
        group: {name: f"{sum(refused[name])} of {len(refused[name])}" for name in variants}
        for group, variants in (("sound_and_refused", SOUND), ("faulty_and_refused", FAULTY))
    }
