"""The linguistic pathway: a CNN over characters (Table 5 of the supplement)."""

import string
import unicodedata
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from cape_model.core.errors import CapeError

ALPHABET = "".join(symbol for symbol in string.printable if not symbol.isupper())
LENGTH = 256
_UNKNOWN = len(ALPHABET)
_LEAK = 0.1
# Each convolution's kernel, its channels in units of the first's, and whether a pooling follows.
_CONVOLUTIONS = (
    (7, 1, True), (7, 1, False), (3, 1, False), (3, 1, True), (3, 2, False), (3, 2, True),
)  # fmt: skip


def plain(phrase: str) -> str:
    """Return the one spelling of a phrase: no capitals, accents, extra spaces or final stop."""
    decomposed = unicodedata.normalize("NFKD", phrase).casefold()
    letters = "".join(symbol for symbol in decomposed if not unicodedata.combining(symbol))
    return " ".join(letters.split()).rstrip(". ")


def is_readable(phrase: str) -> bool:
    """Say whether the network would see any letter or digit of a phrase."""
    return any(symbol.isalnum() and symbol in ALPHABET for symbol in plain(phrase)[:LENGTH])


def check_phrase(phrase: str) -> None:
    """Refuse a phrase that the network could not tell from any other of its length."""
    if not plain(phrase):
        raise CapeError("the phrase is empty")
    if not is_readable(phrase):
        raise CapeError(f"the phrase {phrase!r:.60} has none of the letters a to z, and no digit")


def encode(phrases: Sequence[str]) -> Tensor:
    """Return (phrases, 256) symbol numbers. A short phrase is repeated, and a long one cut."""
    rows = []
    for phrase in phrases:
        check_phrase(phrase)
        unit = [ALPHABET.find(symbol) for symbol in f"{plain(phrase)[:LENGTH]}. "]
        rows.append((unit * (LENGTH // len(unit) + 1))[:LENGTH])
    numbers = torch.tensor(rows, dtype=torch.long).view(-1, LENGTH)
    return numbers.masked_fill(numbers < 0, _UNKNOWN)


class TextPathway(nn.Module):
    """From symbol numbers to one feature a phrase. An unknown symbol is a column of zeros."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = 8 * width
        layers: list[nn.Module] = []
        channels, length = len(ALPHABET), LENGTH
        for kernel, factor, pools in _CONVOLUTIONS:
            convolution = nn.Conv1d(channels, factor * width, kernel, padding=kernel // 2)
            pooling = nn.MaxPool1d(2) if pools else nn.Identity()
            layers.append(nn.Sequential(convolution, pooling, nn.LeakyReLU(_LEAK)))
            channels, length = factor * width, length // 2 if pools else length
        for inputs in (channels * length, self.width):
            linear = nn.Linear(inputs, self.width)
            layers.append(nn.Sequential(nn.Flatten(), linear, nn.LeakyReLU(_LEAK)))
        self.layers = nn.Sequential(*layers)
        # With PyTorch's own start, eight layers leave every phrase the same feature.
        for module in self.modules():
            if isinstance(module, nn.Conv1d | nn.Linear):
                nn.init.kaiming_normal_(module.weight, a=_LEAK)
                nn.init.zeros_(module.get_parameter("bias"))

    def forward(self, symbols: Tensor) -> Tensor:
        one_hot = nn.functional.one_hot(symbols, _UNKNOWN + 1)[..., :_UNKNOWN]
        return self.layers(one_hot.mT.float())
