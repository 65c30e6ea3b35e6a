"""From which probability a box counts as a phrase's.

The loss weighs the few yeses like the many noes, so 0.5 would let through many false boxes.
"""

from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from cape_model.config import Section
from cape_model.core.errors import CapeError, describe_invalid
from cape_model.core.files import write_atomically
from cape_model.core.text_files import read_text
from cape_model.models.dbnet.text import plain

_Share = Annotated[float, Field(ge=0, le=1)]


class Thresholds(Section):
    """Chosen so that `precision` of the boxes are right."""

    precision: _Share | None = None
    default: _Share = 0.5
    """For a phrase with too few examples to have its own."""
    phrases: dict[str, _Share] = Field(default_factory=dict)

    def of(self, phrase: str) -> float:
        """Return a phrase's threshold."""
        return self.phrases.get(plain(phrase), self.default)

    def write(self, path: Path) -> None:
        """Save as JSON."""
        write_atomically(path, f"{self.model_dump_json(indent=1)}\n".encode())

    @staticmethod
    def read(path: Path) -> "Thresholds":
        """Read what `write` saved, or a user has edited."""
        try:
            found = Thresholds.model_validate_json(read_text(path))
        except ValidationError as error:
            raise CapeError(f"{path}: {describe_invalid(error)}") from error
        phrases = {plain(phrase): value for phrase, value in found.phrases.items()}
        return found.model_copy(update={"phrases": phrases})
