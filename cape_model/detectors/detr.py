"""Object proposals from a pretrained DETR."""

from dataclasses import dataclass

import numpy as np
import torch
from torchvision.ops import box_convert, clip_boxes_to_image
from transformers import AutoImageProcessor, AutoModelForObjectDetection

from cape_model.geometry import Array, Size, box_areas
from cape_model.images import Pixels, shrink, size_of
from cape_model.loading import loading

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


def network_size(image_size: Size, short_side: int) -> Size:
    """Scale as DETR was trained: to a short side, unless the long side would pass 5/3 of that."""
    scale = min(short_side / min(image_size), short_side * 1333 / 800 / max(image_size))
    return max(round(image_size[0] * scale), 32), max(round(image_size[1] * scale), 32)


class Detr:
    """A DETR from the hub or a folder."""

    def __init__(self, model: str, image_size: int, device: torch.device) -> None:
        with loading("detector", model):
            self._model = AutoModelForObjectDetection.from_pretrained(model).to(device).eval()
            self._processor = AutoImageProcessor.from_pretrained(model)
        names: dict[int, str] = self._model.config.id2label
        unused = _NEVER_ANNOTATED if len(names) == _COCO_IDS else set()
        self._class_ids = [index for index in sorted(names) if names[index] not in unused]
        self.classes = [names[index] for index in self._class_ids]
        self._image_size = image_size
        self._device = device

    @torch.inference_mode()
    def propose(self, image: Pixels) -> Proposals:
        """Run the network. Boxes are in the pixels of `image`."""
        width, height = size_of(image)
        input_width, input_height = network_size((width, height), self._image_size)
        inputs = self._processor(
            images=np.ascontiguousarray(shrink(image, max(input_width, input_height))),
            size={"height": input_height, "width": input_width},
            input_data_format="channels_last",
            return_tensors="pt",
        )
        output = self._model(pixel_values=inputs["pixel_values"].to(self._device))
        relative = box_convert(output.pred_boxes[0].cpu(), "cxcywh", "xyxy")
        boxes = relative * torch.tensor([width, height, width, height])
        boxes_xyxy = clip_boxes_to_image(boxes, (height, width)).double().numpy()
        probabilities = output.logits[0].softmax(-1)[:, self._class_ids].cpu().double().numpy()
        keep = box_areas(boxes_xyxy) > 0
        return Proposals(boxes_xyxy[keep], probabilities[keep])
