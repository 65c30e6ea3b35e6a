"""The shape of a DBNet, and where its regions come from. The defaults are the paper's."""

from typing import Literal

from pydantic import Field, PositiveInt

from cape_model.config import DetectorConfig, Section


class DBNetConfig(Section):
    """The network."""

    backbone: str = "vgg16.tv_in1k"
    """Any timm network with a feature map."""
    image_size: int = Field(default=600, ge=32)
    """The short side of the input. The long side is at most 5/3 of it."""
    pooling: Literal["max", "align"] = "max"
    pool_size: PositiveInt = 7
    normalise_regions: bool = False
    """Not in the paper. It lets one learning rate suit any frozen backbone."""
    text_width: PositiveInt = 256
    """The channels of Table 5's first layer. The other layers scale with it."""
    dropout: float = Field(default=0.3, ge=0, lt=1)


class ProposalConfig(Section):
    """The DETR, and the OWL-ViT if any, that propose regions unless a file lists them."""

    model: str = DetectorConfig().model
    second_model: str = DetectorConfig().second_model
    image_size: int = Field(default=DetectorConfig().image_size, ge=64, le=2048)
    count: PositiveInt = 1000
    """The most that are taken for an image."""
