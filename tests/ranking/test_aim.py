"""The pick is held against the point itself."""

from dataclasses import replace

import numpy as np
import pytest

from cape_model import DepthView, Gesture, Intrinsics, Mention, Status, Utterance
from tests.fakes import fake_resolver

IMAGE = np.zeros((600, 800, 3), np.uint8)
ARM = Gesture(eye=(100, 100), elbow=(150, 190), wrist=(215, 218), fingertip=(250, 250))
ON_BOTH_LINES = (380, 380, 430, 430)


def test_a_thing_under_the_finger_is_a_rival_of_one_further_on():
    things = [("cup", ON_BOTH_LINES), ("book", (230, 230, 280, 280))]
    assert fake_resolver(things[0]).resolve(IMAGE, "that one", ARM).status == Status.RESOLVED
    assert fake_resolver(*things).resolve(IMAGE, "that one", ARM).status == Status.AMBIGUOUS
    assert fake_resolver(*things).resolve(IMAGE, "that cup", ARM).status == Status.RESOLVED


def test_the_nearer_of_two_things_on_the_point_is_likelier_meant():
    near = (290, 290, 330, 330)
    things = fake_resolver(("cup", ON_BOTH_LINES), ("book", near))
    assert things.resolve(IMAGE, "that one", ARM).referent.box == near
    assert things.resolve(IMAGE, "that cup", ARM).referent.box == ON_BOTH_LINES


@pytest.mark.parametrize("colour", ["blue", "red"])
def test_a_point_does_not_overrule_the_colour(colour):
    image = IMAGE.copy()
    image[380:430, 380:430] = 20, 60, 220
    mention = Mention(noun="cup", english="cup", colours=(colour,), description=f"{colour} cup")
    said = Utterance(text="", mentions=(mention,))
    answer = fake_resolver(("cup", ON_BOTH_LINES)).resolve(image, said, ARM)
    assert (answer.status == Status.RESOLVED) == (colour == "blue")


def test_two_lines_at_two_things_ask():
    bent = replace(ARM, elbow=(150, 215), wrist=(210, 240))
    things = [("cup", ON_BOTH_LINES), ("book", (600, 320, 660, 380))]
    assert fake_resolver(things[0]).resolve(IMAGE, "that one", bent).status == Status.RESOLVED
    assert fake_resolver(*things).resolve(IMAGE, "that one", bent).status == Status.AMBIGUOUS


@pytest.mark.parametrize("box", [(600, 120, 650, 170), (200, 500, 250, 550)])
def test_the_only_cup_in_view_is_not_resolved_if_the_point_passes_it_by_far(box):
    assert fake_resolver(("cup", box)).resolve(IMAGE, "that cup", ARM).status != Status.RESOLVED


@pytest.mark.parametrize(("width", "status"), [(800, Status.RESOLVED), (420, Status.AMBIGUOUS)])
def test_a_cup_beside_the_points_way_out_may_have_a_twin_outside(width, status):
    beside = fake_resolver(("cup", (320, 440, 360, 490)))
    assert beside.resolve(IMAGE[:, :width], "that cup", ARM).status == status


@pytest.mark.parametrize(("metres", "is_off"), [(2.0, False), (3.5, True)])
def test_a_cup_on_the_line_may_be_far_off_it_in_depth(metres, is_off):
    depth = np.full((600, 800), 6.0)
    depth[60:270, 60:270], depth[380:430, 380:430] = 2.0, metres
    view = DepthView(depth, Intrinsics(focal=(0.9, 1.2), centre=(0.5, 0.5)), (800, 600))
    answer = fake_resolver(("cup", ON_BOTH_LINES)).resolve(IMAGE, "that cup", ARM, depth=view)
    assert (answer.status != Status.RESOLVED) == is_off
