"""A request with its true answer, as the pair learns from it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cape_model.core.geometry import SAME_OBJECT_IOU, Array, Box, box_centres, pairwise_iou
from cape_model.core.keypoints import Line
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.colours import COLOURS
from cape_model.cues.standard import measured, standard_cues
from cape_model.ranking.fusion import case_of
from cape_model.ranking.shortlist import shortlist

_CUES = standard_cues()
# Degrees by which the line that a person aims with misses in depth, and the other one. Set: in the
# captured points the line of sight misses by a median of 4.4, and the forearm by 17.7.
_OWN_LINE, _OTHER_LINE = 5.0, 16.0


@dataclass(frozen=True, eq=False)
class Example:
    """A request as a ranker gets it."""

    scene: Scene
    objects: Objects
    mention: Mention
    truth: Box | None
    kind: str = ""
    is_outside: bool = False
    """The arm points at a thing that is out of the picture."""
    is_no_point: bool = False
    """The arm only looks as if it points, so it says nothing of which object is meant."""

    @property
    def is_right(self) -> Array:
        """For each object. If it is for none, the answer is "none of them"."""
        if self.truth is None:
            return np.zeros(len(self.objects), dtype=bool)
        return pairwise_iou(self.truth, self.objects.xyxy)[0] >= SAME_OBJECT_IOU

    @property
    def nearer_line(self) -> Line:
        """The line that passes nearer to the referent, if there are both."""
        h2f, w2f = (np.abs(self.objects.column(f"{n}_turn")[self.is_right]) for n in ("h2f", "w2f"))
        forearm = np.abs(self.objects.column("w2f_forearm")[self.is_right])
        if not np.isfinite(h2f).any():
            return Line.BOTH
        return Line.H2F if h2f.min() <= np.fmin(w2f, 2 * forearm).min() else Line.W2F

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


def with_depth(
    example: Example, aimed: Box | None, random: np.random.Generator, error: float | None = None
) -> Example:
    """Make up the misses in 3D: each line's own, and more for what lies further from the referent.

    `error` is that of the ray from the eye, in degrees, where one was measured.
    """
    xyxy, gesture = example.objects.xyxy, example.scene.gesture
    spread = np.full(len(xyxy), 25.0)
    errors = random.normal(0, 25) + random.normal(0, _OTHER_LINE, 2)
    if aimed and gesture:
        apart = np.hypot(*(box_centres(xyxy) - aimed.centre).T)
        spread *= np.minimum(1.5 * apart / gesture.reach + 0.1, 1)
        spread[pairwise_iou(aimed, xyxy)[0] >= SAME_OBJECT_IOU] = 0
        errors = _OWN_LINE * random.standard_t(2.5, 2)
        by_the_forearm = random.random() < (0.6 if example.nearer_line == Line.W2F else 0.15)
        errors[0 if by_the_forearm else 1] += random.normal(0, _OTHER_LINE)
        errors[0] = errors[0] if error is None else error
    offsets = spread * random.standard_t(3, len(xyxy))
    offsets[random.random(len(xyxy)) < 0.05] = np.nan
    by_sight, by_forearm = np.abs(errors[:, None] + offsets).clip(max=170)
    columns = {"angle_3d": by_sight}
    if gesture and gesture.elbow and example.scene.shows_the_arm and random.random() < 0.85:
        columns["forearm_3d"] = by_forearm
    return replace(example, objects=example.objects.with_columns(**columns))


def named(noun: str, **more: Any) -> Mention:
    """Return what a parser makes of "the <noun>"."""
    return Mention(noun=noun, english=noun, description=noun, **more)


def described(mention: Mention, looks: str) -> Mention:
    """Add a colour or a material."""
    colours = (looks,) if looks in COLOURS else ()
    return replace(mention, colours=colours, description=f"{looks} {mention.noun or 'one'}")
