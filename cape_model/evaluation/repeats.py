"""Finds the requests that repeat an earlier one, and so are no new evidence."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cape_model.core.geometry import Box, Size
from cape_model.core.keypoints import Gesture

_SAME_PLACE = 0.03  # Of the image's width or height. Set: about the size of a hand across a room.
_NOBODY_POINTS = (-1.0, -1.0)


class Sighting(NamedTuple):
    """What tells one request from another, in plain values that a checkpoint can keep."""

    picture: str = ""
    """A digest of the image's thumbnail."""
    places: Sequence[float] = ()
    """The true box and the fingertip, in shares of the image. Empty if nothing was meant."""

    @classmethod
    def of(
        cls, thumbnail: bytes, size: Size, truth: Box | None, gesture: Gesture | None
    ) -> "Sighting":
        """Describe a request about an image of that size."""
        picture = hashlib.sha256(thumbnail).hexdigest()[:16]
        if truth is None:
            return cls(picture)
        fingertip = np.divide(gesture.fingertip, size) if gesture else _NOBODY_POINTS
        places = np.r_[np.divide(truth, np.tile(size, 2)), fingertip]
        return cls(picture, places.round(3).tolist())


def originals(sightings: Sequence[Sighting]) -> NDArray[np.int64]:
    """Return for each request the index of the one that it repeats, or its own.

    It repeats one about the same picture, or with the thing and the fingertip in the same places:
    a copy, the next frame of a burst, a reply, or the same point made again.
    """
    pictures = np.array([sighting.picture for sighting in sightings])
    places = np.array([sighting.places or [np.nan] * 6 for sighting in sightings])
    original = np.arange(len(sightings))
    for index, sighting in enumerate(sightings):
        is_alike = (np.abs(places[:index] - places[index]) <= _SAME_PLACE).all(axis=1)
        if sighting.picture:
            is_alike |= pictures[:index] == sighting.picture
        if is_alike.any():
            original[index] = original[:index][is_alike].min()
    return original


def tuned_on(name: str) -> list[Sighting]:
    """Return the requests that a checkpoint of the pair has learnt, which cannot measure it."""
    from cape_model.models.pair.store import KIND
    from cape_model.runtime import checkpoint

    if not name:
        return []
    try:
        description = checkpoint.read_description(checkpoint.locate(name), KIND)
    except checkpoint.OtherKindError:
        return []
    return [Sighting(*row) for row in description.get("tuned_on", [])]
