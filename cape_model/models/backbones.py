"""Image networks from timm."""

from typing import Any

import timm

from cape_model.runtime.hub import PINNED, model_file
from cape_model.runtime.loading import loading


def create_backbone(name: str, *, pretrained: bool, channels: int = 3) -> Any:
    """Build a network with no classifier. Those of the shipped recipes get their pinned weights."""
    with loading("timm", name):
        hub_id = getattr(timm.get_pretrained_cfg(name), "hf_hub_id", "")
        is_pinned = pretrained and hub_id in PINNED
        pinned = {"file": model_file(hub_id, "model.safetensors")} if is_pinned else None
        return timm.create_model(
            name, pretrained, pretrained_cfg_overlay=pinned, in_chans=channels, num_classes=0
        )
