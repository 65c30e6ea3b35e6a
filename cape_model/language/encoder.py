"""The frozen multilingual encoder, which gives each word its features."""

import threading
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import torch
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn
from torch.nn.functional import layer_norm, normalize, pad
from torch.nn.utils.rnn import pad_sequence

from cape_model.config import DEFAULT_PARSER
from cape_model.language.spelling import joined
from cape_model.runtime.base import Runner, Runtime
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.hub import model_file, version_of
from cape_model.runtime.loading import loading, reading

_LAYERS = (4, 8, 12)
_WIDTH = 384
FEATURES = _WIDTH * (1 + len(_LAYERS))
_TABLE = "embeddings.word_embeddings.weight"
_START, _END, _UNKNOWN = 0, 2, 3
_MOST_PIECES = 510
_RECORDED_LENGTH = 32  # A GPU records each length, so sentences are padded to a few.


class _States(nn.Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.embeddings, self.layers = bert.embeddings, bert.encoder.layer

    def forward(self, rows: Tensor, mask: Tensor) -> tuple[Tensor]:
        states, padding = [self.embeddings(inputs_embeds=rows)], 1e4 * (mask[:, None, None] - 1)
        for layer in self.layers:
            states.append(layer(states[-1], padding))
        return (torch.cat([states[layer] for layer in _LAYERS], dim=-1),)


def _load_states(model: str, settings: str, path: str) -> _States:
    with loading("language", model), torch.random.fork_rng(devices=[]):
        from transformers import BertConfig, BertModel
        from transformers.initialization import no_init_weights

        config = BertConfig.from_json_file(settings)
        config.vocab_size = 1
        with no_init_weights():
            bert = BertModel(config, add_pooling_layer=False).eval()
        with safe_open(path, "pt") as weights:
            state = {
                name: value if name == _TABLE else weights.get_tensor(name)
                for name, value in bert.state_dict().items()
            }
            bert.load_state_dict(state)
    return _States(bert)


class Encoder:
    """Four fifths of its weights are the word table, which stays on disk.

    With a `runtime` it takes one sentence at a time. Without, it takes batches, on the CPU.
    """

    def __init__(self, model: str = DEFAULT_PARSER, runtime: Runtime | None = None) -> None:
        file = partial(model_file, model)
        with reading("language", model):
            # The same pieces through `tokenizers` would take 300 MB.
            self._pieces = SentencePieceProcessor(model_file=file("sentencepiece.bpe.model"))
            self._path = file("model.safetensors")
            make = partial(_load_states, model, file("config.json"), self._path)
            blueprint = Blueprint("The parser's encoder", version_of(model), make)
        self._network: Runner
        self._device, self._padded_to, self._lock = torch.device("cpu"), 1, threading.Lock()
        if runtime is None:
            self._network = make()
        else:
            examples = torch.zeros(1, 7, _WIDTH), torch.ones(1, 7)
            short = runtime.short_transformer(blueprint, *examples, free_axes=[1])
            self._network, self._device = short or runtime.network(make()), runtime.device
            self._padded_to = _RECORDED_LENGTH if runtime.has_graphs else 1

    @torch.no_grad()
    def words(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """Return (words, FEATURES) for each sentence: a word alone, then in its context."""
        texts, starts = zip(*map(joined, sentences), strict=True)
        in_sentences = [[_START, *self._ids(text), _END] for text in texts]
        rows = self._rows([*in_sentences, *(self._ids(f) for forms in sentences for f in forms)])
        states, of_words = self._run(rows[: len(texts)]), iter(rows[len(texts) :])
        features = []
        for forms, text, start, state in zip(sentences, texts, starts, states, strict=True):
            pieces = self._pieces.encode(text, out_type=str)[:_MOST_PIECES]
            lengths = torch.tensor([len(piece) for piece in pieces])
            ends = lengths.cumsum(0) - 1  # The first piece starts with a space.
            first = torch.tensor(start)[:, None]
            last = first + torch.tensor([len(form) for form in forms])[:, None]
            shares = normalize(((ends > first) & (ends - lengths < last)).float(), p=1)
            alone = torch.stack([next(of_words).mean(0) for _ in forms])
            in_context = shares @ state[1 : 1 + len(pieces)]
            both = torch.cat([alone, in_context], dim=1).unflatten(1, (-1, _WIDTH))
            features.append(layer_norm(both, (_WIDTH,)).flatten(1))
        return features

    def _run(self, rows: list[Tensor]) -> Tensor:
        mask = pad_sequence([torch.ones(len(row)) for row in rows], batch_first=True)
        more = -mask.shape[1] % self._padded_to
        inputs = pad(pad_sequence(rows, batch_first=True), (0, 0, 0, more)), pad(mask, (0, more))
        with self._lock:
            return self._network(*(x.to(self._device) for x in inputs))[0].cpu()

    def _ids(self, text: str) -> list[int]:
        """XLM-R numbers its pieces one higher than SentencePiece does."""
        ids = self._pieces.encode(text)[:_MOST_PIECES] or [0]
        return [index + 1 if index else _UNKNOWN for index in ids]

    def _rows(self, sequences: Iterable[list[int]]) -> list[Tensor]:
        with safe_open(self._path, "pt") as weights:  # Closed again, so no page stays resident.
            table = weights.get_slice(_TABLE)
            return [torch.cat([table[i : i + 1] for i in ids]) for ids in sequences]
