"""The top level of the configuration."""

import re
from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field, field_validator

from cape_model.config.dialogue import DialogueConfig
from cape_model.config.gesture import PoseConfig, TimelineConfig
from cape_model.config.models import (
    DEFAULT_PARSER,
    AnswerConfig,
    DetectorConfig,
    ScorerConfig,
    SpeedConfig,
    Strategy,
)
from cape_model.config.section import Section
from cape_model.config.space import SearchConfig, SpaceConfig
from cape_model.config.speech import SpeechConfig


class Config(Section):
    """Every setting. `docs/reference/parameters.md` lists them."""

    image_topic: str = Field(
        default="camera/color/image_raw",
        min_length=1,
        description="The camera: `sensor_msgs/Image` or `sensor_msgs/CompressedImage`.",
    )
    transcript_topic: str = Field(
        default="speech/transcript",
        min_length=1,
        description="What was said: `std_msgs/String`, or a recogniser's own type.",
    )
    audio_topic: str = Field(
        default="",
        description="Sound for `speech_node`, as either `audio_common_msgs` has it."
        " Empty for none.",
    )
    microphone: str = Field(
        default="",
        description="The microphone of `speech_node`: `default`, or a device's number or name."
        " Empty for none.",
    )
    depth_topic: str = Field(
        default="",
        description="Depth, raw or `compressedDepth`. Empty for none.",
    )
    camera_info_topic: str = Field(
        default="",
        description="The colour camera's `CameraInfo`. If empty, `camera_info` beside the image.",
    )
    checkpoint: str = Field(
        default="",
        description="A training run's folder or hub id. It replaces the shipped pair.",
    )
    objects: str = Field(
        default="",
        description="The folder of taught objects. If empty, `~/.local/share/cape/objects`.",
    )
    robot_names: str = Field(
        default="", description="What people call the robot, separated by commas."
    )
    parser_model: str = Field(
        default=DEFAULT_PARSER,
        description="The parser's encoder: a hub id, or a folder, which may hold its own"
        " `head.safetensors`.",
    )
    target_frame: str = Field(
        default="", description="The TF frame for positions. If empty, the camera's."
    )
    device: str = Field(
        default="auto",
        description="`auto` (CUDA, else the CPU), `cpu`, `cuda` or `cuda:N`.",
    )
    ensemble: Literal["auto", Strategy] = Field(
        default="auto",
        description="`confidence_only`, `clip_top1`, `clip_top2`, `clip_fusion`, `cape` or"
        " `both_lines`. `auto` is `cape`.",
    )
    pose: PoseConfig = PoseConfig()
    timeline: TimelineConfig = TimelineConfig()
    detector: DetectorConfig = DetectorConfig()
    scorer: ScorerConfig = ScorerConfig()
    answer: AnswerConfig = AnswerConfig()
    dialogue: DialogueConfig = DialogueConfig()
    space: SpaceConfig = SpaceConfig()
    search: SearchConfig = SearchConfig()
    speech: SpeechConfig = SpeechConfig()
    speed: SpeedConfig = SpeedConfig()

    @field_validator("robot_names", mode="before")
    @classmethod
    def _joined(cls, names: Any) -> Any:
        """A YAML list means the same as a launch argument's commas."""
        return ", ".join(map(str, names)) if isinstance(names, list | tuple) else names

    @field_validator("microphone", mode="before")
    @classmethod
    def _switched_on(cls, microphone: Any) -> Any:
        return "default" if str(microphone).lower() in ("true", "on") else microphone

    @field_validator("device")
    @classmethod
    def _known_device(cls, device: str) -> str:
        if not re.fullmatch(r"auto|cpu|cuda(:(0|[1-9][0-9]?))?", typed := device.lower()):
            raise ValueError("expected auto, cpu, cuda, or a GPU by its number, as in cuda:1")
        return typed

    @property
    def strategy(self) -> Strategy:
        """The ensemble, with `auto` settled."""
        return "cape" if self.ensemble == "auto" else self.ensemble


Settings = Callable[[], Config]
"""Gives the configuration as it is now. A node's parameters can change while it runs."""
