"""Finds the object that a person points at and names. Nothing in this package imports ROS.

The names below are the public interface; the submodules are internal.
"""

from cape_model.answer import Answer, Candidate, Missing, Status
from cape_model.config import Config, load_config
from cape_model.errors import CapeError
from cape_model.geometry import Box
from cape_model.gesture.estimator import GestureEstimator
from cape_model.gesture.keypoints import Gesture, Line
from cape_model.images import read_image
from cape_model.resolver import Resolver

__all__ = [
    "Answer",
    "Box",
    "Candidate",
    "CapeError",
    "Config",
    "Gesture",
    "GestureEstimator",
    "Line",
    "Missing",
    "Resolver",
    "Status",
    "load_config",
    "read_image",
]
