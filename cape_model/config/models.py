"""The settings of the way from a scene to an answer."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, WrapValidator

from cape_model.config.section import Section
from cape_model.core.keypoints import LINES, Line

Strategy = Literal["confidence_only", "clip_top1", "clip_top2", "clip_fusion", "cape", "both_lines"]
UNSCORED: tuple[Strategy, ...] = ("confidence_only", "both_lines")

Downloads = Literal["if_missing", "always", "never"]

DEFAULT_PARSER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_SCORER = "google/siglip2-base-patch16-224"
DEFAULT_CLIP = "laion/CLIP-ViT-B-32-laion2B-s34B-b79K"


class DetectorConfig(Section):
    """The detector. All but `lines` are for the pretrained detectors."""

    model: str = Field(
        default="facebook/detr-resnet-50",
        description="A DETR, OWL-ViT, OWLv2 or Grounding DINO: a hub id or a folder.",
    )
    second_model: str = Field(
        default="google/owlvit-base-patch32",
        description="The OWL-ViT that gives a DETR a second opinion and any noun. Empty for none.",
    )
    second_look: Literal["when_unsure", "always"] = Field(
        default="when_unsure",
        description="With both models, OWL-ViT answers first. DETR joins it `when_unsure`"
        " or `always`.",
    )
    lines: Literal["both", "h2f", "w2f"] = Field(
        default="both", description="Which line's network runs: `both`, `h2f` or `w2f`."
    )
    embedding_model: str = Field(
        default="sentence-transformers/all-MiniLM-L6-v2",
        description="The text model that matches nouns to classes: a hub id or a folder.",
    )
    zoom: bool = Field(
        default=True, description="Whether DETR looks again along a distant point in a large image."
    )
    image_size: int = Field(
        default=600,
        ge=64,
        le=2048,
        description="The short side of DETR's input. Less is faster and misses more.",
    )

    @property
    def running(self) -> tuple[Line, ...]:
        """The lines that `lines` names."""
        return LINES if self.lines == "both" else (Line[self.lines.upper()],)


def _auto_or(value: Any, check: Any) -> Any:
    try:
        return check(value.lower() if isinstance(value, str) else value)
    except ValidationError:
        raise ValueError("expected 'auto' or a number from 0 to 1") from None


_Fitted = Annotated[Literal["auto"] | Annotated[float, Field(ge=0, le=1)], WrapValidator(_auto_or)]


class ScorerConfig(Section):
    """The region scorer, and the CAPE ensemble's constants. `auto` is the scorer's own fit."""

    model: str = Field(
        default=DEFAULT_SCORER,
        description="A SigLIP 2, an open_clip model or a DBNet run: a hub id or a folder."
        f" Only the default and `{DEFAULT_CLIP}` may fail to load.",
    )
    weight: _Fitted = Field(
        default="auto",
        description="What `clip_fusion` multiplies a score by, from 0 to 1; `auto` is fitted.",
    )
    runner_up_threshold: _Fitted = Field(
        default="auto",
        description="The confidence from which `clip_top2` considers a line's second box;"
        " `auto` is fitted.",
    )
    small_area: _Fitted = Field(
        default="auto",
        description="The share of the image under which `cape` treats an object as small;"
        " `auto` is fitted.",
    )


class AnswerConfig(Section):
    """When an answer is `NOT_FOUND` or `AMBIGUOUS`."""

    min_confidence: float = Field(
        default=0.05, ge=0, le=1, description="Below this confidence the status is `NOT_FOUND`."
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
        default=True, description="Whether most layers of the models run in int8 on an x86 CPU."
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
