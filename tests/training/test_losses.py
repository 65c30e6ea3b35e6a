"""Each loss against a value worked out from its formula."""

from math import e, log, sqrt

import pytest
import torch
from torch import tensor

from cape_model.models.paper.model import Predictions
from cape_model.training.paper import losses
from cape_model.training.paper.losses import LossWeights, Targets

TRUTH = tensor([[0.5, 0.5, 0.2, 0.2]])
SHIFTED = tensor([[0.6, 0.6, 0.2, 0.2]])
SHIFTED_LOSS = 2.5 * 0.2 + 1 - (0.01 / 0.07 - 0.02 / 0.09)  # IoU 1/7, in a hull of 0.09.
WORDS = tensor([[0.0, 1, 1, 0]])
LOGITS = tensor([[[0.1, 0.4, 0.2, 0.3], [0.1, 0.1, 0.3, 0.5]]]).log()
TOKEN_LOSS = -(log(0.4) + log(0.2)) / 2 - 0.1 * log(0.5)
ALONG_X = tensor([[0.0, 0.5, 0.25, 0.5]])
TARGETS = Targets(TRUTH, WORDS, ALONG_X, tensor([True]), tensor([[100.0, 100]]))


def test_box():
    assert losses.box_loss(TRUTH, TRUTH) == pytest.approx(0, abs=1e-4)
    assert losses.box_loss(SHIFTED, TRUTH) == pytest.approx(SHIFTED_LOSS, abs=1e-4)


def test_soft_token():
    assert losses.token_loss(LOGITS, tensor([0]), WORDS) == pytest.approx(TOKEN_LOSS)


def test_contrastive_averages_both_directions_and_ignores_padding():
    cosines = 0.07 * tensor([[[0.0, 2, 1, -torch.inf], [1, 0, 1, -torch.inf]]])
    cosines.requires_grad_()
    loss = losses.contrastive_loss(cosines, tensor([0]), WORDS)
    to_tokens = log(1 + e**2 + e) - (2 + 1) / 2
    to_queries = (log(e**2 + 1) - 2) + (log(2 * e) - 1)
    assert loss.item() == pytest.approx((to_tokens + to_queries) / 2)
    loss.backward()
    assert cosines.grad.isfinite().all()


def test_alignment_punishes_only_a_box_worse_aligned_than_the_truth():
    on_line, off_line, sizes = tensor([[0.5, 0.5]]), tensor([[0.25, 1.0]]), tensor([[200.0, 100]])
    assert losses.alignment_loss(off_line, on_line, ALONG_X, sizes) == pytest.approx(1 - sqrt(0.5))
    assert losses.alignment_loss(on_line, off_line, ALONG_X, sizes) == 0


def test_centre():
    assert losses.centre_loss(tensor([[0.1, 0.9]]), TRUTH[:, :2]) == pytest.approx(0.8)


def test_gesture_regresses_the_nearest_query_and_learns_which_it_is():
    keypoints = torch.stack([ALONG_X + 0.2, ALONG_X + 0.05], dim=1)
    arm_logits = tensor([[[0.5, 0.5], [0.2, 0.8]]]).log()
    expected = 4 * 0.05 - (0.02 * log(0.5) + log(0.8)) / 1.02
    assert losses.gesture_loss(keypoints, arm_logits, ALONG_X) == pytest.approx(expected)


def test_matching_weighs_the_box_and_then_the_word():
    assert losses.match(torch.stack([SHIFTED, TRUTH], dim=1), LOGITS, TARGETS) == 1
    assert losses.match(torch.stack([TRUTH, TRUTH], dim=1), LOGITS.flip(1), TARGETS) == 1


def test_the_total_has_the_papers_weights_and_repeats_on_each_layer():
    predicted = Predictions(
        boxes=torch.stack([SHIFTED, SHIFTED + tensor([0.3, 0, 0, 0])], dim=1).expand(3, -1, -1, -1),
        token_logits=LOGITS.expand(3, -1, -1, -1),
        alignment=torch.zeros(3, 1, 2, 3),
        centres=tensor([[[0.5, 0.6], [0, 0]]]),
        keypoints=ALONG_X[:, None] + 0.1,
        arm_logits=torch.zeros(1, 1, 2),
    )
    total = {k: v.item() for k, v in losses.total_losses(predicted, TARGETS, LossWeights()).items()}
    assert total == pytest.approx(
        {
            "box": 2 * 3 * SHIFTED_LOSS,
            "alignment": 1 - 0.6 / sqrt(0.6**2 + 0.1**2),
            "centre": 10 * 0.1,
            "gesture": 10 * (0.4 + log(2)),
            "token": 3 * TOKEN_LOSS,
            "contrastive": 3 * (log(3) + 2 * log(2)) / 2,
        },
        abs=1e-3,
    )
    no_keypoints = TARGETS._replace(has_keypoints=tensor([False]))
    assert total.keys() - losses.total_losses(predicted, no_keypoints, LossWeights()) == {
        "alignment",
        "gesture",
    }
