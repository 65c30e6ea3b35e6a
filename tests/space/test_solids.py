import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from cape_model import Box, DepthView, Intrinsics, Objects
from cape_model.space.locating import locate
from cape_model.space.masks import Segmenter, outline_of
from cape_model.space.solids import measure

CAMERA, SIZE = Intrinsics((0.9, 1.2), (0.5, 0.5)), (320, 240)
TABLE = Rotation.from_euler("x", 130, degrees=True)  # Its z is up, for a camera that looks down.


def scene(*blocks):
    """Ray-traces blocks of a place on the table, a yaw and a size. Gives the view and each mask."""
    pixels = np.stack(np.meshgrid(*map(np.arange, SIZE)), axis=-1).reshape(-1, 2)
    rays = TABLE.inv().apply(CAMERA.unproject(pixels, 1.0, SIZE))
    eye = TABLE.inv().apply([0, 0, -0.8])
    depths = [-eye[2] / rays[:, 2]]
    for (x, y), yaw, size in blocks:
        back = Rotation.from_euler("z", -yaw, degrees=True)
        start, half = back.apply(eye - (x, y, size[2] / 2)), np.divide(size, 2)
        hits = np.sort([(side * half - start) / (back.apply(rays) + 1e-12) for side in (-1, 1)], 0)
        enter, leave = hits[0].max(axis=1), hits[1].min(axis=1)
        depths.append(np.where(enter < leave, enter, np.inf))
    depths = np.reshape(depths, (-1, *SIZE[::-1]))
    noisy = depths.min(axis=0) + np.random.default_rng(0).normal(0, 0.001, SIZE[::-1])
    return DepthView(noisy, CAMERA, SIZE), [depths.argmin(0) == n + 1 for n in range(len(blocks))]


def box_and_centre(mask, view):
    pixels = np.argwhere(mask)[:, ::-1]
    box = Box(*pixels.min(axis=0), *pixels.max(axis=0) + 1)
    return box, np.median(view.points_at(pixels), axis=0)


@pytest.mark.parametrize("yaw", [0, 25, 70, 130])
def test_the_cuboid_is_the_blocks_own_though_the_mask_spills(yaw):
    view, (mask,) = scene(((0.05, 0), yaw, (0.2, 0.08, 0.12)))
    solid = measure(mask | np.roll(mask, -1, axis=0), view)
    axes = (TABLE.inv() * Rotation.from_quat(solid.cuboid.orientation)).as_matrix()
    assert solid.position == pytest.approx(box_and_centre(mask, view)[1], abs=0.005)
    assert solid.cuboid.size == pytest.approx((0.2, 0.08, 0.12), abs=0.015)
    assert solid.cuboid.centre == pytest.approx(
        TABLE.apply([0.05, 0, 0]) + TABLE.apply([0, 0, 0.06]) + (0, 0, 0.8), abs=0.01
    )
    assert axes[2, 2] > 0.99
    assert abs(axes[:2, 0] @ [np.cos(np.radians(yaw)), np.sin(np.radians(yaw))]) > 0.99


def test_a_box_alone_finds_its_object_behind_another():
    view, masks = scene(((0, 0.05), 10, (0.25, 0.05, 0.15)), ((0.03, -0.15), 0, (0.06, 0.06, 0.2)))
    boxes, centres = zip(*(box_and_centre(mask, view) for mask in masks), strict=True)
    assert (masks[0] | masks[1])[tuple(map(int, boxes[0].centre[::-1]))]
    found = locate(Objects(boxes, ["box", "can"]), view).positions
    assert np.linalg.norm(found - centres, axis=1).max() < 0.03


@pytest.mark.parametrize(
    "box", [(-50, -50, -9, -9), (5, 5, 5, 5), (-9, -9, 999, 999), (9, 9, 4, 4)]
)
def test_odd_boxes_raise_nothing(box):
    class Everything:
        def logits(self, image, box):
            return np.ones(image.shape[:2])

    view, _ = scene()
    mask = Segmenter(Everything()).mask(np.zeros((240, 320, 3), np.uint8), Box(*box))
    is_whole = box[2] == 999
    assert (
        mask.all() == mask.any() == is_whole == bool(measure(mask, view)) == bool(outline_of(mask))
    )
    assert locate(Objects([box], ["thing"]), view).positions.shape == (1, 3)
