"""SigLIP 2 as a region scorer."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import torch
from scipy.special import logsumexp

from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels
from cape_model.core.protocols import Scorer
from cape_model.models.household_names import LOOK_ALIKES, THINGS
from cape_model.models.siglip import SAMPLE_TEXTS, Siglip
from cape_model.runtime.base import Runtime
from cape_model.runtime.kept import kept
from cape_model.runtime.last_image import LastImage

Crops = dict[Box, Array]
"""Embeddings, by their boxes."""

_RIVALS = (*THINGS, "person", "hand", "wall", "floor")
_KNOWN = tuple(dict.fromkeys([*_RIVALS, *itertools.chain(*LOOK_ALIKES)]))
_PROMPT = "a photo of a {}."


def texts_read(nouns: Iterable[str]) -> list[str]:
    """Return what a scorer gives its model as it starts, and for these nouns."""
    return [*SAMPLE_TEXTS, *map(_PROMPT.format, (*_KNOWN, *nouns))]


class SiglipScorer(Scorer):
    """Scores a text by its log-odds against all household things.

    A plain cosine is low for every text on a small or dim crop, so it cannot say "not this".
    """

    kind = "siglip"

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.model = Siglip(name, runtime)
        self._known = self._embed_known()
        self._rivals = self._known[: len(_RIVALS)]
        self._text = lru_cache(1024)(self._embed)
        self._crops = LastImage[Crops]()

    def score(self, image: Pixels, sentence: str, boxes: Sequence[Box]) -> list[float]:
        """Return each box's log-odds. A thing's own name reaches 0 at most, a description more."""
        crops = self.embed(image, boxes)
        return self.compare(np.stack([crops[box] for box in boxes]), sentence).tolist()

    def knows(self, sentence: str) -> bool:
        """Say whether the model has these words."""
        return sentence in _KNOWN or self.model.can_read(_PROMPT.format(sentence))

    def compare(self, crops: Array, text: str) -> Array:
        """The same for embeddings."""
        crops = self.model.logit_scale * crops
        return crops @ self._text(text) - logsumexp(crops @ self._rivals.T, axis=1)

    def embed(self, image: Pixels, boxes: Sequence[Box]) -> Crops:
        """Embed crops, but for those of this image that it has already."""
        known = self._crops.get(image, lambda _: {})
        if new := [box for box in dict.fromkeys(boxes) if box not in known]:
            known.update(zip(new, self.model.embed_crops(image, new), strict=True))
        return {box: known[box] for box in boxes}

    def recall(self, image: Pixels, crops: Mapping[Box, Array]) -> None:
        """Take the crops of an earlier look, at a frame that shows the same, for this image's."""
        self._crops.get(image, lambda _: {}).update(crops)

    def _embed(self, text: str) -> Array:
        if text in _KNOWN:
            return self._known[_KNOWN.index(text)]
        return self.model.embed_texts([_PROMPT.format(text)])[0]

    def _embed_known(self) -> Array:
        """They take as long as all the rest of the start, so they are kept on disk."""
        prompts = [_PROMPT.format(name) for name in _KNOWN]

        def embed() -> dict[str, torch.Tensor]:
            return {"names": torch.from_numpy(self.model.embed_texts(prompts))}

        key = f"{self.model.digest}{self.model.way}{prompts}"
        return kept("names", key, embed)["names"].numpy()
