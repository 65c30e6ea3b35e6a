"""Lets work that nobody has asked for yet give way to work that somebody waits for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_condition = ContextVar[Callable[[], bool] | None]("condition", default=None)


class _Interrupted(Exception):
    pass


@contextmanager
def giving_way(condition: Callable[[], bool]) -> Iterator[None]:
    """Leave the block at the first `give_way` at which the condition holds."""
    token = _condition.set(condition)
    try:
        with suppress(_Interrupted):
            yield
    finally:
        _condition.reset(token)


def give_way() -> None:
    """Mark a place at which this thread's work may be dropped."""
    if (condition := _condition.get()) and condition():
        raise _Interrupted


def is_awaited() -> bool:
    """Say whether somebody waits for this thread's work."""
    return _condition.get() is None
