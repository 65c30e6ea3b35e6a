"""The scorer's embeddings of crops, kept on disk: they take longer than all the training."""

import hashlib
from collections.abc import Sequence

import torch

from cape_model.core.files import cache_folder
from cape_model.core.geometry import Box
from cape_model.core.images import Pixels
from cape_model.models.siglip import cut_out
from cape_model.models.siglip_scorer import Crops, SiglipScorer
from cape_model.runtime import checkpoint


class CachingScorer(SiglipScorer):
    """Files are named by the model and the crop's own pixels, so none can be stale."""

    def embed(self, image: Pixels, boxes: Sequence[Box]) -> Crops:
        """Embed the crops that no run has embedded."""
        crops, folder = {}, cache_folder() / "crops" / f"{self.model.digest}-{self.model.way}"
        for box in boxes:
            key = hashlib.sha256(cut_out(image, box).tobytes()).hexdigest()[:24]
            path = folder / f"{key}.safetensors"
            if not path.exists():
                embedded = self.model.embed_crops(image, [box])[0]
                checkpoint.write_tensors(path, {"crop": torch.from_numpy(embedded)})
            crops[box] = checkpoint.read_tensors(path)["crop"].numpy()
        return crops
