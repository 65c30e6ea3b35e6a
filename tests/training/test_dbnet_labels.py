import math

import numpy as np
import pytest
import torch

from cape_model.training.dbnet.labels import Label, LabelRules, label_pairs, meteor
from cape_model.training.dbnet.task import group_losses

IGNORED, YES, NO, REST = Label


@pytest.mark.parametrize(
    ("phrase", "reference", "score"),
    [
        ("a dog", "the cup", 0),
        ("cups", "cup", 1 - 0.5),  # One chunk of one word.
        ("a red cup", "a red cup", 1 - 0.5 / 27),
        ("red cup", "a cup", 0.5 * (1 - 0.5)),
    ],
)
def test_meteor_by_its_definition(phrase, reference, score):
    assert meteor(phrase, reference) == pytest.approx(score)


def test_labels_follow_overlap_and_spare_phrases_that_may_mean_the_same():
    truth = {
        "a red cup": np.array([[0, 0, 10, 10]]),
        "the red cup": np.array([[20, 0, 30, 10]]),
        "a dog": np.array([[40, 0, 50, 10], [60, 0, 70, 10]]),
    }
    regions = np.array([[0, 0, 10, 9], [0, 0, 10, 5], [60, 0, 70, 10], [80, 0, 90, 10]])
    labels = label_pairs(regions, truth, ["red cups", "a tree"], LabelRules())
    assert labels.tolist() == [
        [YES, IGNORED, NO, IGNORED, REST],
        [IGNORED, IGNORED, NO, IGNORED, REST],
        [NO, NO, YES, REST, REST],
        [NO, NO, NO, REST, REST],
    ]


def test_each_group_of_the_loss_is_its_own_mean():
    logits = torch.tensor([[0.0, 0.0, 50.0], [math.log(3), 99.0, -50.0]])
    losses = group_losses(logits, torch.tensor([[YES, NO, IGNORED], [NO, IGNORED, NO]]))
    assert {name: loss.item() for name, loss in losses.items()} == pytest.approx(
        {"positive": math.log(2), "negative": (math.log(2) + math.log(4)) / 3, "rest": 0}
    )
