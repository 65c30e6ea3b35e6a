"""The paper's M_H2F and M_W2F, from a training run."""

import logging

import torch
from torch import Tensor

from cape_model.core.geometry import Size
from cape_model.core.images import size_of
from cape_model.core.keypoints import Line
from cape_model.core.objects import ANYTHING, Objects
from cape_model.core.protocols import Traits
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.paper.inputs import heatmap_tensor, network_text
from cape_model.models.paper.pair import ImageEncoder, PairLook, PairRank
from cape_model.models.paper.store import load_networks
from cape_model.runtime import checkpoint
from cape_model.runtime.base import Runner, Runtime
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.last_image import LastImage
from cape_model.runtime.tensors import image_tensor, network_size, pixel_boxes

_log = logging.getLogger(__name__)

_LIST_LENGTH = 20
_PADDED_TOKENS = 32  # On a GPU, one recording then serves nearly every sentence.

_Seen = tuple[Size, Tensor, Tensor, Tensor]
"""The image's size; then the heatmaps, the tokens and their positions, a row for each line."""


class PaperProposer:
    """Runs each line's network. A frozen encoder runs once for both."""

    traits = Traits(ranks_its_boxes=True)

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
            resnet: runtime.image_network(Blueprint.of(ImageEncoder(resnet)), channels)
            for resnet in {network.image_encoder for network in networks}
        }
        self._encoders = [runners[network.image_encoder] for network in networks]
        for network in networks:  # The runner holds these weights now.
            del network.image_encoder
        self._look = runtime.network(PairLook(networks))
        self._rank = runtime.network(PairRank(networks))
        self._last = LastImage[dict[Runner, Tensor]]()

    @torch.inference_mode()
    def look(self, scene: Scene) -> _Seen:
        """Run the image and heatmap encoders."""
        config, device = self._config, self._runtime.device
        image, gesture = scene.image, scene.gesture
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
        return scene.size, heatmaps, values, positions

    @torch.inference_mode()
    def propose(self, seen: _Seen, mention: Mention) -> Objects:
        """Run the text encoder and the transformer. Each line's boxes have its column alone."""
        ids = self._tokenizer.encode(network_text(mention.sentence)).ids
        padding = max(_PADDED_TOKENS - len(ids), 0) if self._runtime.has_graphs else 0
        padded = torch.tensor([ids + [self._pad_id] * padding], device=self._runtime.device)
        is_token = torch.arange(padded.shape[1], device=padded.device)[None] < len(ids)
        label = mention.english.rpartition(" ")[2] or ANYTHING
        outputs = (output.cpu() for output in self._rank(*seen[1:], padded, is_token))
        lists = []
        for line, relative, confidences in zip(self._lines, *outputs, strict=True):
            best, order = confidences.topk(min(_LIST_LENGTH, len(confidences)))
            columns = dict.fromkeys([line.name.lower(), "noun"], best.double().numpy())
            lists.append(
                Objects(pixel_boxes(relative[order], seen[0]), [label] * len(best), columns)
            )
        return Objects.merged(lists)
