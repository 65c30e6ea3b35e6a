"""Teaches things, and finds them again."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from cape_model.config import Downloads
from cape_model.core.belief import Belief
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels, crop, read_image
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.models import dino_patches as dino
from cape_model.runtime import checkpoint
from cape_model.runtime.base import Runtime
from cape_model.runtime.hub import cache_first
from cape_model.runtime.last_image import LastImage
from cape_model.teaching import likeness
from cape_model.teaching.folder import Folder, Thing
from cape_model.teaching.likeness import Appearance


class TaughtThings:
    """Its model is loaded only once there is a thing. Safe across threads."""

    def __init__(self, folder: Folder, runtime: Runtime, downloads: Downloads) -> None:
        self.folder, self._runtime, self._downloads = folder, runtime, downloads
        self._model: dino.Dino | None = None
        self._lock, self._seen = threading.RLock(), LastImage[dict[Box, Appearance]]()
        self._taught = lru_cache(64)(self._appearance)
        if folder.things() or downloads == "always":
            self._dino()

    def teach(self, name: str, pictures: Sequence[Pixels]) -> Thing:
        """Add pictures that mainly show a thing. If anything fails, the thing stays as it was."""
        with self._lock:
            self._dino()
            return self.folder.add(name, pictures, prepare=self._taught)

    def log_odds(self, thing: Thing, scene: Scene, objects: Objects) -> Array:
        """Say how much likelier its looks make each object to be the thing."""
        if not len(objects):
            return np.empty(0)
        odds = likeness.log_odds(self.terms(thing, scene, objects), likeness.fitted_weights())
        # With no point the ranker divides by the number of objects, which the fit has allowed for.
        return odds if scene.gesture else odds + np.log(len(objects))

    def capped(self, thing: Thing, scene: Scene, belief: Belief) -> Belief:
        """Make a belief no surer of any object than that it is this very thing."""
        if not len(belief.objects):
            return belief
        terms = self.terms(thing, scene, belief.objects)
        looks = likeness.by_looks(terms, likeness.fitted_weights())
        chances = likeness.capped(belief.chances, looks)
        order = np.r_[0, 1 + np.argsort(-chances[1:], kind="stable")]
        contributions = {**belief.contributions, "own_name": looks}
        return replace(belief, chances=chances, contributions=contributions)[order]

    def terms(self, thing: Thing, scene: Scene, objects: Objects) -> dict[str, Array]:
        """Return what `log_odds` weighs. The crops of the last image are embedded only once."""
        with self._lock:
            taught = Appearance.joined(list(map(self._taught, thing.pictures)))
            known = self._seen.get(scene.image, lambda _: {})
            if new := [box for box in objects.boxes if box not in known]:
                found = likeness.appearance_of(self._dino(), [crop(scene.image, b) for b in new])
                rows = (Appearance(*(a[None] for a in row)) for row in zip(*found, strict=True))
                known.update(zip(new, rows, strict=True))
        seen = Appearance.joined([known[box] for box in objects.boxes])
        return likeness.terms(taught, seen, objects, scene.size)

    def _dino(self) -> dino.Dino:
        if self._model is None:
            self._model = cache_first(lambda: dino.Dino(dino.MODEL, self._runtime), self._downloads)
        return self._model

    def _appearance(self, picture: Path) -> Appearance:
        path = picture.with_suffix(f".{self._dino().digest}.safetensors")
        with suppress(CapeError, TypeError):  # Not there, damaged, or of another release.
            return Appearance(**{n: t.numpy() for n, t in checkpoint.read_tensors(path).items()})
        found = likeness.appearance_of(self._dino(), likeness.middles(read_image(picture)))
        with suppress(OSError):  # The folder may be read-only.
            checkpoint.write_tensors(path, {n: torch.tensor(v) for n, v in found._asdict().items()})
        return found
