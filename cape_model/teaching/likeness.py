"""Whether each object is the very thing that was taught. `cape fit teaching` makes the weights."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
from scipy.spatial.distance import cdist

from cape_model.core.geometry import Array, Size, box_areas
from cape_model.core.images import Pixels
from cape_model.core.objects import Objects
from cape_model.models.dino_patches import SIDE, Dino

FITTED = Path(__file__).with_name("likeness.json")

# These are set, not fitted. The weights were fitted with them, so a change means fitting again.
_ZOOMS = (1, 0.75, 0.55)  # The shares of a taught picture's sides that are each one view.
_HUES, _GREYS = 18, 3  # The bins of a crop's colours.
_A_THING = 0.1  # A detector's score up to here picks the box. More says nothing of whose it is.
_DETECTORS = ("objectness", "open_objectness")
_FURNITURE = 0.08  # The share of the image from which a box holds much that a crop's margin shows.


class Appearance(NamedTuple):
    """A row for each of some crops."""

    textures: np.ndarray
    patches: np.ndarray
    colours: np.ndarray

    @staticmethod
    def joined(parts: Sequence["Appearance"]) -> "Appearance":
        """Put the rows together."""
        return Appearance(*map(np.concatenate, zip(*parts, strict=True)))


def appearance_of(dino: Dino, crops: Sequence[Pixels]) -> Appearance:
    """Embed crops, and count their colours, which DINOv2 was trained to ignore."""
    squares = [np.asarray(Image.fromarray(crop).resize((SIDE, SIDE))) for crop in crops]
    textures, patches = np.ascontiguousarray(dino.embed(squares).swapaxes(0, 1))
    return Appearance(textures, patches, np.array(list(map(_colours, squares))))


def middles(picture: Pixels) -> list[Pixels]:
    """Return a picture and closer views of its middle: people leave any margin around a thing."""
    margins = (np.multiply(picture.shape[:2], (1 - zoom) / 2).astype(int) for zoom in _ZOOMS)
    return [picture[y : len(picture) - y, x : picture.shape[1] - x] for y, x in margins]


def terms(taught: Appearance, seen: Appearance, objects: Objects, size: Size) -> dict[str, Array]:
    """Measure each object against the view of the thing that it is most like."""
    areas = box_areas(objects.xyxy) / (size[0] * size[1])
    its_patches, taught_patches = _matches(seen.patches, taught.patches)
    its_textures, taught_textures = _matches(seen.textures, taught.textures)
    return {
        "its_patches_match": its_patches.max(axis=1),
        "taught_patches_match": taught_patches.max(axis=1),
        "its_textures_match": its_textures.max(axis=1),
        "taught_textures_match": taught_textures.max(axis=1),
        "its_plainness": _plainness(seen),
        "taught_plainness": _plainness(taught)[taught_textures.argmax(axis=1)],
        # Each picture is one more chance for a stranger to match.
        "pictures": np.full(len(objects), np.log(len(taught.colours) / len(_ZOOMS))),
        "colours_differ": cdist(seen.colours, taught.colours).min(axis=1),
        **{
            name: np.log((objects.best_of(name).clip(max=_A_THING) + 0.02) / (_A_THING + 0.02))
            for name in _DETECTORS
        },
        "largeness": np.log(np.maximum(areas / _FURNITURE, 1)),
        "constant": np.ones(len(objects)),
    }


def log_odds(measured: Mapping[str, Array], weights: Mapping[str, float]) -> Array:
    """Return each box's log-odds of being the thing, which has to be a whole object too."""
    return np.sum([weights[name] * values for name, values in measured.items()], axis=0)


def by_looks(measured: Mapping[str, Array], weights: Mapping[str, float]) -> Array:
    """Return the log-odds that a box would have if the detectors were sure of it."""
    return log_odds({n: v for n, v in measured.items() if n not in _DETECTORS}, weights)


def capped(chances: Array, looks: Array) -> Array:
    """Give no object better odds against "none of them" than its looks do.

    A point says which object is meant, but not that it is the thing. As the cap is on the odds,
    it still holds when a reply rules another object out.
    """
    odds = np.minimum(chances / max(1 - chances.sum(), 1e-12), np.exp(looks))
    return odds / (1 + odds.sum())


@cache
def fitted_weights() -> dict[str, float]:
    """Return the terms' weights."""
    return json.loads(FITTED.read_text())["weights"]


def _matches(seen: np.ndarray, taught: np.ndarray) -> tuple[Array, Array]:
    """For each crop and view: how well the crop's vectors are found in the view, and back."""
    cosines = np.tensordot(seen, taught, axes=(2, 2))
    return cosines.max(axis=3).mean(axis=1), cosines.max(axis=1).mean(axis=2)


def _plainness(crops: Appearance) -> Array:
    """How alike a crop's own patches are. A plain or blurred one matches every plain thing."""
    return np.square(crops.textures.mean(axis=1)).sum(axis=1)


def _colours(square: Pixels) -> Array:
    """A unit vector: the roots of the shares of each hue, and of dark, grey and white."""
    middle = square[SIDE // 8 : -SIDE // 8, SIDE // 8 : -SIDE // 8]
    hue, saturation, value = cv2.cvtColor(middle, cv2.COLOR_RGB2HSV).reshape(-1, 3).T
    vividness = np.minimum(saturation / 128, 1) * np.minimum(value / 64, 1)
    off_hue = (hue[:, None] * (_HUES / 180) - np.arange(_HUES) + _HUES / 2) % _HUES - _HUES / 2
    off_grey = value[:, None] * ((_GREYS - 1) / 255) - np.arange(_GREYS)
    by_hue, by_grey = (np.maximum(1 - np.abs(off), 0) for off in (off_hue, off_grey))
    return np.sqrt(np.r_[vividness @ by_hue, (1 - vividness) @ by_grey] / len(hue))
