"""Which of SigLIP 2's files a start needs. Half of its 1.5 GB is a table of 256,000 words."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from cape_model.models.siglip import WORD_TABLE
from cape_model.runtime import hub, short_model

# Its tokenizer numbers pieces of words from the commonest on, and then single characters likewise.
# These are as many of each as fit a first download of 2.3 GB.
_USUAL_BLOCKS = (*range(14), 57, 58, 59)
_ALL_BLOCKS = range(63)


def source_of(name: str, texts: Callable[[], Iterable[str]]) -> str:
    """Return a pinned SigLIP 2's name if the whole of it is to be used, or else a short copy.

    That can read the `texts` with no network, and any text once `cape download` has run.
    """

    def rows_of_texts(folder: Path) -> set[int]:
        pieces = SentencePieceProcessor(str(folder / "tokenizer.model"))
        return {row for text in texts() for row in pieces.encode(text.lower())}

    folder, snapshot = short_model.folder_of(name), hub.cached_snapshot(name)
    has_whole = snapshot and (snapshot / short_model.WEIGHTS).exists()
    if has_whole or (hub.wants_everything() and not folder.exists()):
        return name
    if hub.may_download():
        blocks = _ALL_BLOCKS if hub.wants_everything() else _USUAL_BLOCKS
        with suppress(short_model.NoRangesError):
            short_model.download(name, WORD_TABLE, blocks, rows_of_texts)
    return str(folder) if short_model.is_ready(name) else name
