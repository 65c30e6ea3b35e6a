import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import Box
from cape_model.evaluation.held_out import Folds, report
from cape_model.evaluation.repeats import Sighting, originals
from tests.builders import gesture_at


def test_what_repeats_a_request():
    cup, size, point = Box(400, 300, 440, 340), (640, 480), gesture_at(200)
    twice_as_large = Box(800, 600, 880, 680), point.mapped(lambda x, y: (2 * x, 2 * y))
    sightings = [
        Sighting.of(b"first", size, cup, point),
        Sighting.of(b"first", size, None, None),
        Sighting.of(b"next frame", size, Box(403, 298, 441, 342), gesture_at(205)),
        Sighting.of(b"enlarged", (1280, 960), *twice_as_large),
        Sighting.of(b"from another side", size, cup, gesture_at(500)),
        Sighting.of(b"another thing", size, Box(300, 300, 340, 340), point),
        Sighting.of(b"nothing", size, None, point),
        Sighting(),
        Sighting(),
    ]
    assert originals(sightings).tolist() == [0, 0, 0, 0, 4, 5, 6, 7, 8]


@given(st.lists(st.tuples(st.sampled_from([None, "a", "b", 1]), st.integers(0, 9)), min_size=1))
def test_no_fold_learns_the_photo_or_the_group_of_a_row_that_it_scores(rows):
    groups, photos = zip(*rows, strict=True)
    folds, times_scored = Folds(groups, np.array(photos)), np.zeros(len(rows))
    for is_learnt, is_scored in folds:
        times_scored += is_scored
        assert not set(folds.originals[is_learnt]) & set(folds.originals[is_scored])
        learnt, scored = (set(np.array(groups, object)[m]) for m in (is_learnt, is_scored))
        assert folds.is_one_scene or not learnt & scored - {None}
    assert times_scored.max() <= 1


@pytest.mark.parametrize(
    ("tuned", "shipped", "photos", "verdict"),
    [
        (8, 0, 8, "better by more than chance"),
        (8, 0, 2, "Too few rows to tell"),
        (8, 6, 8, "Too few rows to tell"),
        (6, 6, 8, "no better"),
        (5, 6, 8, "worse: keep the shipped pair"),
    ],
)
def test_the_verdict_is_plain(caplog, tuned, shipped, photos, verdict):
    caplog.set_level(logging.INFO, "cape_model")
    rows = np.arange(8)
    report(
        Folds([None] * 8, rows % photos),
        rows >= 0,
        rows < tuned,
        {"the shipped pair": rows < shipped},
    )
    assert f"tuned pair has {tuned} right, and the shipped pair {shipped}" in caplog.text
    assert verdict in caplog.text
