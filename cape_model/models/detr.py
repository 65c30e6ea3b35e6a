"""Object proposals from a pretrained DETR."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from cape_model.core.geometry import Array, box_areas
from cape_model.core.images import Pixels, size_of
from cape_model.runtime.base import Runtime
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.hub import model_source, version_of
from cape_model.runtime.kept import kept_facts
from cape_model.runtime.loading import loading, reading
from cape_model.runtime.tensors import image_tensor, network_size, pixel_boxes

# COCO's 91 ids include these, but no box in COCO has them, so its detectors never find them.
_NEVER_ANNOTATED = {
    "N/A", "street sign", "hat", "shoe", "eye glasses", "plate", "mirror", "window", "desk",
    "door", "blender",
}  # fmt: skip
_COCO_IDS = 91


@dataclass(frozen=True)
class Proposals:
    """All of a detector's boxes, however unsure it is of them."""

    boxes_xyxy: Array
    probabilities: Array
    """Shape (boxes, classes). What a row lacks to 1 is the chance that the box holds nothing."""


class DetrNetwork(nn.Module):
    """From pixels to class logits and relative boxes."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.detr = model

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        output = self.detr(pixel_values=pixels)
        return output.logits[0], output.pred_boxes[0]


class Detr:
    """A DETR from the hub or a folder."""

    def __init__(self, name: str, image_size: int, runtime: Runtime) -> None:
        def make() -> nn.Module:
            with loading("detector", name):
                from transformers import AutoModelForObjectDetection

                return DetrNetwork(AutoModelForObjectDetection.from_pretrained(source))

        def facts() -> dict[str, Any]:
            from transformers import AutoConfig

            return {"names": sorted(AutoConfig.from_pretrained(source).id2label.items())}

        with reading("detector", name):
            source, version = model_source(name), version_of(name)
            names = dict(kept_facts(f"classes {version}", facts)["names"])
        unused = _NEVER_ANNOTATED if len(names) == _COCO_IDS else set()
        self._class_ids = [index for index in names if names[index] not in unused]
        self.classes: list[str] = [names[index] for index in self._class_ids]
        self._image_size, self._device = image_size, runtime.device
        self._network = runtime.image_network(Blueprint("DETR", version, make), int8=True)

    @torch.inference_mode()
    def propose(self, image: Pixels) -> Proposals:
        """Run the network. Boxes are in the pixels of `image`."""
        size = network_size(size_of(image), self._image_size)
        logits, relative = self._network(image_tensor(image, size, self._device)[None])
        boxes_xyxy = pixel_boxes(relative, size_of(image))
        probabilities = logits.cpu().double().softmax(-1)[:, self._class_ids].numpy()
        keep = box_areas(boxes_xyxy) > 0
        return Proposals(boxes_xyxy[keep], probabilities[keep])
