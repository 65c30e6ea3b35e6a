"""The error that is shown to a user as one line, without a traceback."""

import difflib
import reprlib
from collections.abc import Iterable

from pydantic import ValidationError


class CapeError(Exception):
    """Input, configuration or a model cannot be used. The message names it and says why."""


def first_line(error: BaseException) -> str:
    """Shorten a library's error to what fits in our one line."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """Return '; did you mean ...?', or nothing if no known name is near."""
    nearest = difflib.get_close_matches(wrong, list(known), n=1)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""


def describe_invalid(error: ValidationError) -> str:
    """Name the first field that failed validation, and the cause."""
    problem = error.errors()[0]
    field = ".".join(str(part) for part in problem["loc"])
    cause = problem["msg"].removeprefix("Value error, ")
    if not field:
        return cause
    if problem["type"] == "missing":
        return f"'{field}' is missing"
    shown = reprlib.Repr()  # The input may be huge, or nested beyond what `repr` can do.
    shown.maxstring = 60
    return f"'{field}': {cause} (got {shown.repr(problem['input']):.60})"
