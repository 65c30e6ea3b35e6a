"""The one configuration behind the node parameters, the CLI's options and the reference page."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from cape_model.errors import CapeError, describe_invalid, first_line, suggestion

Strategy = Literal["confidence_only", "clip_top1", "clip_top2", "clip_fusion", "cape", "both_lines"]
UNSCORED: tuple[Strategy, ...] = ("confidence_only", "both_lines")

Downloads = Literal["if_missing", "always", "never"]

DEFAULT_CLIP = "laion/CLIP-ViT-B-32-laion2B-s34B-b79K"


class Section(BaseModel):
    """A group of settings. It cannot change, and refuses names that it does not know."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


AnySection = TypeVar("AnySection", bound=Section)


class PoseConfig(Section):
    """Who points, and when a point counts as held."""

    rate: float = Field(default=10.0, ge=1, le=60, description="Frames analysed per second.")
    threshold: float = Field(
        default=0.5, ge=0, le=1, description="The score from which an arm counts as pointing."
    )
    max_people: int = Field(
        default=3, ge=1, le=10, description="How many people are looked for. Each one costs time."
    )
    hold_time: float = Field(
        default=0.3, ge=0, le=5, description="Seconds that an arm must be out and steady."
    )
    hold_tolerance: float = Field(
        default=0.1, ge=0.01, le=1, description="How far a steady wrist may drift, in arm lengths."
    )
    held_keyframe_rate: float = Field(
        default=4.0, ge=0.5, le=60, description="Images sent on per second while a point is held."
    )
    idle_keyframe_rate: float = Field(
        default=1.0, ge=0.5, le=60, description="Images sent on per second otherwise."
    )


class TimelineConfig(Section):
    """Which moment a sentence belongs to."""

    max_age: float = Field(
        default=3.0,
        ge=0.5,
        le=60,
        description="Seconds for which a point that has ended, or a frame, can still be used.",
    )
    max_wait: float = Field(
        default=1.0,
        ge=0,
        le=10,
        description="Seconds that a transcript waits for a rising arm or lagging keyframes.",
    )
    max_lag: float = Field(
        default=0.3,
        ge=0,
        le=10,
        description="Keyframes lag if the newest is this many seconds older than the transcript.",
    )
    mute_tail: float = Field(
        default=1.0,
        ge=0,
        le=10,
        description="Seconds for which muting outlasts the robot's speech.",
    )
    max_depth_offset: float = Field(
        default=0.5,
        ge=0,
        le=10,
        description="Seconds by which a depth image's stamp may differ from the colour image's.",
    )
    buffer_megabytes: int = Field(
        default=256, ge=1, le=16384, description="The cap on each buffer of frames."
    )


class DetectorConfig(Section):
    """The detector. All but `lines` are for the pretrained one."""

    model: str = Field(
        default="facebook/detr-resnet-50",
        description="A DETR, OWL-ViT, OWLv2 or Grounding DINO: a hub id or a folder.",
    )
    second_model: str = Field(
        default="google/owlvit-base-patch32",
        description="The OWL-ViT that gives a DETR a second opinion and any noun. Empty for none.",
    )
    lines: Literal["both", "h2f", "w2f"] = Field(
        default="both", description="Which of a checkpoint's networks run: `both`, `h2f` or `w2f`."
    )
    embedding_model: str = Field(
        default="sentence-transformers/all-MiniLM-L6-v2",
        description="The text model that matches nouns to classes: a hub id or a folder.",
    )
    zoom: bool = Field(
        default=True, description="Whether DETR looks again along a distant point in a large image."
    )
    image_size: int = Field(
        default=800,
        ge=64,
        le=2048,
        description="The short side of DETR's input. Less is faster and misses more.",
    )


class ScorerConfig(Section):
    """The region scorer that the ensemble consults."""

    model: str = Field(
        default=DEFAULT_CLIP,
        description="An open_clip model or a DBNet run: a hub id or a folder."
        " Only the default may fail to load.",
    )
    runner_up_threshold: float = Field(
        default=0.95,
        ge=0,
        le=1,
        description="The confidence from which `clip_top2` considers a line's second box.",
    )
    small_area: float = Field(
        default=0.0048,
        ge=0,
        le=1,
        description="The share of the image under which `cape` treats an object as small.",
    )


class AnswerConfig(Section):
    """When an answer is `NOT_FOUND` or `AMBIGUOUS`."""

    min_confidence: float = Field(
        default=0.02, ge=0, le=1, description="Below this confidence the status is `NOT_FOUND`."
    )
    resolved_confidence: float = Field(
        default=0.7, ge=0, le=1, description="Below this confidence the status is `AMBIGUOUS`."
    )
    ambiguity_ratio: float = Field(
        default=0.7,
        ge=0,
        le=1,
        description="The answer is `AMBIGUOUS` if another box has this share of its confidence;"
        " half of it if nobody points.",
    )
    max_alternatives: int = Field(
        default=4, ge=1, le=100, description="How many other candidates an answer lists."
    )


