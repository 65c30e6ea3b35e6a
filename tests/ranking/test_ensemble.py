"""Algorithms C.1 to C.5. CLIP scores are given as in Eq. 5, and scaled by the paper's 0.04."""

import numpy as np
import pytest

from cape_model import Config, Line
from cape_model.config.constants import Constants
from cape_model.ranking.ensemble import choose, mean_of_lines
from cape_model.ranking.scoring import constants_for

NAMES = ("h1", "h2", "w1", "w2")
LARGE = dict.fromkeys(NAMES, 200)


def run(strategy, confidences, clip, widths=LARGE):
    """Return the winner's name, and those of the boxes that CLIP saw. Boxes are 100 high."""
    boxes = np.array([[0, 100 * i, widths[name], 100 * i + 100] for i, name in enumerate(NAMES)])
    given, seen = np.array(confidences, dtype=float), []

    def score(rows):
        seen.extend(NAMES[row] for row in rows)
        return [0.04 * clip[row] for row in rows]

    h2f, w2f = given * [1, 1, np.nan, np.nan], given * [np.nan, np.nan, 1, 1]
    lists = {Line.H2F: h2f, Line.W2F: w2f, Line.BOTH: mean_of_lines(boxes, h2f, w2f)}
    best = choose(strategy, lists, boxes / 1000, score, Constants())
    return best and NAMES[best.row], seen


@pytest.mark.parametrize(
    "strategy", ["confidence_only", "clip_top1", "clip_top2", "clip_fusion", "cape", "both_lines"]
)
def test_empty_and_short_lists(strategy):
    assert run(strategy, [None] * 4, [1] * 4) == (None, [])
    assert run(strategy, [None, None, 0.2, None], [1] * 4)[0] == "w1"


@pytest.mark.parametrize(
    ("confidences", "winner"),
    [([0.9, 0.8, 0.7, 0.6], "h1"), ([0.7, 0.6, 0.9, 0.8], "w1"), ([0.8, 0.1, 0.8, 0.1], "h1")],
)
def test_c1_takes_the_more_confident_first_and_never_asks_clip(confidences, winner):
    assert run("confidence_only", confidences, [0, 90, 50, 90]) == (winner, [])


@pytest.mark.parametrize(
    ("clip", "winner"), [([26, 90, 25, 90], "h1"), ([25, 90, 26, 90], "w1"), ([25] * 4, "h1")]
)
def test_c2_takes_the_first_that_clip_prefers(clip, winner):
    assert run("clip_top1", [0.97, 0.96, 0.99, 0.98], clip) == (winner, ["h1", "w1"])


@pytest.mark.parametrize(
    ("seconds", "clip", "winner", "seen"),
    [
        ((0.949, 0.949), [20, 40, 21, 40], "w1", ["h1", "w1"]),
        ((0.95, 0.949), [20, 30, 21, 40], "h2", ["h1", "w1", "h2"]),
        ((0.949, 0.95), [20, 40, 21, 30], "w2", ["h1", "w1", "w2"]),
        ((0.96, 0.96), [31, 30, 21, 30], "h1", ["h1", "w1", "h2", "w2"]),
        ((0.96, 0.96), [25, 25, 25, 25], "h1", ["h1", "w1", "h2", "w2"]),
        ((0.96, 0.96), [20, 25, 25, 25], "w1", ["h1", "w1", "h2", "w2"]),
        ((0.96, 0.96), [20, 25, 20, 25], "h2", ["h1", "w1", "h2", "w2"]),
    ],
)
def test_c3_admits_a_second_from_the_threshold_on(seconds, clip, winner, seen):
    assert run("clip_top2", [0.98, seconds[0], 0.99, seconds[1]], clip) == (winner, seen)


