import pytest

from cape_model import Box
from cape_model.evaluation.metrics import Outcome, score_by_size


def outcome(truth, predicted, **more):
    boxes = {"truth": truth and Box(*truth), "predicted": predicted and Box(*predicted)}
    return Outcome(**boxes, image_size=(2000, 500), **more)


def test_no_references_give_no_figures():
    scores = score_by_size([outcome(None, (0, 0, 9, 9))])["all"]
    assert (scores.references, scores.accuracy[0.5], scores.centre_distance) == (0, None, None)


@pytest.mark.parametrize(
    ("width", "size"), [(47, "small"), (48, "medium"), (175, "medium"), (176, "large")]
)
def test_the_true_box_decides_the_size(width, size):
    assert outcome((0, 0, width, 100), (0, 0, 900, 400)).size_class == size


def test_the_table():
    scores = score_by_size(
        [
            outcome((0, 0, 10, 10), (0, 0, 10, 10), clip_score=0.3),
            outcome((0, 0, 10, 10), None),
            outcome((0, 0, 200, 200), (0, 0, 100, 200), clip_score=0.2),  # IoU 0.5
            outcome((0, 0, 200, 200), (0, 0, 100, 100)),  # IoU 0.25
        ]
    )
    assert scores["all"].accuracy == {0.25: 75, 0.5: 50, 0.75: 25}
    assert scores["small"].accuracy == {0.25: 50, 0.5: 50, 0.75: 50}
    assert scores["large"].accuracy == {0.25: 100, 0.5: 50, 0.75: 0}
    assert scores["large"].centre_distance == pytest.approx((0.025 + 0.025 + 0.1) / 2)
    assert (scores["all"].answered, scores["all"].clip_score) == (3, 0.25)
