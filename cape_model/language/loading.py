"""Makes the parser that a configuration asks for. PyTorch is imported only then."""

from functools import cache
from pathlib import Path

from cape_model.config import Config, Downloads, SpeedConfig
from cape_model.core.protocols import Parser
from cape_model.core.utterance import Mention


def load_parser(
    config: Config, downloads: Downloads = "if_missing", head: Path | None = None
) -> Parser:
    """Return the learned parser, with the shipped head or one from `cape fit language`."""
    from cape_model.language.encoder import Encoder
    from cape_model.language.head import SHIPPED, Head
    from cape_model.language.parser import LearnedParser
    from cape_model.runtime.base import Runtime
    from cape_model.runtime.hub import cache_first
    from cape_model.runtime.loading import choose_device, reading

    beside = Path(config.parser_model, SHIPPED.name)
    head = head or (beside if beside.exists() else SHIPPED)
    with reading("parser's head", str(head)):
        trained = Head.load(head)
    # A second thread gains nothing on a few words, and holds the first up on a busy computer.
    runtime = Runtime(choose_device(config.device), config.speed.model_copy(update={"threads": 1}))
    encoder = cache_first(lambda: Encoder(config.parser_model, runtime), downloads)
    return LearnedParser(encoder, trained, config.robot_names.split(","))


@cache
def target_of(sentence: str) -> Mention:
    """Return what a data set's sentence asks for. The parser is loaded on the first call."""
    return default_parser().parse(sentence).target or Mention()


@cache
def default_parser() -> Parser:
    """Plain PyTorch on the CPU is the one way that survives a data loader's fork."""
    return load_parser(Config(device="cpu", speed=SpeedConfig(runtime="eager")))
