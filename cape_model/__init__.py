"""Finds the object that a person points at and names. Nothing in this package imports ROS.

The names below are the public interface; the submodules are internal.
"""

from typing import TYPE_CHECKING

from cape_model.config import Config, load_config
from cape_model.core.answer import Answer, Candidate, Missing, Status
from cape_model.core.belief import Belief
from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Box
from cape_model.core.images import read_image
from cape_model.core.keypoints import Gesture, Line
from cape_model.core.objects import Objects
from cape_model.core.protocols import Cue, Parser, Proposer, Ranker
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention, Utterance
from cape_model.gesture.estimator import GestureEstimator

if TYPE_CHECKING:
    from cape_model.resolver import Resolver

__all__ = [
    "Answer",
    "Belief",
    "Box",
    "Candidate",
    "CapeError",
    "Config",
    "Cue",
    "DepthView",
    "Gesture",
    "GestureEstimator",
    "Intrinsics",
    "Line",
    "Mention",
    "Missing",
    "Objects",
    "Parser",
    "Proposer",
    "Ranker",
    "Resolver",
    "Scene",
    "Status",
    "Utterance",
    "load_config",
    "read_image",
]


def __getattr__(name: str) -> object:
    """The pose and overlay nodes would spend 30 MB on what `Resolver` imports."""
    if name != "Resolver":
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    from cape_model.resolver import Resolver

    return Resolver
