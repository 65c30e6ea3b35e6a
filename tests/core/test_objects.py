import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import CapeError, Objects


def numbered(count):
    rows = np.arange(count, dtype=float)
    boxes = rows[:, None] + [0, 0, 1, 1]
    return Objects(boxes, list(map(str, rows)), {"row": rows}, positions=boxes[:, :3])


@given(st.lists(st.integers(0, 5)))
def test_selecting_and_merging_keep_each_row_together(rows):
    objects = numbered(6)
    for found in (objects[rows], Objects.merged([objects[:0], *(objects[row] for row in rows)])):
        assert found.column("row").tolist() == found.xyxy[:, 0].tolist() == rows
        assert found.positions[:, 0].tolist() == list(map(float, found.labels)) == rows


def test_a_column_that_one_part_lacks_is_not_measured_there():
    merged = Objects.merged([numbered(1).with_columns(depth=[2]), numbered(1)])
    np.testing.assert_array_equal(merged.column("depth"), [2, np.nan])


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (([0, 0, 1, 1], "a"), "xyxy"),
        (([[0, 0, 1, np.nan]], "a"), "xyxy"),
        (([[0, 0, 1, 1]], "ab"), "labels"),
        (([[0, 0, 1, 1]], "a", {"mine": [1, 2]}), "mine"),
    ],
)
def test_a_wrong_shape_is_named(arguments, named):
    with pytest.raises(CapeError, match=f"'{named}'"):
        Objects(*arguments)
