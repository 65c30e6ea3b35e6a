"""The regions that DBNet chooses among: our detector's, or those of a file."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array
from cape_model.core.images import Pixels, read_image
from cape_model.datasets.manifest import LabelledBox, Row, read_rows
from cape_model.models.dbnet.config import ProposalConfig
from cape_model.models.detr import Detr
from cape_model.models.owl import Owl
from cape_model.runtime.base import Runtime
from cape_model.runtime.hub import cache_first
from cape_model.training.cache import FeatureCache, file_key


class _Listed(Row):
    image: str
    boxes: list[LabelledBox]


class RegionProposer:
    """Runs the detector, which is loaded only once it is needed."""

    def __init__(self, config: ProposalConfig, device: torch.device) -> None:
        self._config, self._runtime = config, Runtime(device)

    @cached_property
    def _models(self) -> tuple[Detr, Owl | None]:
        def load() -> tuple[Detr, Owl | None]:
            config, runtime = self._config, self._runtime
            detr = Detr(config.model, config.image_size, runtime)
            return detr, Owl(config.second_model, runtime) if config.second_model else None

        return cache_first(load, "if_missing")

    def propose(self, image: Pixels) -> Array:
        """Return boxes, first those that their own model is surest of."""
        detr, owl = self._models
        first = detr.propose(image)
        boxes, scores = first.boxes_xyxy, first.probabilities.sum(axis=1)
        if owl:
            second = owl.look(image)
            boxes = np.vstack([boxes, second.boxes_xyxy])
            scores = np.append(scores, second.thing_fit)
        return boxes[np.argsort(-scores, kind="stable")[: self._config.count]]

    def for_photos(self, photos: Sequence[Path], file: Path | None) -> list[Array]:
        """Return each photo's boxes: from the file, else from the cache or the detector."""
        if file:
            return [boxes[: self._config.count] for boxes in _from_file(file, photos)]

        def propose(photo: Path) -> torch.Tensor:
            return torch.from_numpy(self.propose(read_image(photo)))

        cache = FeatureCache(torch.nn.Module(), self._config.model_dump_json(), torch.float32)
        cache.fill({file_key(photo): partial(propose, photo) for photo in photos}, "Proposals")
        return [cache[file_key(photo)].double().numpy() for photo in photos]


def _from_file(path: Path, photos: Sequence[Path]) -> list[Array]:
    """A row's `image` is a path relative to the file, or just the photo's name."""
    rows: dict[Path, _Listed] = {}
    for row in read_rows(path, _Listed):
        key = (path.parent / row.image.replace("\\", "/")).resolve()
        if rows.setdefault(key, row) is not row:
            raise CapeError(f"{row.where}: {row.image} is listed twice")
    found = []
    for photo in photos:
        listed = rows.get(photo.resolve()) or rows.get((path.parent / photo.name).resolve())
        if not (listed and listed.boxes):
            raise CapeError(f"{path}: lists no boxes for {photo}")
        found.append(np.array(listed.boxes))
    return found
