"""The two pathways, and the classifier that a phrase generates."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels
from cape_model.models.dbnet.config import DBNetConfig
from cape_model.models.dbnet.text import TextPathway, encode
from cape_model.models.dbnet.visual import VisualPathway, visual_inputs

_PHRASES_AT_ONCE = 256


class DBNet(nn.Module):
    """Regions and phrases are encoded apart, so that a pair costs one dot product."""

    def __init__(self, config: DBNetConfig, *, pretrained: bool) -> None:
        super().__init__()
        self.config = config
        self.visual = VisualPathway(config, pretrained=pretrained)
        self.text = TextPathway(config.text_width)
        self.generator = nn.Linear(self.text.width, self.visual.width + 1)
        self.dropout = nn.Dropout(config.dropout)
        nn.init.normal_(self.generator.weight, std=1e-3)

    def classifiers(self, symbols: Tensor) -> Tensor:
        """Return a row for each phrase: the weights for a region's feature, then the bias."""
        return self.generator(self.dropout(self.text(symbols)))

    def logits(self, regions: Tensor, classifiers: Tensor) -> Tensor:
        """Return the (regions, phrases) log-odds."""
        return self.dropout(regions) @ classifiers[:, :-1].T + classifiers[:, -1]

    @torch.no_grad()
    def read(self, phrases: Sequence[str]) -> Tensor:
        """Return the classifiers of phrases."""
        batches = encode(phrases).to(self.generator.weight.device).split(_PHRASES_AT_ONCE)
        return torch.cat([self.classifiers(batch) for batch in batches])

    @torch.no_grad()
    def see(self, image: Pixels, boxes_xyxy: Array) -> Tensor:
        """Return the features of an image's regions."""
        inputs = visual_inputs(self.config, image, np.asarray(boxes_xyxy, dtype=float))
        return self.visual(*(tensor.to(self.generator.weight.device) for tensor in inputs))

    @torch.no_grad()
    def probabilities(self, regions: Tensor, classifiers: Tensor) -> Array:
        """Return the chance that each region fits each phrase."""
        # In single precision, all the surest boxes would tie at 1.
        return self.logits(regions.to(classifiers), classifiers).cpu().double().sigmoid().numpy()
