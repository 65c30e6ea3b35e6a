"""The shipped weights, on made-up objects."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import Config, Gesture, Line, Mention, Objects, Scene
from cape_model.cues.standard import measured, standard_cues
from cape_model.models.pair.inputs import COLUMNS, line_inputs, stacked
from cape_model.models.pair.store import SHIPPED, load_pair
from cape_model.ranking.pair import PairRanker

PAIR = load_pair()
IMAGE = np.full((600, 800, 3), (30, 70, 190), np.uint8)
POINT = Gesture(eye=(100, 100), elbow=(150, 190), wrist=(215, 218), fingertip=(250, 250))
ON, OFF, BEHIND = [380, 380, 430, 430], [560, 180, 610, 230], [20, 20, 70, 70]
CUP = Mention(noun="cup", english="cup")
SEEN = {"objectness": 0.95, "open_objectness": 0.25}
NAMED = SEEN | {"noun": 0.95, "open_noun": 0.25, "noun_similarity": 1}


def rank(boxes, columns=SEEN, mention=None, gesture=POINT, scorer=None, after=None, **settings):
    """Return the belief, and the chances in the order of `boxes`."""
    mention, scene, rows = mention or Mention(), Scene(IMAGE, gesture), np.zeros(len(boxes))
    objects = Objects(
        boxes, list(map(str, range(len(boxes)))), {n: rows + v for n, v in columns.items()}
    )
    objects = measured(standard_cues(), scene, objects, mention).with_columns(**(after or {}))
    belief = PairRanker(Config(**settings), PAIR, scorer, is_calibrated=True).rank(
        scene, objects, mention
    )
    by_box = dict(zip(belief.objects.boxes, belief.chances, strict=True))
    return belief, np.array([by_box.get(tuple(box), 0) for box in boxes])


def test_the_box_on_the_point_beats_those_beside_behind_and_around_it():
    belief, (on, *others) = rank([ON, OFF, BEHIND, [260, 330, 790, 590]])
    assert on > 0.5 > 2 * max(others)
    assert belief.objects.column("line")[0] == Line.BOTH


def test_a_box_on_the_hand_is_no_referent():
    hand, on = rank([[210, 212, 256, 256], ON])[1]
    assert hand < 0.05 < 0.7 < on


def test_a_thing_that_only_owl_knows_beats_a_television_behind_it():
    columns = {"objectness": [0.0, 0.99], "open_objectness": [0.2, 0.3]}
    near, far = rank([[290, 290, 340, 340], [450, 430, 640, 590]], columns)[1]
    assert near > far


def test_a_wrong_noun_or_colour_moves_the_chance_to_none():
    right = rank([ON, OFF], NAMED, replace(CUP, colours=("blue",)))[0]
    wallet = rank([ON, OFF], SEEN | {"open_noun": 0.002}, Mention(noun="wallet", english="wallet"))[
        0
    ]
    red = rank([ON, OFF], NAMED, replace(CUP, colours=("red",)))[0]
    assert right.none < 0.15 < 0.5 < min(wallet.none, red.none)
    assert max(wallet.contributions["noun"][0], red.contributions["colour"][0]) < -1


def test_depth_tells_two_boxes_on_one_ray_apart_and_never_lifts_a_far_miss():
    boxes = [ON, [450, 450, 500, 500]]
    flat, deep = (rank(boxes, after={"angle_3d": a})[1] for a in ([np.nan] * 2, [60, 2]))
    assert deep[0] < flat[0] / 2 and deep[1] > flat[1]
    assert rank([ON], after={"angle_3d": [60]})[1] < rank([ON])[1]


def test_each_network_reads_its_own_line_alone():
    def inputs(line, changed):
        columns = {name: np.full(2, 0.5 + name.startswith(changed)) for name in COLUMNS}
        return line_inputs(stacked([columns], 2), line)

    for line, own, other in ((Line.H2F, "h2f", "w2f"), (Line.W2F, "w2f", "h2f")):
        assert np.array_equal(inputs(line, other), inputs(line, "none"))
        assert not np.array_equal(inputs(line, own), inputs(line, "none"))


def test_each_network_alone_follows_its_own_line():
    """The hand is tilted down from the line of sight, and a box lies on each line."""
    bent = Gesture(eye=(100, 150), elbow=(165, 165), wrist=(220, 220), fingertip=(250, 250))
    boxes = [[450, 375, 500, 425], [375, 455, 425, 505]]
    firsts = [rank(boxes, gesture=bent, detector={"lines": n})[1].argmax() for n in ("h2f", "w2f")]
    assert firsts == [0, 1]


def test_a_users_cue_adds_its_log_odds():
    (plain, _), (lifted, _) = (rank([ON], after={"mine": [odds]}) for odds in (0, -1.5))
    odds = [np.log(belief.chances[0] / belief.none) for belief in (plain, lifted)]
    assert odds[1] - odds[0] == pytest.approx(-1.5)


def test_a_scorer_that_overrules_the_networks_can_be_sure():
    class Names:
        kind = "dbnet"

        def knows(self, text):
            return True

        def score(self, image, text, boxes):
            return [0.99 if box.x_min > 400 else 0.01 for box in boxes]

    boxes, columns = [ON, [440, 420, 490, 470]], NAMED
    assert rank(boxes, columns, CUP)[1].argmax() == 0
    belief, chances = rank(boxes, columns, CUP, scorer=Names())
    assert (belief.objects.boxes[0], chances[1] > 0.9) == (tuple(boxes[1]), True)


@given(st.permutations([ON, OFF, BEHIND, [430, 400, 470, 450]]))
def test_the_order_of_the_objects_changes_nothing(boxes):
    found, expected = rank(boxes)[0], rank(sorted(boxes))[0]
    assert found.objects.boxes[0] == expected.objects.boxes[0]
    assert found.none == pytest.approx(expected.none, abs=1e-4)
    assert 0 < found.chances.sum() < 1


def test_the_pair_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 2_000_000


def test_a_hand_with_no_face_is_a_point_for_its_own_network_alone():
    hand = Gesture.of_hand((215, 218), (250, 250))
    belief, (on, *others) = rank([ON, OFF, BEHIND], gesture=hand)
    assert on > 0.5 > 5 * max(others)
    assert belief.objects.column("line")[0] == Line.W2F
    assert np.isnan(belief.objects.column("h2f_miss")).all()


def test_what_is_held_out_beats_what_lies_along_the_arm():
    boxes = [[225, 205, 285, 275], ON]
    shown = rank(boxes, gesture=replace(POINT, wrist=(232, 234), is_showing=True))[1]
    assert shown[0] > 0.7 > 10 * shown[1]


def test_a_finger_on_a_thing_means_that_thing():
    touched, aside = rank([[230, 230, 280, 280], OFF])[1]
    assert touched > 0.7 > 10 * aside


def test_the_verb_chooses_between_furniture_and_the_thing_on_it():
    def for_the_chair(handling):
        boxes, after = [ON, [330, 340, 500, 560]], {"furniture": [0, 1]}
        return rank(boxes, mention=Mention(handling=handling), after=after)[1][1]

    assert for_the_chair("carried") < 0.1
    assert for_the_chair("in place") > 4 * for_the_chair("carried")


def test_a_point_that_passes_nothing_leads_out_of_the_picture():
    leaving = POINT.mapped(lambda x, y: (x + 500, y))
    assert rank([OFF, BEHIND], gesture=leaving)[0].outside > 0.5
    assert rank([ON, OFF, BEHIND])[0].outside < 0.1


def test_a_thing_on_the_ray_speaks_for_the_arm():
    on, off = (rank([box], NAMED, CUP)[0].support for box in (ON, BEHIND))
    assert on > 1 > 0.3 > off
