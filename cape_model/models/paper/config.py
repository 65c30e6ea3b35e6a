"""The shape of the network. Every setup of the paper's Table F.9 is a value of this."""

from typing import Literal

from pydantic import Field, PositiveInt, model_validator

from cape_model.config import Section


class NetworkConfig(Section):
    """The defaults are the paper's."""

    image_encoder: str = "resnet101"
    """A timm ResNet."""
    text_encoder: str = "FacebookAI/roberta-base"
    heatmap_encoder: str = "resnet18"
    freeze_image_encoder: bool = False
    freeze_text_encoder: bool = False
    image_size: int = Field(default=800, ge=32)
    """The short side of the input. The long side is at most 5/3 of it."""

    heatmap: Literal["own", "merged", "none"] = "own"
    """Each network sees its own line's heatmap, the sum of both, or none."""
    heatmap_shape: Literal["ray", "cone"] = "ray"
    sigma: float = Field(default=25.0, gt=0)
    cone_degrees: float = Field(default=15.0, gt=0, lt=180)
    injection: Literal["embedding", "feature", "input"] = "embedding"
    """Appendix B.4: tokens of its own, added to the image's tokens, or a fourth channel."""
    heatmap_size: int = Field(default=256, ge=32)

    width: int = Field(default=256, ge=4, multiple_of=4)
    heads: PositiveInt = 8
    feedforward_width: PositiveInt = 2048
    encoder_layers: PositiveInt = 6
    decoder_layers: PositiveInt = 6
    dropout: float = Field(default=0.1, ge=0, lt=1)
    object_queries: PositiveInt = 15
    gesture_queries: int = Field(default=5, ge=0)
    centre_head: bool = True
    touch_line_heads: bool = False
    """Whether the gesture heads have Touch-Line's shape, so that its checkpoint fills them."""
    prior_classes: int = Field(default=0, ge=0)
    """Not in the paper. If not 0, the size of DETR's class head, which a `BoxPrior` then keeps."""

    @model_validator(mode="after")
    def _check(self) -> "NetworkConfig":
        if self.injection == "input" and self.freeze_image_encoder and self.heatmap != "none":
            raise ValueError("a frozen image encoder cannot learn to read injection 'input'")
        if self.width % self.heads:
            raise ValueError("'width' must be a multiple of 'heads'")
        return self

    def injects(self, method: str) -> bool:
        """Say whether a heatmap enters by this method."""
        return self.heatmap != "none" and self.injection == method
