import math

import numpy as np
import pytest

from cape_model import read_image
from cape_model.datasets.manifest import read_manifest
from cape_model.drawing.drawn_scene import draw_scene


def test_nobody_points_in_an_empty_image_or_with_both_arms_down(estimator):
    assert estimator.estimate(np.full((480, 640, 3), 128, np.uint8)) is None
    assert estimator.estimate(draw_scene(0, lift=0)) is None


def test_a_mirrored_person_points_with_the_other_arm(estimator):
    image = draw_scene(1)
    gesture, mirrored = estimator.estimate(image), estimator.estimate(image[:, ::-1])
    assert (gesture.arm, mirrored.arm) == ("left", "right")
    assert mirrored.fingertip[0] == pytest.approx(image.shape[1] - gesture.fingertip[0], abs=8)


def test_the_fingertip_is_the_true_one_on_real_photos(estimator, data):
    rows = [r for r in read_manifest(data / "pointing/named.jsonl") if r.group == "hajduch_table"]
    assert len(rows) == 5
    for row in rows:
        gesture = estimator.estimate(read_image(row.image))
        hand = math.dist(row.wrist, row.fingertip)
        assert math.dist(gesture.fingertip, row.fingertip) < 0.2 * hand, row.image.name


@pytest.mark.parametrize("bystander_first", [True, False])
def test_the_one_who_points_is_chosen_among_several_people(estimator, data, bystander_first):
    resting, pointing = (
        read_image(data / f"pointing/images/hajduch_table_{n}.jpg")[::6, ::6]
        for n in ("0302", "0304")
    )
    gesture = estimator.estimate(
        np.hstack([resting, pointing] if bystander_first else [pointing, resting])
    )
    expected = (2194 / 6 + bystander_first * resting.shape[1], 1847 / 6)
    assert math.dist(gesture.fingertip, expected) < 30


def test_people_who_rest_type_or_use_both_hands_are_rarely_taken_for_pointers(estimator, data):
    rows = read_manifest(data / "pointing/not_pointing.jsonl")
    assert sum(estimator.estimate(read_image(row.image)) is None for row in rows) >= 8
