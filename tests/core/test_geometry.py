import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torchvision.ops import box_iou

from cape_model import Box

corner, extent = st.floats(-500, 500), st.floats(1, 500)
boxes = st.builds(lambda x, y, w, h: Box(x, y, x + w, y + h), corner, corner, extent, extent)


@pytest.mark.parametrize(
    ("other", "iou"),
    [((0, 0, 0, 0), 0), ((2, 0, 4, 2), 0), ((1, 1, 3, 3), 1 / 7), ((0, 0, 2, 2), 1)],
)
def test_iou(other, iou):
    assert Box(0, 0, 2, 2).iou(Box(*other)) == pytest.approx(iou)


@given(boxes, boxes)
def test_iou_agrees_with_torchvision(first, second):
    expected = box_iou(*(torch.tensor([box], dtype=torch.float64) for box in (first, second)))
    assert first.iou(second) == pytest.approx(expected.item(), abs=1e-9)
