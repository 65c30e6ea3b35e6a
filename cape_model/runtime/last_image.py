"""Spares a network the same image twice running, as with several sentences about one frame."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from cape_model.core.images import Pixels

Result = TypeVar("Result")


class LastImage(Generic[Result]):
    """Remembers one image and what was computed from it."""

    def __init__(self) -> None:
        self._last: tuple[Pixels, Result] | None = None

    def get(self, image: Pixels, compute: Callable[[Pixels], Result]) -> Result:
        """Return the remembered result if the pixels are the very same, else compute it."""
        if self._last is None or not np.array_equal(self._last[0], image):
            self._last = image.copy(), compute(image)
        return self._last[1]
