import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model.datasets.phrase_photos import Photo
from cape_model.evaluation import precision
from cape_model.evaluation.phrases import Measurement, query_levels
from cape_model.evaluation.precision import Ranked


def ranked(marks, objects, scores=None):
    scores = np.linspace(0.9, 0.1, len(marks)) if scores is None else np.array(scores, dtype=float)
    return Ranked(scores, np.array([mark == "+" for mark in marks], dtype=bool), objects)


@pytest.mark.parametrize(
    ("marks", "objects", "expected"),
    [
        ("", 1, 0),
        ("--", 0, 0),
        ("++-", 2, 1),
        ("+", 2, 1 / 2),
        ("+-+", 2, (1 + 2 / 3) / 2),
        ("-++", 2, 2 / 3),  # The first hit's 1/2 is raised to the 2/3 that follows.
        ("+--+-+", 4, (1 + 1 / 2 + 1 / 2) / 4),
    ],
)
def test_average_precision_by_its_definition(marks, objects, expected):
    assert ranked(marks, objects).average_precision() == pytest.approx(expected)


@given(st.lists(st.tuples(st.sampled_from("+-"), st.integers(0, 3)), min_size=1), st.randoms())
def test_the_order_of_equal_scores_does_not_count(detections, random):
    def score(pairs):
        marks, scores = zip(*pairs, strict=True)
        return ranked(marks, len(pairs), scores).average_precision()

    assert score(detections) == pytest.approx(score(random.sample(detections, len(detections))))


def test_a_duplicate_is_a_false_positive():
    truth = np.array([[0, 0, 10, 10], [20, 0, 30, 10]])
    found = np.array([[0, 0, 10, 6], [0, 0, 10, 10], [50, 0, 60, 10], [20, 0, 30, 10]])
    assert precision.match(found, truth, 0.5).tolist() == [True, False, False, True]
    assert precision.match(found, truth, 0.7).tolist() == [False, True, False, True]
    assert not precision.match(found, truth[:0], 0.5).any()


def test_suppression_is_at_an_iou_of_three_tenths():
    boxes = np.array([[0, 0, 10, 4], [0, 0, 10, 10], [0, 8, 10, 10]])
    assert precision.suppress(boxes, np.array([0.8, 0.9, 0.7])).tolist() == [1, 2]


def test_map_averages_phrases_and_gap_ranks_them_together():
    cup, dog = ranked("+-", 1, [0.9, 0.8]), ranked("+", 1, [0.3])
    absent = ranked("-", 0, [0.95])
    assert precision.mean_average_precision([cup, dog, absent]) == 1
    assert precision.global_average_precision([cup, dog]) == pytest.approx((1 + 2 / 3) / 2)
    assert precision.global_average_precision([cup, dog, absent]) == pytest.approx(1 / 2)


@pytest.mark.parametrize(("wanted", "threshold"), [(1, 0.9), (0.6, 0.7), (0.5, 0.4)])
def test_the_threshold_is_the_lowest_hit_that_keeps_the_precision(wanted, threshold):
    detections = ranked("+-+--+-", 5, [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3])
    assert detections.threshold(wanted) == threshold
    assert ranked("-+", 1).threshold(0.6) is None


@pytest.mark.parametrize(
    ("holders", "counts"), [(2, [2, 2, 18]), (6, [6, 6, 24]), (30, [30, 20, 0])]
)
def test_the_levels_add_photos_without_the_phrase(holders, counts):
    photos = [Photo(None, None, {"cup" if n < holders else f"{n}": None}) for n in range(50)]
    levels = [asked.get("cup") for asked in query_levels(photos, np.random.default_rng(0))]
    assert [levels.count(level) for level in (0, 1, 2)] == counts
    assert levels[:holders] == [0] * holders


def test_a_random_choice_weighs_queries_and_not_boxes():
    overlaps = {"Random": [np.array([0.6]), np.array([0.0, 0.0, 0.2, 0.8])]}
    figures = Measurement(overlaps).localisation()["Random"]
    assert figures["recall"]["0.5"] == pytest.approx(100 * (1 + 1 / 4) / 2)
    assert (figures["median_iou"], figures["mean_iou"]) == pytest.approx((0.6, (0.6 + 0.25) / 2))
