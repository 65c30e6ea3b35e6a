"""Matches the noun of a sentence to a detector's classes, so that "mug" finds a cup."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from cape_model.geometry import Array, ramp
from cape_model.loading import loading
from cape_model.sentence import Sentence

# Cosines of all-MiniLM-L6-v2. Among the nouns of YouRefIt's training sentences, synonyms lie above
# the second ("mug" and "cup": 0.71) and unrelated words below the first ("pen" and "knife": 0.47).
_UNRELATED, _SYNONYM = 0.5, 0.68
_TEMPERATURE = 0.05


@dataclass(frozen=True)
class NounMatch:
    """How a noun relates to the classes."""

    class_weights: Array
    """1 for the nearest class, less for the others."""
    certainty: float
    """From 0, for a noun that is none of the classes, to 1."""


class Vocabulary:
    """A detector's class names, embedded once."""

    def __init__(self, model: str, classes: Sequence[str], device: torch.device) -> None:
        with loading("embedding", model):
            self._model = AutoModel.from_pretrained(model).to(device).eval()
            self._tokenizer = AutoTokenizer.from_pretrained(model)
        self._device = device
        self._classes = self._embed(classes)

    def match(self, sentence: Sentence) -> NounMatch:
        """Compare the head noun, alone and with the word before it ("hot dog"), to each class."""
        alone, compound = self._embed([sentence.noun[-1], " ".join(sentence.noun[-2:])])
        by_head, by_compound = self._classes @ alone, self._classes @ compound
        # The compound counts only as a class's own name: a "laptop charger" is no laptop.
        similarity = by_compound if by_compound.max() > 0.85 else by_head
        best = float(similarity.max())
        return NounMatch(
            np.exp((similarity - best) / _TEMPERATURE), ramp(best, _UNRELATED, _SYNONYM)
        )

    @torch.inference_mode()
    def _embed(self, texts: Sequence[str]) -> Array:
        tokens = self._tokenizer(list(texts), padding=True, truncation=True, return_tensors="pt")
        tokens = tokens.to(self._device)
        states = self._model(**tokens).last_hidden_state
        pooled = (states * tokens["attention_mask"][..., None]).sum(dim=1)
        return torch.nn.functional.normalize(pooled, dim=-1).cpu().double().numpy()
