"""Makes the parser that a configuration asks for. PyTorch is imported only then."""

from functools import cache
from pathlib import Path

from cape_model.config import Config, Downloads
from cape_model.core.protocols import Parser
from cape_model.core.utterance import Mention


def load_parser(
    config: Config, downloads: Downloads = "if_missing", head: Path | None = None
) -> Parser:
    """Return the learned parser, with the shipped head or one from `cape fit language`."""
    from cape_model.language.encoder import Encoder
    from cape_model.language.head import SHIPPED, Head
    from cape_model.language.parser import LearnedParser
    from cape_model.runtime.loading import cache_first, loading

    with loading("parser's head", str(head or SHIPPED)):
        trained = Head.load(head or SHIPPED)
    encoder = cache_first(Encoder, downloads)
    return LearnedParser(encoder, trained, config.robot_names.split(","))


@cache
def target_of(sentence: str) -> Mention:
    """Return what a data set's sentence asks for. The parser is loaded on the first call."""
    return _default_parser().parse(sentence).target or Mention()


@cache
def _default_parser() -> Parser:
    return load_parser(Config())
