"""The settings of positions, masks and tracks."""

from typing import Literal

from pydantic import Field

from cape_model.config.section import Section


class SpaceConfig(Section):
    """The referent's own pixels, and its place."""

    outline: bool = Field(
        default=False,
        description="Whether an answer has the referent's outline. It then waits for the mask.",
    )
    always_mask: bool = Field(
        default=False,
        description="Whether `referents` is measured on masks with no mask or cloud subscriber.",
    )
    mask_model: str = Field(
        default="facebook/sam2.1-hiera-tiny",
        min_length=1,
        description="A SAM 2 on the hub or in a folder.",
    )
    image: Literal["auto", "raw", "rectified"] = Field(
        default="auto",
        description="`raw` uses `K` and the distortion, `rectified` uses `P`. `auto` is"
        " `rectified` if the image topic's name has `rect` in it.",
    )
    depth_is_aligned: bool = Field(
        default=False,
        description="Whether to take the depth as aligned, whatever its calibration and the picture"
        " say.",
    )
    depth_unit: float = Field(
        default=0.001,
        ge=1e-6,
        le=1,
        description="Metres in one count of integer depth: 0.00025 for a raw RealSense L515.",
    )
    image_up: Literal["auto", "top", "right", "bottom", "left"] = Field(
        default="auto",
        description="The side of the camera's image that is up in the room. `auto` asks TF.",
    )
    fixed_frame: str = Field(
        default="",
        description="The TF frame in which things stay put, such as `odom`. If empty while"
        " `target_frame` is set, `odom` if TF has it, and else `target_frame`.",
    )
    transform_wait: float = Field(
        default=0.3,
        ge=0,
        le=5,
        description="Seconds after an image for which an answer waits for its transform.",
    )


class SearchConfig(Section):
    """How a thing out of the picture is found. This needs depth and TF."""

    wait: float = Field(
        default=5.0,
        ge=0,
        le=60,
        description="Seconds that an answer waits for the camera to reach each place on"
        " `referent_look_at`, while that has a subscriber.",
    )
    max_age: float = Field(
        default=300.0,
        ge=0,
        le=3600,
        description="Seconds for which a view from before a request is remembered.",
    )
    max_views: int = Field(
        default=6,
        ge=0,
        le=100,
        description="Remembered views that one request may weigh. Each costs a pass of the"
        " detectors.",
    )
    buffer_megabytes: int = Field(
        default=128, ge=1, le=16384, description="The cap on the remembered views."
    )
