"""Object proposals from a pretrained DETR."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import AutoModelForObjectDetection

from cape_model.core.geometry import Array, box_areas
from cape_model.core.images import Pixels, size_of
from cape_model.runtime.base import Runtime
from cape_model.runtime.hub import model_source
from cape_model.runtime.loading import loading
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
        with loading("detector", name):
            model = AutoModelForObjectDetection.from_pretrained(model_source(name))
        names: dict[int, str] = model.config.id2label
        unused = _NEVER_ANNOTATED if len(names) == _COCO_IDS else set()
        self._class_ids = [index for index in sorted(names) if names[index] not in unused]
        self.classes = [names[index] for index in self._class_ids]
        self._image_size, self._device = image_size, runtime.device
        with loading("detector", name):
            self._network = runtime.image_network(DetrNetwork(model), int8=True)

    @torch.inference_mode()
    def propose(self, image: Pixels) -> Proposals:
        """Run the network. Boxes are in the pixels of `image`."""
        size = network_size(size_of(image), self._image_size)
        logits, relative = self._network(image_tensor(image, size, self._device)[None])
        boxes_xyxy = pixel_boxes(relative, size_of(image))
        probabilities = logits.cpu().double().softmax(-1)[:, self._class_ids].numpy()
        keep = box_areas(boxes_xyxy) > 0
        return Proposals(boxes_xyxy[keep], probabilities[keep])
