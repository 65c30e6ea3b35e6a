"""What the pipeline delivers."""

from dataclasses import dataclass

from cape_model.core.answer import Answer
from cape_model.pipeline.placer import ByMasks
from cape_model.pipeline.requests import Request


@dataclass(frozen=True)
class Answered:
    """A request, with the moment that it was answered from, and its answer."""

    request: Request
    answer: Answer
    by_masks: ByMasks | None = None

    @classmethod
    def of(cls, settled: Request) -> "Answered":
        """Take a request that has its answer already."""
        assert settled.settled
        return cls(settled, settled.settled)
