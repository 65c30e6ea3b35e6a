import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import Objects
from cape_model.ranking.outlines import gathered

CUP, WITH_SHADOW, NEIGHBOUR, TABLE = (
    [100, 100, 120, 130],
    [100, 100, 145, 132],
    [110, 100, 130, 130],
    [0, 90, 300, 200],
)
BOXES, CHANCES = [CUP, WITH_SHADOW, NEIGHBOUR, TABLE], np.array([0.4, 0.3, 0.15, 0.05])


@pytest.mark.parametrize(
    ("labels", "columns", "expected"),
    [
        (["cup"] * 4, {}, [0.7, 0, 0.15, 0.05]),
        (["cup", "saucer", "cup", "cup"], {}, CHANCES),
        (["cup", "saucer", "cup", "cup"], {"noun": np.ones(4)}, [0.7, 0, 0.15, 0.05]),
    ],
)
def test_another_outline_counts_for_a_thing_but_a_neighbour_or_its_table_does_not(
    labels, columns, expected
):
    assert gathered(Objects(BOXES, labels, columns), CHANCES, 0) == pytest.approx(expected)


@given(st.lists(st.tuples(*[st.integers(0, 9)] * 4), min_size=1, max_size=6), st.data())
def test_no_chance_is_made_or_lost(rows, data):
    boxes = [(x, y, x + width, y + height) for x, y, width, height in rows]
    chances, pick = np.full(len(rows), 0.1), data.draw(st.integers(0, len(rows) - 1))
    found = gathered(Objects(boxes, ["cup"] * len(rows)), chances, pick)
    assert found.sum() == pytest.approx(chances.sum())
    assert found[pick] >= chances[pick]
