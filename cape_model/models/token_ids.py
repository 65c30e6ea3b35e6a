"""A model's own tokenizer, which after its first start runs without transformers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor

from cape_model.runtime.kept import kept_facts


class TokenIds:
    """`source` is for `from_pretrained`, and `version` names its files."""

    examples = torch.arange(10).view(2, 5), torch.ones(2, 5, dtype=torch.long).tril(3)
    """Ids and a mask with padding, to trace a network with."""

    def __init__(self, source: str, version: str, most_tokens: int) -> None:
        def convert() -> dict[str, Any]:
            from transformers import AutoTokenizer

            loaded = AutoTokenizer.from_pretrained(source)
            loaded.backend_tokenizer.enable_truncation(most_tokens)
            loaded.backend_tokenizer.enable_padding(pad_id=loaded.pad_token_id)
            return {"tokenizer": loaded.backend_tokenizer.to_str()}

        self._text = kept_facts(f"tokenizer {most_tokens} {version}", convert)["tokenizer"]

    def of(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Return the ids, padded to one length, and the mask of those that are no padding."""
        rows = self._tokenizer.encode_batch(list(texts))
        return torch.tensor([r.ids for r in rows]), torch.tensor([r.attention_mask for r in rows])

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer.from_str(self._text)
