"""MediaPipe's results on disk, for fitting and measuring, which see each picture many times."""

import hashlib
import io
from collections.abc import Callable

import numpy as np

from cape_model.core.files import cache_folder, write_atomically
from cape_model.core.geometry import Array
from cape_model.core.images import Pixels
from cape_model.gesture.mediapipe_models import Models, runtime_name


class RememberedModels(Models):
    """Runs a model only on pixels that it has not seen."""

    def pose(self, image: Pixels) -> Array:
        return _remembered("pose", super().pose, image)

    def hands(self, image: Pixels) -> Array:
        return _remembered("hands", super().hands, image)

    def close(self) -> None:
        """Keep running: many landmarkers share one of these. Its owner calls `stop`."""

    def stop(self) -> None:
        """Free the models."""
        super().close()


_RUNTIME = runtime_name()


def _remembered(model: str, run: Callable[[Pixels], Array], image: Pixels) -> Array:
    digest = hashlib.sha256(np.ascontiguousarray(image).data).hexdigest()[:32]
    path = cache_folder() / _RUNTIME / f"{model}-{image.shape[1]}-{digest}.npy"
    if path.is_file():
        return np.load(path)
    file, found = io.BytesIO(), run(image)
    np.save(file, found)
    write_atomically(path, file.getvalue())
    return found
