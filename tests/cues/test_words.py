import numpy as np
import pytest

from cape_model import Box, Mention, Objects, Scene, read_image
from cape_model.cues.colours import colour_shares
from cape_model.cues.relations import Extreme, relation_fits
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene

PAINTS = {
    "red": (200, 30, 30),
    "orange": (240, 130, 20),
    "yellow": (235, 215, 40),
    "green": (40, 150, 60),
    "blue": (30, 70, 190),
    "purple": (120, 40, 160),
    "pink": (245, 150, 190),
    "brown": (110, 70, 40),
    "black": (20, 20, 22),
    "white": (235, 230, 220),
    "grey": (125, 125, 128),
}


@pytest.mark.parametrize("colour", PAINTS)
def test_each_colour_finds_its_paint(colour):
    image = np.repeat(np.array([list(PAINTS.values())], np.uint8), 10, axis=1).repeat(10, axis=0)
    boxes = np.array([[10 * n, 0, 10 * n + 10, 10] for n in range(len(PAINTS))], dtype=float)
    fits = dict(zip(PAINTS, colour_shares(image, boxes, [colour])[:, 0], strict=True))
    assert fits[colour] == 1
    assert sum(fit > 0.5 for fit in fits.values()) <= 2


@pytest.mark.parametrize(
    ("relation", "best"), [("on", 0), ("under", 1), ("left of", 2), ("right of", 3)]
)
def test_relations_to_a_table(relation, best):
    around = [[140, 70, 160, 110], [140, 170, 160, 210], [60, 120, 80, 150], [220, 120, 240, 150]]
    boxes = np.array([*around, [900, 900, 920, 930], [100, 100, 200, 200]], dtype=float)
    fits = relation_fits(boxes, boxes, np.array([0, 0, 0, 0, 0, 1.0]), relation)
    assert list(np.flatnonzero(fits > 0.5)) == [best]


@pytest.mark.parametrize(
    ("sentence", "bottle"), [("the left bottle", 0), ("the bottle on the right", 2)]
)
def test_a_side_picks_among_identical_objects(resolver, sentence, bottle):
    answer = resolver.resolve(draw_scene(0, 0), sentence)
    assert answer.referent.box.iou(BOTTLES[bottle]) > 0.7


def test_a_colour_picks_among_like_objects(resolver):
    image, box = draw_scene(0, 0).copy(), BOTTLES[3]
    patch = image[box.y_min : box.y_max, box.x_min : box.x_max]
    is_glass = patch[..., 1] > patch[..., 0].astype(int) + 25
    patch[is_glass] = patch[is_glass][:, [0, 2, 1]]
    assert resolver.resolve(image, "the blue bottle").referent.box.iou(box) > 0.7


def test_the_target_is_not_its_anchor(resolver, data):
    image = read_image(data / "pointing/images/felix_floor_0224.jpg")
    answer = resolver.resolve(image, "could you bring me the white mug next to the bowl, please")
    assert answer.referent.box.iou(Box(435, 379, 467, 425)) > 0.5


@pytest.mark.parametrize(
    ("side", "height", "best"), [("left", "top", 0), ("right", "top", 1), ("right", "bottom", 3)]
)
def test_a_corner_is_one_direction_and_not_two(side, height, best):
    """No box of this skewed grid is both the topmost and the leftmost."""
    corners = np.array([[12, 14], [50, 10], [10, 54], [48, 50]])
    objects = Objects(np.hstack([corners, corners + 20]), ["cup"] * 4, {"noun": np.ones(4)})
    mention = Mention(noun="cup", extreme=side, more_extremes=(height,))
    fits = Extreme().measure(Scene(np.zeros((99, 99, 3), np.uint8)), objects, mention)
    assert list(np.flatnonzero(fits)) == [best]
