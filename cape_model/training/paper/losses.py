"""Matching, and the six losses of the CAPE paper's Eq. 4."""

from typing import NamedTuple

import torch
from pydantic import NonNegativeFloat
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_convert, generalized_box_iou_loss

from cape_model.config import Section
from cape_model.models.paper.model import Predictions

_NO_OBJECT_WEIGHT = 0.1
_TEMPERATURE = 0.07
_ARM_CLASS_WEIGHTS = (0.02, 1.0)


class LossWeights(Section):
    """The paper's lambda 1 to 6 (Table C.8)."""

    box: NonNegativeFloat = 2
    alignment: NonNegativeFloat = 1
    centre: NonNegativeFloat = 10
    gesture: NonNegativeFloat = 10
    token: NonNegativeFloat = 1
    contrastive: NonNegativeFloat = 1


class Targets(NamedTuple):
    """The truth for a batch. Coordinates are shares of the image."""

    boxes: Tensor
    """(batch, 4), as centre and size."""
    words: Tensor
    """(batch, token slots): 1 on the tokens of the target word."""
    keypoints: Tensor
    """(batch, 4): the line's origin and the fingertip."""
    has_keypoints: Tensor
    sizes: Tensor
    """(batch, 2): width and height, which angles need."""


def _giou_loss(boxes: Tensor, truth: Tensor) -> Tensor:
    corners = [box_convert(b, "cxcywh", "xyxy") for b in torch.broadcast_tensors(boxes, truth)]
    return generalized_box_iou_loss(*corners)


def _spread(words: Tensor) -> Tensor:
    return words / words.sum(dim=-1, keepdim=True)


@torch.no_grad()
def match(boxes: Tensor, token_logits: Tensor, targets: Targets) -> Tensor:
    """Return each sample's query. For one referent, Hungarian matching takes the cheapest."""
    truth = targets.boxes[:, None]
    on_word = (token_logits.softmax(dim=-1) * _spread(targets.words)[:, None]).sum(dim=-1)
    costs = 5 * (boxes - truth).abs().sum(dim=-1) + 2 * _giou_loss(boxes, truth) - on_word
    return costs.nan_to_num().argmin(dim=1)


def box_loss(boxes: Tensor, truth: Tensor) -> Tensor:
    """2.5 L1 + GIoU, which lambda 1 turns into DETR's 5 and 2."""
    return (2.5 * (boxes - truth).abs().sum(dim=-1) + _giou_loss(boxes, truth)).mean()


def token_loss(logits: Tensor, matched: Tensor, words: Tensor) -> Tensor:
    """The matched query should spread over the target word, and the others say "no object"."""
    log_p = logits.log_softmax(dim=-1)
    is_matched = functional.one_hot(matched, logits.shape[1]).bool()
    on_word = (log_p * _spread(words)[:, None]).sum(dim=-1)
    return -torch.where(is_matched, on_word, _NO_OBJECT_WEIGHT * log_p[..., -1]).sum(dim=1).mean()


def contrastive_loss(cosines: Tensor, matched: Tensor, words: Tensor) -> Tensor:
    """The matched query should pick the target's tokens, and each of those the matched query."""
    is_target = words[:, : cosines.shape[-1]].bool()
    logits, rows = cosines / _TEMPERATURE, torch.arange(len(matched))
    to_tokens = logits[rows, matched].log_softmax(dim=-1).masked_fill(~is_target, 0)
    to_queries = logits.masked_fill(~is_target[:, None], 0).log_softmax(dim=1)[rows, matched]
    both = to_tokens.sum(dim=-1) / is_target.sum(dim=-1) + (to_queries * is_target).sum(dim=-1)
    return -both.mean() / 2


def alignment_loss(centres: Tensor, truth: Tensor, keypoints: Tensor, sizes: Tensor) -> Tensor:
    """Eq. 2 with Touch-Line's sign: as printed, it punishes boxes better aligned than the truth."""
    origin, tip = keypoints[:, :2], keypoints[:, 2:]

    def cosine(points: Tensor) -> Tensor:
        return functional.cosine_similarity((tip - origin) * sizes, (points - origin) * sizes)

    return (cosine(truth) - cosine(centres)).relu().mean()


def centre_loss(centres: Tensor, truth: Tensor) -> Tensor:
    """Eq. 3."""
    return (centres - truth).abs().sum(dim=-1).mean()


def gesture_loss(keypoints: Tensor, arm_logits: Tensor, truth: Tensor) -> Tensor:
    """L1 on the gesture query nearest the truth, and cross-entropy on which one that is."""
    distance, nearest = (keypoints - truth[:, None]).abs().sum(dim=-1).min(dim=1)
    classes = functional.one_hot(nearest, keypoints.shape[1])
    weights = arm_logits.new_tensor(_ARM_CLASS_WEIGHTS)
    return distance.mean() + functional.cross_entropy(arm_logits.mT, classes, weights)


def total_losses(
    predicted: Predictions, targets: Targets, weights: LossWeights
) -> dict[str, Tensor]:
    """Return the weighted terms of Eq. 4. Three of them repeat on every decoder layer."""
    rows = torch.arange(len(targets.boxes))
    losses = dict.fromkeys(("box", "token", "contrastive"), targets.boxes.new_zeros(()))
    layers = (predicted.boxes.float(), predicted.token_logits.float(), predicted.alignment.float())
    for boxes, logits, cosines in zip(*layers, strict=True):
        matched = match(boxes, logits, targets)
        losses["box"] = losses["box"] + box_loss(boxes[rows, matched], targets.boxes)
        losses["token"] = losses["token"] + token_loss(logits, matched, targets.words)
        losses["contrastive"] = losses["contrastive"] + contrastive_loss(
            cosines, matched, targets.words
        )

    true_centres, known = targets.boxes[:, :2], targets.has_keypoints
    if predicted.centres is not None:
        losses["centre"] = centre_loss(predicted.centres[rows, matched].float(), true_centres)
    if known.any():
        keypoints, centres = targets.keypoints[known], boxes[rows, matched][known, :2]
        losses["alignment"] = alignment_loss(
            centres, true_centres[known], keypoints, targets.sizes[known]
        )
        if predicted.keypoints.shape[1]:
            guesses = predicted.keypoints[known].float(), predicted.arm_logits[known].float()
            losses["gesture"] = gesture_loss(*guesses, keypoints)
    return {name: getattr(weights, name) * loss for name, loss in losses.items()}