class SpeedConfig(Section):
    """How the models run."""

    runtime: Literal["auto", "eager"] = Field(
        default="auto",
        description="`auto` (OpenVINO on a CPU; half precision and CUDA graphs on a GPU),"
        " or `eager` (fp32 PyTorch).",
    )
    int8: bool = Field(
        default=True, description="Whether most of DETR and OWL-ViT run in int8 on an x86 CPU."
    )
    threads: int = Field(
        default=0,
        ge=0,
        le=1024,
        description="CPU threads for a look. 0 leaves the pose node one core of three or more.",
    )
    look_ahead: bool = Field(
        default=True, description="Whether the detector starts on a held point before the words."
    )


class Config(Section):
    """Every setting. `docs/parameters.md` lists them."""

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
    depth_topic: str = Field(
        default="", description="Depth aligned to the colour image: raw or `compressedDepth`."
    )
    camera_info_topic: str = Field(
        default="",
        description="The colour camera's `CameraInfo`. If empty, `camera_info` beside the image.",
    )
    checkpoint: str = Field(
        default="",
        description="A training run's folder or hub id. It replaces the pretrained detector.",
    )
    device: str = Field(
        default="auto",
        pattern=r"^(auto|cpu|cuda(:\d+)?)$",
        description="`auto` (CUDA, else the CPU), `cpu`, `cuda` or `cuda:N`.",
    )
    ensemble: Literal["auto", Strategy] = Field(
        default="auto",
        description="`confidence_only`, `clip_top1`, `clip_top2`, `clip_fusion`, `cape` or"
        " `both_lines`. `auto` is `cape` with a checkpoint or another scorer, else `both_lines`.",
    )
    pose: PoseConfig = PoseConfig()
    timeline: TimelineConfig = TimelineConfig()
    detector: DetectorConfig = DetectorConfig()
    scorer: ScorerConfig = ScorerConfig()
    answer: AnswerConfig = AnswerConfig()
    speed: SpeedConfig = SpeedConfig()

    @property
    def strategy(self) -> Strategy:
        """The ensemble, with `auto` settled."""
        if self.ensemble != "auto":
            return self.ensemble
        return "cape" if self.checkpoint or self.scorer.model != DEFAULT_CLIP else "both_lines"


def settings(section: BaseModel, prefix: str = "") -> Iterator[tuple[str, Any, FieldInfo]]:
    """Yield the dotted name, the value and the field of each setting."""
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, BaseModel):
            yield from settings(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value, field


def named_topics(config: Config) -> dict[str, str]:
    """Return the input topics that are not at their default, by setting."""
    changed = config.model_dump(exclude_defaults=True)
    return {name: topic for name, topic in changed.items() if name.endswith("_topic")}


def needs_reload(name: str) -> bool:
    """Say whether a setting is read only when the models are loaded."""
    fixed = ("detector.", "scorer.model", "speed.runtime", "speed.int8", "speed.threads")
    return "." not in name or name.startswith(fixed)


def bounds(field: FieldInfo) -> tuple[float, float] | None:
    """Return the least and the greatest value of a numeric setting."""
    found = {
        key: getattr(m, key) for m in field.metadata for key in ("ge", "le") if hasattr(m, key)
    }
    return (found["ge"], found["le"]) if found else None


def override(config: AnySection, changes: Mapping[str, Any]) -> AnySection:
    """Return a validated copy with the settings of these dotted names changed."""
    known = [name for name, _, _ in settings(config)]
    tree = config.model_dump()
    for name, value in changes.items():
        if value is None and isinstance(tree.get(name), dict):
            continue  # A section with every line commented out.
        if name not in known:
            misplaced = [full for full in known if full.split(".")[-1] == name.split(".")[-1]]
            hint = f"; did you mean '{misplaced[0]}'?" if misplaced else suggestion(name, known)
            raise CapeError(f"unknown setting '{name}'{hint}")
        section, _, key = name.rpartition(".")
        (tree[section] if section else tree)[key] = value
    try:
        return type(config).model_validate(tree)
    except ValidationError as error:
        raise CapeError(describe_invalid(error)) from error


def load_config(path: str | Path | None = None) -> Config:
    """Read a YAML file. What it leaves out keeps its default, as does everything with no file."""
    if not path:
        return Config()
    try:
        return override(Config(), dict(dotted(read_yaml_mapping(Path(path)))))
    except CapeError as error:
        raise CapeError(f"{path}: {error}") from error


class _StrictLoader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = []
        for key, _ in node.value:
            if key.value in seen:
                raise CapeError(f"line {key.start_mark.line + 1}: '{key.value}' is given twice")
            seen.append(key.value)
        return super().construct_mapping(node, deep)


def read_yaml_mapping(path: Path) -> dict[Any, Any]:
    """Read a YAML file of `name: value` lines. An empty file is an empty mapping."""
    try:
        tree = yaml.load(path.expanduser().read_bytes(), _StrictLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise CapeError(f"line {line}: not valid YAML: {error.problem}") from error
    except (OSError, yaml.YAMLError) as error:
        raise CapeError(first_line(error)) from error
    if not isinstance(tree, dict | None):
        raise CapeError("expected 'name: value' lines")
    return tree or {}


def dotted(tree: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Flatten nested mappings to dotted names."""
    for key, value in tree.items():
        if key == "ros__parameters":
            raise CapeError("this is a ROS parameter file; give the settings at the top level")
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
