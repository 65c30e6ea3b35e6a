"""Depth on its way into an upright picture, and answers on their way back to the camera's own."""

from dataclasses import replace

import numpy as np

from cape_model.core.answer import Answer, Candidate, Referent, Status
from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.geometry import Triple, triple
from cape_model.core.objects import Objects
from cape_model.core.turns import SIDES, Turn
from cape_model.space.frames import move_points, move_referent
from cape_model.space.refining import Shape
from cape_model.space.solids import Solid

# Where OpenCV's distortion coefficients hold the x and the y of a vector in the image.
_LENS_VECTORS = ((3, 2), (8, 10), (9, 11), (12, 13))


def turn_view(view: DepthView, quarters: int) -> DepthView:
    """Return the depth and the calibration of the turned image."""
    if not quarters:
        return view
    turn, camera = Turn(quarters, view.image_size), turn_camera(view.intrinsics, quarters)
    up = view.up and triple(turn.matrix[:3, :3] @ view.up)
    metres = turn.image(view.metres)
    return replace(view, metres=metres, intrinsics=camera, image_size=turn.new_size, up=up)


def turn_camera(camera: Intrinsics, quarters: int) -> Intrinsics:
    """Return the calibration of the turned image."""
    turn = Turn(quarters, (1, 1))
    lens = np.array(camera.distortion)
    for x, y in () if camera.is_fisheye else _LENS_VECTORS:
        if max(x, y) < len(lens):
            lens[[x, y]] = turn.matrix[:2, :2] @ lens[[x, y]]
    return replace(
        camera,
        focal=camera.focal[::-1] if quarters % 2 else camera.focal,
        centre=turn.point(*camera.centre),
        distortion=tuple(lens.tolist()),
        size=camera.size and Turn(quarters, camera.size).new_size,
    )


def turn_answer(answer: Answer, quarters: int) -> Answer:
    """Turn an answer whose referents are still in its camera's frame."""
    if not (quarters and answer.image_size):
        return answer
    turn = Turn(quarters, answer.image_size)
    if belief := answer.belief:
        boxes = np.array([turn.box(box) for box in belief.objects.boxes])
        objects = Objects(boxes, belief.objects.labels, belief.objects.columns)
        belief = replace(belief, objects=objects)
    side = answer.point_leaves
    return replace(
        answer,
        point_leaves=side and SIDES[(SIDES.index(side) - quarters) % len(SIDES)],
        belief=belief,
        referent=answer.referent and _turn_candidate(answer.referent, turn),
        alternatives=tuple(_turn_candidate(other, turn) for other in answer.alternatives),
        gesture=turn.gesture(answer.gesture),
        ray=turn.ray(answer.ray),
        image_size=turn.new_size,
        considered=tuple(map(turn.box, answer.considered)),
        referents=tuple(_turn_referent(r, turn) for r in answer.referents),
    )


def turn_shape(shape: Shape | None, quarters: int) -> Shape | None:
    """Turn a mask and its points."""
    if not (shape and quarters):
        return shape
    height, width = shape.mask.shape
    turn, solid = Turn(quarters, (width, height)), shape.solid
    if solid:
        measured = move_referent(solid.describing(Referent(status=Status.RESOLVED)), turn.matrix)
        assert measured.cuboid
        solid = Solid(
            move_points(solid.points, turn.matrix),
            turn.pixels(solid.pixels + 0.5) - 0.5,
            np.array(measured.position),
            np.array(measured.position_stddev),
            measured.cuboid,
        )
    return Shape(turn.image(shape.mask), solid)


def _turn_referent(referent: Referent, turn: Turn) -> Referent:
    return replace(
        move_referent(referent, turn.matrix),
        candidate=referent.candidate and _turn_candidate(referent.candidate, turn),
        alternatives=tuple(_turn_candidate(other, turn) for other in referent.alternatives),
    )


def _turn_candidate(candidate: Candidate, turn: Turn) -> Candidate:
    rotation = turn.matrix[:3, :3]

    def lengths(along_axes: Triple | None) -> Triple | None:
        return along_axes and triple(np.abs(rotation @ along_axes))

    return replace(
        candidate,
        box=turn.box(candidate.box),
        outline=tuple(turn.point(*corner) for corner in candidate.outline),
        position=candidate.position and triple(rotation @ candidate.position),
        size=lengths(candidate.size),
        position_stddev=lengths(candidate.position_stddev),
    )
