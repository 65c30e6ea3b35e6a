"""Measures an answer's referents again, on their own pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cape_model.core.answer import Answer, Candidate, Referent
from cape_model.core.geometry import triple
from cape_model.core.reasons import Cause
from cape_model.core.scene import Scene
from cape_model.space.masks import Mask, Segmenter, outline_of
from cape_model.space.solids import Solid, measure


@dataclass(frozen=True, eq=False)
class Shape:
    """An object's pixels and, where there is depth, its points."""

    mask: Mask
    solid: Solid | None


def refine(
    answer: Answer, scenes: Sequence[Scene], segmenter: Segmenter, *, outline: bool
) -> tuple[Answer, Shape | None]:
    """Return the answer in the camera's frame, and the shape of its `referent`.

    `scenes` has each mention's own, since two may be seen in two frames.
    """
    shape, referents, chosen = None, [], answer.referent
    for referent in answer.referents:
        if candidate := referent.candidate:
            scene = scenes[referent.mention]
            view = scene.depth if candidate.position else None  # Or it has failed a check.
            mask = segmenter.mask(scene.image, candidate.box)
            own = Shape(mask, measure(mask, view) if view else None)
            referent = _measured(referent, candidate, own, has_depth=bool(view), outline=outline)
            if answer.referent and candidate.box == answer.referent.box:
                shape, chosen = own, referent.candidate
        referents.append(referent)
    return replace(answer, referent=chosen, referents=tuple(referents)), shape


def _measured(
    referent: Referent, candidate: Candidate, shape: Shape, *, has_depth: bool, outline: bool
) -> Referent:
    if outline:
        candidate = replace(candidate, outline=outline_of(shape.mask))
    if solid := shape.solid:
        candidate = replace(
            candidate,
            position=triple(solid.position),
            size=triple(solid.points.max(axis=0) - solid.points.min(axis=0)),
            position_stddev=triple(solid.stddev),
        )
        referent = solid.describing(referent)
    elif has_depth:
        referent = referent.noting(Cause.MASK_WITHOUT_DEPTH.of())
    return replace(referent, candidate=candidate)
