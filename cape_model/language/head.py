"""The small trained network over the encoder's features."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from cape_model.core.files import write_atomically
from cape_model.language import tags
from cape_model.language.encoder import FEATURES

SHIPPED = Path(__file__).with_name("head.safetensors")
_WIDTH, _STATE, _KEY = 96, 72, 24
MEMBERS = 3
_REACH = 24  # Words further apart than this count as equally far.


class Scores(NamedTuple):
    """Logits or chances, for sentences of N words."""

    intent: Tensor
    language: Tensor
    role: Tensor
    part: Tensor
    plural: Tensor
    kind: Tensor
    use: Tensor
    owner: Tensor
    """(N, N): the head that each word belongs to. An anchor's is the mention that it locates."""


class Tagger(nn.Module):
    """Two bidirectional LSTM layers, with a classifier for each kind of tag."""

    def __init__(self) -> None:
        super().__init__()
        self.drop = nn.Dropout(0.2)
        self.narrow = nn.Linear(FEATURES, _WIDTH)
        self.norm = nn.LayerNorm(_WIDTH)
        self.context = nn.LSTM(_WIDTH, _STATE, 2, batch_first=True, bidirectional=True, dropout=0.2)
        both = _WIDTH + 2 * _STATE
        choices = (tags.ROLES, tags.PARTS, (False, True), tags.KINDS, tags.USES)
        self._word_sizes = [*map(len, choices), _KEY, _KEY]
        self.word = nn.Linear(both, sum(self._word_sizes))
        self.sentence = nn.Linear(2 * both, len(tags.INTENTS) + len(tags.LANGUAGES))
        self.distance = nn.Parameter(torch.zeros(2 * _REACH + 1))

    def forward(self, features: Tensor) -> Scores:
        """Score a batch of sentences of one length: (sentences, words, FEATURES)."""
        words = self.drop(self.norm(self.narrow(features)))
        states = self.drop(torch.cat([words, self.context(words)[0]], dim=-1))
        whole = self.sentence(torch.cat([states.mean(1), states.amax(1)], dim=-1))
        *of_words, query, key = self.word(states).split(self._word_sizes, dim=-1)
        at = torch.arange(features.shape[1])
        apart = (at - at[:, None]).clamp(-_REACH, _REACH)
        owner = query @ key.mT / _KEY**0.5 + self.distance[apart + _REACH] - 0.1 * apart.abs()
        intent, language = whole.split([len(tags.INTENTS), len(tags.LANGUAGES)], dim=-1)
        return Scores._make([intent, language, *of_words, owner])


class Head(nn.Module):
    """Several taggers, which differ by chance alone. They disagree on what they never saw."""

    def __init__(self, members: int = MEMBERS) -> None:
        super().__init__()
        self.members = nn.ModuleList(Tagger() for _ in range(members))

    def forward(self, features: Tensor) -> Scores:
        """Return the members' mean chances for one sentence: (words, FEATURES)."""
        each = [member(features[None]) for member in self.members]
        return Scores._make(
            torch.cat(logits).softmax(-1).mean(0) for logits in zip(*each, strict=True)
        )

    def save(self, path: Path, about: dict[str, str]) -> None:
        """Write the weights in half precision, with where they come from."""
        halved = {name: value.half() for name, value in self.state_dict().items()}
        write_atomically(path, save(halved, about))

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Head":
        """Read what `save` wrote."""
        weights = load_file(path)
        with torch.random.fork_rng(devices=[]):
            head = cls(members=max(1, sum(name.endswith(".distance") for name in weights)))
        head.load_state_dict(weights)
        return head.eval()
