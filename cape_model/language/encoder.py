"""The frozen multilingual encoder, which gives each word its features."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor
from torch import Tensor
from torch.nn.functional import layer_norm, normalize
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertModel

from cape_model.language.spelling import joined
from cape_model.runtime.loading import loading

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_LAYERS = (4, 8, 12)
_WIDTH = 384
FEATURES = _WIDTH * (1 + len(_LAYERS))
_TABLE = "embeddings.word_embeddings.weight"
_START, _END, _UNKNOWN = 0, 2, 3
_MOST_PIECES = 510


class Encoder:
    """Runs on the CPU. Four fifths of its weights are the word table, which stays on disk."""

    def __init__(self, model: str = MODEL) -> None:
        folder = Path(model).expanduser()

        def file(name: str) -> str:
            return str(folder / name) if folder.is_dir() else hf_hub_download(model, name)

        with loading("language", model), torch.random.fork_rng(devices=[]):
            # The same pieces through `tokenizers` would take 300 MB.
            self._pieces = SentencePieceProcessor(model_file=file("sentencepiece.bpe.model"))
            self._path = file("model.safetensors")
            config = BertConfig.from_json_file(file("config.json"))
            config.vocab_size = 1
            self._network = BertModel(config, add_pooling_layer=False).eval()
            with safe_open(self._path, "pt") as weights:
                state = {
                    name: value if name == _TABLE else weights.get_tensor(name)
                    for name, value in self._network.state_dict().items()
                }
                self._network.load_state_dict(state)

    @torch.no_grad()
    def words(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """Return (words, FEATURES) for each sentence: a word alone, then in its context."""
        texts, starts = zip(*map(joined, sentences), strict=True)
        layers = self._run(texts)
        states = torch.cat([layers[layer] for layer in _LAYERS], dim=-1)
        features = []
        for forms, text, start, state in zip(sentences, texts, starts, states, strict=True):
            pieces = self._pieces.encode(text, out_type=str)[:_MOST_PIECES]
            lengths = torch.tensor([len(piece) for piece in pieces])
            ends = lengths.cumsum(0) - 1  # The first piece starts with a space.
            first = torch.tensor(start)[:, None]
            last = first + torch.tensor([len(form) for form in forms])[:, None]
            shares = normalize(((ends > first) & (ends - lengths < last)).float(), p=1)
            alone = torch.stack([rows.mean(0) for rows in self._rows(map(self._ids, forms))])
            in_context = shares @ state[1 : 1 + len(pieces)]
            both = torch.cat([alone, in_context], dim=1).unflatten(1, (-1, _WIDTH))
            features.append(layer_norm(both, (_WIDTH,)).flatten(1))
        return features

    def _run(self, texts: Sequence[str]) -> tuple[Tensor, ...]:
        rows = self._rows([_START, *self._ids(text), _END] for text in texts)
        mask = pad_sequence([torch.ones(len(row)) for row in rows], batch_first=True)
        return self._network(
            inputs_embeds=pad_sequence(rows, batch_first=True),
            attention_mask=mask,
            output_hidden_states=True,
        ).hidden_states

    def _ids(self, text: str) -> list[int]:
        """XLM-R numbers its pieces one higher than SentencePiece does."""
        ids = self._pieces.encode(text)[:_MOST_PIECES] or [0]
        return [index + 1 if index else _UNKNOWN for index in ids]

    def _rows(self, sequences: Iterable[list[int]]) -> list[Tensor]:
        with safe_open(self._path, "pt") as weights:  # Closed again, so no page stays resident.
            table = weights.get_slice(_TABLE)
            return [torch.cat([table[i : i + 1] for i in ids]) for ids in sequences]
