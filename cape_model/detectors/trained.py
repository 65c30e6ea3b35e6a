"""The paper's M_H2F and M_W2F, from a training run."""

import logging
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torchvision.ops import box_convert, clip_boxes_to_image

from cape_model import checkpoint
from cape_model.answer import Candidate
from cape_model.detectors.base import Detection
from cape_model.detectors.detr import network_size
from cape_model.ensemble import Rankings
from cape_model.geometry import Box, Size
from cape_model.gesture.keypoints import Gesture, Line
from cape_model.images import Pixels, size_of
from cape_model.memo import LastImage
from cape_model.network.inputs import heatmap_tensor, image_tensor, network_text
from cape_model.network.model import Predictions, Seen
from cape_model.network.store import load_networks
from cape_model.sentence import Sentence

_log = logging.getLogger(__name__)

_LIST_LENGTH = 20


@dataclass(frozen=True)
class TrainedLook:
    """The tokens of an image and its heatmap, for each line's network."""

    tokens: dict[Line, Seen]
    image_size: Size
    has_gesture: bool


class TrainedDetector:
    """Runs each line's network. A frozen encoder runs once for both."""

    is_calibrated = False  # Every training sample has a referent, and the paper always answers.

    def __init__(self, name: str, lines: tuple[Line, ...], device: torch.device) -> None:
        self.name = name
        networks, self._tokenizer = load_networks(checkpoint.locate(name), lines)
        self._networks = {line: network.to(device) for line, network in networks.items()}
        self._device, self._last = device, LastImage[dict[nn.Module, list[Tensor]]]()
        if len(networks) < len(lines):
            _log.warning("%s holds only the %s network", name, next(iter(networks)).name)

    @torch.inference_mode()
    def look(self, image: Pixels, gesture: Gesture | None) -> TrainedLook:
        """Run the image and heatmap encoders."""
        config = next(iter(self._networks.values())).config
        size = network_size(size_of(image), config.image_size)
        # Features that no heatmap went into serve the other line, and the next gesture, too.
        features = {} if config.injects("input") else self._last.get(image, lambda _: {})
        tokens = {}
        for line, network in self._networks.items():
            heat = [heatmap_tensor(config, gesture, line, size_of(image), size).to(self._device)]
            if network.image_encoder not in features:
                pixels = [image_tensor(image, size).to(self._device)]
                features[network.image_encoder] = network.image_features(pixels, heat)
            tokens[line] = network.look(features[network.image_encoder], heat)
        return TrainedLook(tokens, size_of(image), gesture is not None)

    @torch.inference_mode()
    def rank(self, look: TrainedLook, sentence: Sentence) -> Detection:
        """Run the text encoder and the transformer."""
        ids = [
            torch.tensor(
                self._tokenizer.encode(network_text(sentence.text)).ids, device=self._device
            )
        ]
        features: dict[nn.Module, list[Tensor]] = {}
        lists = {}
        for line, network in self._networks.items():
            if network.text_encoder not in features:
                features[network.text_encoder] = network.text_features(ids)
            predictions = network.rank(look.tokens[line], features[network.text_encoder])
            label = sentence.noun[-1] if sentence.noun else "object"
            lists[line] = _candidates(predictions, look, label, line)
        return Detection(Rankings(lists.get(Line.H2F, []), lists.get(Line.W2F, [])))


def _candidates(
    predictions: Predictions, look: TrainedLook, label: str, line: Line
) -> list[Candidate]:
    width, height = look.image_size
    relative = box_convert(predictions.boxes[-1, 0].float().cpu(), "cxcywh", "xyxy")
    boxes = clip_boxes_to_image(relative * torch.tensor([width, height] * 2), (height, width))
    confidences, order = predictions.confidence[0].cpu().sort(descending=True)
    return [
        Candidate(
            box=Box(*boxes[index].tolist()),
            label=label,
            confidence=confidence,
            line=line if look.has_gesture else Line.NONE,
            detector_score=confidence,
        )
        for confidence, index in zip(confidences[:_LIST_LENGTH].tolist(), order, strict=False)
    ]
