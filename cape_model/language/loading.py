"""Makes the parser that a configuration asks for."""

from cape_model.config import Config, Downloads
from cape_model.core.protocols import Parser
from cape_model.language.word_list import WordListParser


def load_parser(config: Config, downloads: Downloads = "if_missing") -> Parser:
    """Return the parser."""
    return WordListParser()
