"""A request with its true answer, as the pair learns from it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cape_model.core.geometry import SAME_OBJECT_IOU, Array, Box, box_centres, pairwise_iou
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.colours import COLOURS
from cape_model.cues.standard import measured, standard_cues
from cape_model.ranking.fusion import case_of
from cape_model.ranking.shortlist import shortlist

_CUES = standard_cues()


@dataclass(frozen=True, eq=False)
class Example:
    """A request as a ranker gets it."""

    scene: Scene
    objects: Objects
    mention: Mention
    truth: Box | None
    kind: str = ""

    @property
    def is_right(self) -> Array:
        """For each object. If it is for none, the answer is "none of them"."""
        if self.truth is None:
            return np.zeros(len(self.objects), dtype=bool)
        return pairwise_iou(self.truth, self.objects.xyxy)[0] >= SAME_OBJECT_IOU

    @property
    def case(self) -> str:
        """Which of the belief's weights apply."""
        return case_of(is_pointed=bool(self.scene.gesture), is_named=self.objects.is_named)


def example_of(
    scene: Scene, proposed: Objects, mention: Mention, truth: Box | None, kind: str = ""
) -> Example:
    """Measure the cues, as a `Resolver` does."""
    objects = measured(_CUES, scene, shortlist(proposed, scene.gesture), mention)
    return Example(scene, objects, mention, truth, kind)


def with_depth(example: Example, aimed: Box | None, random: np.random.Generator) -> Example:
    """Make up `angle_3d`: the ray's own error, and more for what lies further from the referent."""
    xyxy = example.objects.xyxy
    error = 6 * random.standard_t(2.5) if aimed else random.normal(0, 25)
    spread = np.full(len(xyxy), 25.0)
    if aimed and example.scene.gesture:
        apart = np.hypot(*(box_centres(xyxy) - aimed.centre).T)
        spread *= np.minimum(1.5 * apart / example.scene.gesture.reach + 0.1, 1)
        spread[pairwise_iou(aimed, xyxy)[0] >= SAME_OBJECT_IOU] = 0
    angles = np.abs(error + spread * random.standard_t(3, len(xyxy))).clip(max=170)
    angles[random.random(len(xyxy)) < 0.05] = np.nan
    return replace(example, objects=example.objects.with_columns(angle_3d=angles))


def named(noun: str, **more: Any) -> Mention:
    """Return what a parser makes of "the <noun>"."""
    return Mention(noun=noun, english=noun, description=noun, **more)


def described(mention: Mention, looks: str) -> Mention:
    """Add a colour or a material."""
    colours = (looks,) if looks in COLOURS else ()
    return replace(mention, colours=colours, description=f"{looks} {mention.noun or 'one'}")
