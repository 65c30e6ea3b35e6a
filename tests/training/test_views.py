import numpy as np
import pytest

from cape_model import Box
from cape_model.lab.pair.views import robot_view


@pytest.mark.parametrize("seed", range(6))
def test_a_box_follows_its_thing_into_the_view(seed):
    image, box = np.full((240, 320, 3), seed, np.uint8), Box(180, 60, 260, 120)
    image[60:120, 180:260] = 190
    view = robot_view(image)
    rows, columns = np.nonzero(view.image.mean(axis=2) > view.image.max() * 0.5)
    assert view.image.shape == image.shape
    assert view.placed(box).iou(Box(columns.min(), rows.min(), columns.max(), rows.max())) > 0.8
    assert np.array_equal(view.image, robot_view(image.copy()).image)