@pytest.mark.parametrize(
    ("confidences", "clip", "winner"),
    [
        ([0.9, 0.5, 0.8, 0.4], [25, 25, 27, 25], "h1"),  # 1.90 against w1's 1.88
        ([0.9, 0.5, 0.8, 0.4], [25, 25, 28, 25], "w1"),  # 1.92 against 1.90
        ([0.9, 0.5, 0.8, 0.4], [20, 31, 20, 20], "h2"),  # 1.74 against 1.70
        ([0.9, 0.5, 0.8, 0.4], [20, 20, 20, 33], "w2"),  # 1.72 against 1.70
        ([0.5, 0.25, 1.0, 0.25], [25, 0, 12.5, 0], "h1"),  # 1.5 each
        ([0.5, 0.5, 1.0, 0.25], [0, 25, 12.5, 0], "h2"),  # 1.5 each, and h2 is listed before w1
    ],
)
def test_c4_adds_the_scaled_score_to_the_confidence(confidences, clip, winner):
    assert run("clip_fusion", confidences, clip) == (winner, list(NAMES))


@pytest.mark.parametrize(
    ("widths", "winner"),
    [
        ({**LARGE, "h1": 47.9}, "h1"),  # 0.479%: fusion, 1.90 against 1.54
        ({**LARGE, "h1": 48}, "w1"),  # 0.48% is not small: CLIP alone, 26 against 25
        ({"h1": 200, "h2": 10, "w1": 10, "w2": 10}, "w1"),  # Only the most confident's area counts
    ],
)
def test_c5_fuses_for_small_objects_only(widths, winner):
    assert run("cape", [0.9, 0.1, 0.5, 0.1], [25, 0, 26, 0], widths)[0] == winner


def test_c5_takes_the_area_from_the_wrist_line_when_that_is_more_confident():
    assert run("cape", [0.5, 0.1, 0.9, 0.1], [26, 0, 25, 0], {**LARGE, "w1": 10})[0] == "w1"
    assert run("cape", [0.5, 0.1, 0.9, 0.1], [26, 0, 25, 0], {**LARGE, "h1": 10})[0] == "h1"


def test_a_box_that_both_lines_propose_is_scored_once():
    asked, lists = [], dict.fromkeys(Line, np.array([0.5]))

    def score(rows):
        asked.append(rows)
        return [1.25] * len(rows)

    assert choose("cape", lists, np.array([[0, 0, 0.5, 0.5]]), score, Constants()).row == 0
    assert asked == [[0]]


def test_both_lines_prefers_the_object_that_both_lists_hold():
    boxes = np.array([[x, 0, x + 10, 10] for x in (0, 20, 40, 20)])
    h2f, w2f = np.array([0.6, 0.4, np.nan, np.nan]), np.array([np.nan, np.nan, 0.55, 0.45])
    both = mean_of_lines(boxes, h2f, w2f)
    assert both == pytest.approx([0.3, 0.425, 0.275, 0.425])
    lists = {Line.H2F: h2f, Line.W2F: w2f, Line.BOTH: both}
    assert choose("both_lines", lists, boxes / 50, None, Constants()).row == 1


def test_the_weight_scales_the_score():
    lists = {Line.H2F: np.array([0.9, np.nan]), Line.W2F: np.array([np.nan, 0.5])}
    boxes = np.array([[0, 0, 0.01, 0.01]] * 2)
    picks = [
        choose("cape", lists, boxes, lambda _: [0, 10], Constants(weight=w)) for w in (0.03, 0.05)
    ]
    assert [pick.row for pick in picks] == [0, 1]


@pytest.mark.parametrize(
    "settings", [{}, {"checkpoint": "runs/ours"}, {"scorer": {"model": "ours"}}]
)
def test_the_default_strategy_is_cape(settings):
    assert Config(**settings).strategy == "cape"


def test_a_constant_that_is_set_beats_the_fit():
    fitted = Constants(weight=0.01, small_area=1)
    assert constants_for(Config().scorer, fitted) == fitted
    given = Config(scorer={"small_area": 0.2, "weight": "Auto"}).scorer
    assert constants_for(given, fitted) == Constants(weight=0.01, small_area=0.2)
    with pytest.raises(ValueError, match="'auto' or a number from 0 to 1"):
        Config(scorer={"small_area": 7})
