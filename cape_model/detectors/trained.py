"""The paper's M_H2F and M_W2F, from a training run."""

import logging

import torch
from torch import Tensor

from cape_model import checkpoint
from cape_model.answer import Candidate
from cape_model.detectors.base import Detection, Look
from cape_model.detectors.detr import network_size
from cape_model.detectors.finders import ANYTHING, pixel_boxes
from cape_model.ensemble import Rankings
from cape_model.geometry import Box
from cape_model.gesture.keypoints import Gesture, Line
from cape_model.images import Pixels, size_of
from cape_model.memo import LastImage
from cape_model.network.inputs import heatmap_tensor, image_tensor, network_text
from cape_model.network.pair import ImageEncoder, PairLook, PairRank
from cape_model.network.store import load_networks
from cape_model.runtime.base import Runner, Runtime
from cape_model.sentence import Sentence

_log = logging.getLogger(__name__)

_LIST_LENGTH = 20
_PADDED_TOKENS = 32  # On a GPU, one recording then serves nearly every sentence.

_Seen = tuple[Tensor, Tensor, Tensor]
"""The heatmaps, the tokens and their positions, each with a row for each line."""


class TrainedDetector:
    """Runs each line's network. A frozen encoder runs once for both."""

    is_calibrated = False  # Every training sample has a referent, and the paper always answers.

    def __init__(self, name: str, lines: tuple[Line, ...], runtime: Runtime) -> None:
        self.name, self._runtime = name, runtime
        by_line, self._tokenizer = load_networks(checkpoint.locate(name), lines)
        self._lines, networks = list(by_line), list(by_line.values())
        if len(networks) < len(lines):
            _log.warning("%s holds only the %s network", name, self._lines[0].name)
        self._config = networks[0].config
        self._pad_id = networks[0].text_encoder.config.pad_token_id

        channels = 3 + self._config.injects("input")
        runners = {
            resnet: runtime.image_network(ImageEncoder(resnet), channels)
            for resnet in {network.image_encoder for network in networks}
        }
        self._encoders = [runners[network.image_encoder] for network in networks]
        for network in networks:  # The runner holds these weights now.
            del network.image_encoder
        self._look = runtime.network(PairLook(networks))
        self._rank = runtime.network(PairRank(networks))
        self._last = LastImage[dict[Runner, Tensor]]()

    @torch.inference_mode()
    def look(self, image: Pixels, gesture: Gesture | None) -> _Seen:
        """Run the image and heatmap encoders."""
        config, device = self._config, self._runtime.device
        size = network_size(size_of(image), config.image_size)
        with device:
            heatmaps = torch.stack(
                [heatmap_tensor(config, gesture, n, size_of(image), size) for n in self._lines]
            )
        # Features that no heatmap went into serve the other line, and the next gesture, too.
        features = {} if config.injects("input") else self._last.get(image, lambda _: {})
        pixels = image_tensor(image, size, device)
        for encode, heatmap in zip(self._encoders, heatmaps, strict=True):
            if encode not in features:
                channels = torch.cat([pixels, heatmap]) if config.injects("input") else pixels
                [features[encode]] = encode(channels[None])
        values, positions = self._look(heatmaps, *(features[encode] for encode in self._encoders))
        return heatmaps, values, positions

    @torch.inference_mode()
    def rank(self, look: Look[_Seen], sentence: Sentence) -> Detection:
        """Run the text encoder and the transformer."""
        ids = self._tokenizer.encode(network_text(sentence.text)).ids
        padding = max(_PADDED_TOKENS - len(ids), 0) if self._runtime.has_graphs else 0
        padded = torch.tensor([ids + [self._pad_id] * padding], device=self._runtime.device)
        is_token = torch.arange(padded.shape[1], device=padded.device)[None] < len(ids)
        label = sentence.noun[-1] if sentence.noun else ANYTHING
        outputs = (output.cpu() for output in self._rank(*look.seen, padded, is_token))
        lists = {
            line: _candidates(boxes, confidences, look, label, line)
            for line, boxes, confidences in zip(self._lines, *outputs, strict=True)
        }
        return Detection(Rankings(lists.get(Line.H2F, []), lists.get(Line.W2F, [])))


def _candidates(
    relative: Tensor, confidences: Tensor, look: Look[_Seen], label: str, line: Line
) -> list[Candidate]:
    confidences, order = confidences.topk(min(_LIST_LENGTH, len(confidences)))
    boxes = pixel_boxes(relative[order], size_of(look.image))
    return [
        Candidate(
            box=Box(*box),
            label=label,
            confidence=confidence,
            line=line if look.gesture else Line.NONE,
            detector_score=confidence,
        )
        for box, confidence in zip(boxes.tolist(), confidences.tolist(), strict=True)
    ]
