"""Whether a box is furniture, and whether the verb has its thing carried off.

People seldom mean the table by "bring me that", and may well by "go to that". With a noun,
neither is measured.
"""

import numpy as np

from cape_model.core.geometry import Array
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention

# Model-written: those of the detectors' names that nobody carries across a room.
_NAMES = """
bed, bench, cabinet, chair, closet, couch, cupboard, curtain, desk, dining table, door, drawer,
dresser, microwave, mirror, monitor, oven, refrigerator, shelf, sink, stove, table, toilet, tv,
window
"""
FURNITURE = frozenset(name.strip() for name in _NAMES.split(","))


class Furniture:
    """1 or 0, by the detector's name for a box."""

    name = "furniture"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN if a noun is said."""
        is_furniture = [label in FURNITURE for label in objects.labels]
        return np.where(bool(mention.noun), np.nan, is_furniture)


class Carried:
    """1 for "bring" and 0 for "go to", for every box."""

    name = "carried"

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """NaN if a noun is said, or no such verb."""
        is_told = mention.handling and not mention.noun
        return np.full(len(objects), mention.handling == "carried" if is_told else np.nan, float)
