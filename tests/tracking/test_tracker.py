import numpy as np
import pytest

from cape_model import Box
from cape_model.lab.space.staging import SCRIPTS, film
from cape_model.lab.space.tabletop import read_objects, read_scenes
from cape_model.lab.space.tracks import TrackScore
from cape_model.tracking.tracker import State, Tracker


@pytest.fixture(scope="module")
def mug(data):
    """A real photo, and the mask of a white mug in it."""
    objects = [o for o in read_objects(data / "tabletop") if o.image == "learn39.jpg"]
    (scene,) = read_scenes(data / "tabletop", objects)
    return scene.image, scene.labels == min(objects, key=lambda o: Box(*o.box).area).id


@pytest.mark.parametrize("name", ["away and back", "twins, move and hand"])
def test_it_keeps_to_its_mug(mug, name):
    score = TrackScore()
    score.add(film(*mug, SCRIPTS[name], seed=1))
    assert score.frames >= 10 and score.right >= 0.95 * score.frames and not score.switches


def shelf(mug, *places):
    """The photo, with copies of the mug on its empty part."""
    photo, mask = mug
    rows, columns = np.nonzero(mask)
    image = photo.copy()
    image[rows, columns] = photo[rows - 100, columns]
    rows, columns = rows - rows.min() + 100, columns - columns.min()
    for x in places:
        image[rows, columns + x] = photo[mask]
    return image, [Box(x, 100, x + columns.max(), rows.max()) for x in places]


def states(mug, first, later, frames=36):
    image, boxes = shelf(mug, *first)
    tracker, image = Tracker(image, boxes[0], 0.0), shelf(mug, *later)[0]
    return [tracker.update(image, number / 10) for number in range(1, frames)]


@pytest.mark.parametrize("left", [300, 430], ids=["the twin stays", "either may have moved"])
def test_a_mug_that_is_taken_away_is_lost_and_its_twin_is_not_taken(mug, left):
    found = states(mug, (200, 300), (left,))
    assert State.SEEN not in {sighting.state for sighting in found}
    assert (found[0].state, found[-1].state, found[-1].box) == (State.PREDICTED, State.LOST, None)


def test_a_mug_that_was_moved_unseen_is_found_if_it_cannot_be_its_twin(mug):
    last = states(mug, (200, 300), (300, 430), frames=6)[-1]
    assert last.state == State.SEEN and last.box.iou(shelf(mug, 430)[1][0]) > 0.8


@pytest.mark.parametrize("box", [(0, 0, 64, 48), (10, 10, 11, 11), (60, 0, 64, 48)])
def test_blank_frames_and_odd_boxes_raise_nothing(box):
    noise = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
    tracker = Tracker(noise, Box(*box), 0.0)
    assert tracker.update(noise, 0.1).state == State.SEEN
    assert tracker.update(noise * 0, 9.0).state == State.LOST
