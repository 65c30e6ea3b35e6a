import json
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import Gesture, Line, Mention, Objects, Scene
from cape_model.cues.aim import aim_log_odds
from cape_model.cues.standard import standard_cues
from cape_model.evaluation.same_scene import accuracy, read_choices
from cape_model.ranking.calibration import pointing_weights
from cape_model.training.fit_aim import fit_aim

KEYPOINTS = np.array([[100.0, 100], [220, 220], [250, 250]])
ON, OFF, BEHIND, TABLE = (
    [380, 380, 420, 420],
    [480, 280, 520, 320],
    [150, 150, 190, 190],
    [250, 300, 900, 700],
)
BOXES = np.array([ON, OFF, BEHIND, TABLE], dtype=float)


def scores(keypoints, boxes=BOXES, fit=0.9, is_named=False):
    eye, wrist, fingertip = map(tuple, keypoints)
    scene = Scene(None, Gesture(eye=eye, wrist=wrist, fingertip=fingertip))
    columns = {"noun" if is_named else "objectness": np.full(len(boxes), fit)}
    found = Objects(boxes, ["thing"] * len(boxes), columns)
    measured = {cue.name: cue.measure(scene, found, Mention()) for cue in standard_cues()}
    return pointing_weights(found.with_columns(**measured), pointed=True)


@pytest.mark.parametrize("line", [Line.H2F, Line.W2F, Line.BOTH])
def test_a_box_on_the_line_beats_one_beside_behind_or_all_around_it(line):
    on, *others = scores(KEYPOINTS)[line]
    assert on > 2 * max(others)


def test_each_line_favours_its_own_box():
    found = scores(
        [[0, 0], [60, 70], [100, 100]], np.array([[190.0, 190, 210, 210], [250, 205, 270, 225]])
    )
    assert found[Line.H2F][0] / found[Line.H2F][1] > found[Line.W2F][0] / found[Line.W2F][1]


@given(st.floats(0.1, 10), st.floats(-999, 999))
def test_size_place_and_mirroring_change_nothing(scale, shift):
    mirrored = (BOXES * scale * [-1, 1, -1, 1] + shift)[:, [2, 1, 0, 3]]
    moved = scores(KEYPOINTS * scale * [-1, 1] + shift, mirrored)
    for line, expected in scores(KEYPOINTS).items():
        assert moved[line] == pytest.approx(expected, rel=1e-3, abs=1e-9)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=3, max_size=3))
def test_keypoints_that_coincide_give_finite_scores(keypoints):
    assert all(np.isfinite(found).all() for found in scores(keypoints).values())


def test_the_hand_is_no_candidate_but_what_it_touches_is():
    hand, touched = scores(KEYPOINTS, np.array([[215.0, 215, 255, 255], [240, 240, 300, 300]]))[
        Line.H2F
    ]
    assert hand == 0 < touched


def test_a_faint_box_by_the_fingertip_needs_a_name():
    near, far = [270.0, 270, 300, 300], ON
    for fit, is_named, counts in ((0.03, False, False), (0.03, True, True), (0.3, False, True)):
        weights = scores(KEYPOINTS, np.array([near, far]), fit, is_named)[Line.H2F]
        assert (weights > 0).tolist() == [counts, True]


def test_the_learned_model_beats_the_papers_rays(cape, data):
    result = json.loads(cape("bench", "pointing", data / "yourefit/references.jsonl", "--json"))
    assert result["cases"] == 1190
    assert [result[name] for name in ("head", "wrist", "both")] == pytest.approx(
        [54.5, 45.4, 56.8], abs=1
    )
    assert result["learned"] >= 66


def test_refitting_learns_from_the_training_rows(data):
    choices = read_choices(data / "yourefit/references.jsonl", "train")
    assert accuracy(choices[-300:], partial(aim_log_odds, layers=fit_aim(choices[:150]))) > 40
