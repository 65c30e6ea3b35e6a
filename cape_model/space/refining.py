"""Measures an answer's referents again, on their own pixels."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from cape_model.core.answer import Answer, Candidate, Missing
from cape_model.core.depth import DepthView
from cape_model.core.geometry import Box, triple
from cape_model.core.referent import Referent
from cape_model.space.masks import Mask, outline_of
from cape_model.space.referents import noted
from cape_model.space.solids import Solid, measure


@dataclass(frozen=True, eq=False)
class Shape:
    """An object's pixels and, where there is depth, its points."""

    mask: Mask
    solid: Solid | None


def refine(
    answer: Answer, mask_of: Callable[[Box], Mask], view: DepthView | None, *, outline: bool
) -> tuple[Answer, Shape | None]:
    """Return the answer in the camera's frame, and the shape of its `referent`."""
    shape, referents, chosen = None, [], answer.referent
    for referent in answer.referents:
        if candidate := referent.candidate:
            mask = mask_of(candidate.box)
            own = Shape(mask, measure(mask, view) if view else None)
            referent = _measured(referent, candidate, own, has_depth=bool(view), outline=outline)
            if answer.referent and candidate.box == answer.referent.box:
                shape, chosen = own, referent.candidate
        referents.append(referent)
    missing = answer.missing & ~Missing.DEPTH if chosen and chosen.position else answer.missing
    return replace(answer, referent=chosen, referents=tuple(referents), missing=missing), shape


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
        note = "the mask has no depth, so any position is from the box alone"
        referent = replace(referent, detail=noted(referent.detail, note))
    return replace(referent, candidate=candidate)
