"""The cues that a `Resolver` measures unless it is given others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cape_model.core.geometry import Array
from cape_model.core.keypoints import Gesture, Line
from cape_model.core.objects import Objects
from cape_model.core.protocols import Cue
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues import qualifiers
from cape_model.cues.aim import aim_log_odds
from cape_model.cues.angle_3d import Angle3d
from cape_model.cues.rays import ray_scores

_HAND_SIZE = 0.6  # The longest diagonal of a box on a hand, in eye-to-fingertip lengths.
_NEAR_THE_HAND = 0.5  # In the same unit.
_FAINT = 0.06  # In COCO, half of the hands with no object near have a box of this much beside them.


@dataclass
class _Pointing:
    name: str
    of: Callable[[Gesture, Objects], Array]

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        return self.of(scene.gesture, objects) if scene.gesture else np.full(len(objects), np.nan)


@dataclass
class _Words:
    name: str
    factors: Callable[[Scene, Objects, Mention], Array | None]

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        factors = self.factors(scene, objects, mention)
        return np.full(len(objects), np.nan) if factors is None else np.log(factors)


def standard_cues() -> list[Cue]:
    """Return them in the order in which they are measured: `extreme` reads the two before it."""
    return [
        _Pointing("h2f_ray", lambda gesture, found: ray_scores(gesture, found.xyxy)[Line.H2F]),
        _Pointing("w2f_ray", lambda gesture, found: ray_scores(gesture, found.xyxy)[Line.W2F]),
        _Pointing("aim", lambda gesture, found: aim_log_odds(gesture, found.xyxy)),
        _Pointing("on_hand", _on_the_hand),
        Angle3d(),
        _Words("colour", _colour),
        _Words("relation", _relation),
        _Words("extreme", _extreme),
    ]


def _on_the_hand(gesture: Gesture, objects: Objects) -> Array:
    """DETR likes to take a hand for a remote control, and scatters faint boxes around it."""
    wrist, tip = np.array(gesture.wrist), np.array(gesture.fingertip)
    low, high, palm = objects.xyxy[:, :2], objects.xyxy[:, 2:], (wrist + tip) / 2
    margin = 0.05 * gesture.reach
    holds_palm = ((low - margin <= palm) & (palm <= high + margin)).all(axis=1)
    is_past_tip = ((low + high) / 2 - tip) @ (tip - wrist) > margin * np.linalg.norm(tip - wrist)
    is_small = np.linalg.norm(high - low, axis=1) < _HAND_SIZE * gesture.reach
    is_near = np.linalg.norm((low + high) / 2 - tip, axis=1) < _NEAR_THE_HAND * gesture.reach
    is_faint = (objects.column("objectness") < _FAINT) & ("noun" not in objects.columns)
    return is_small & (holds_palm & ~is_past_tip | is_near & is_faint)


def _colour(scene: Scene, objects: Objects, mention: Mention) -> Array | None:
    if not mention.colours:
        return None
    return qualifiers.colour_factors(scene.image, objects.xyxy, mention.colours)


def _relation(scene: Scene, objects: Objects, mention: Mention) -> Array | None:
    if not (mention.relation and "anchor" in objects.columns):
        return None
    return qualifiers.relation_factors(objects.xyxy, objects.columns["anchor"], mention.relation)


def _extreme(scene: Scene, objects: Objects, mention: Mention) -> Array | None:
    # "The left one" is left of its like, and without a noun there is no telling what that is.
    if mention.extreme in ("", "other") or "noun" not in objects.columns:
        return None
    said = np.nansum([objects.column("colour"), objects.column("relation")], axis=0)
    presence = objects.columns["noun"] * np.exp(said)
    presence /= presence.max(initial=1e-9)
    return qualifiers.extreme_factors(objects.xyxy, presence, mention.extreme)
