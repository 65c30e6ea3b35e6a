"""The one configuration behind the node parameters, the CLI's options and the reference page."""

from cape_model.config.files import load_config, read_settings
from cape_model.config.gesture import PoseConfig, TimelineConfig
from cape_model.config.models import (
    DEFAULT_CLIP,
    DEFAULT_PARSER,
    DEFAULT_SCORER,
    UNSCORED,
    AnswerConfig,
    DetectorConfig,
    Downloads,
    ScorerConfig,
    SpeedConfig,
    Strategy,
)
from cape_model.config.names import bounds, named_topics, needs_reload, override, settings
from cape_model.config.root import Config, Settings
from cape_model.config.section import AnySection, Section
from cape_model.config.speech import SpeechConfig

__all__ = [
    "DEFAULT_CLIP",
    "DEFAULT_PARSER",
    "DEFAULT_SCORER",
    "UNSCORED",
    "AnswerConfig",
    "AnySection",
    "Config",
    "DetectorConfig",
    "Downloads",
    "PoseConfig",
    "ScorerConfig",
    "Section",
    "Settings",
    "SpeechConfig",
    "SpeedConfig",
    "Strategy",
    "TimelineConfig",
    "bounds",
    "load_config",
    "named_topics",
    "needs_reload",
    "override",
    "read_settings",
    "settings",
]
