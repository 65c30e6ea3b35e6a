"""A simulated person who answers the robot's question from the labels."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

from cape_model.core.answer import Answer, Status
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Box
from cape_model.core.images import read_image
from cape_model.datasets.manifest import Reference
from cape_model.evaluation.references import Keypoints, arms_of
from cape_model.gesture.estimator import GestureEstimator
from cape_model.lab.gesture.moments import frame_of
from cape_model.moments.points import Moment
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.requests import Request
from cape_model.recording.transcripts import Transcript
from cape_model.resolver import Resolver


def converse(
    resolver: Resolver, references: Iterable[Reference], keypoints: Keypoints, iou: float
) -> dict[str, Any]:
    """Count the right boxes before and after one question. Replies go through the parser."""
    counts = dict.fromkeys(
        ["requests", "right_at_once", "asked", "right", "resolved", "resolved_and_right"], 0
    )
    with (
        closing(Answerer(resolver)) as answerer,
        closing(GestureEstimator(resolver.config)) as poses,
    ):

        def say(text: str, moment: Moment) -> Answer:
            request = Request(counts["requests"], Transcript(text, 0), moment, is_spoken=True)
            _, answer = answerer.answer(answerer.understand(request))
            if answer.status == Status.ERROR:  # A fault must not be counted as a wrong box.
                raise CapeError(f"could not answer {text!r}: {answer.detail}")
            return answer

        for row in references:
            if not (truth := row.true_box):
                continue
            image = read_image(row.image)
            arms = arms_of(row, image, keypoints, poses)
            moment = Moment(frame_of(image), 0, arms[0] if arms else None)
            counts["requests"] += 1
            answerer.conversation.forget()
            answer = say(row.sentence, moment)
            counts["right_at_once"] += _is_right(answer, truth, iou)
            if answer.question:
                counts["asked"] += 1
                answer = say(_reply(answer, truth, iou), moment) if answer.options else answer
            is_right, is_sure = _is_right(answer, truth, iou), answer.status == Status.RESOLVED
            counts["right"] += is_right
            counts["resolved"] += is_sure
            counts["resolved_and_right"] += is_sure and is_right
    return counts


def _is_right(answer: Answer, truth: Box, iou: float) -> bool:
    return bool(answer.found and answer.found.box.iou(truth) >= iou)


def _reply(answer: Answer, truth: Box, iou: float) -> str:
    """The person knows which box each option stands for, as if looking at the overlay."""
    assert answer.referent
    offered = zip(answer.options, (answer.referent, *answer.alternatives), strict=False)
    option, candidate = max(offered, key=lambda pair: pair[1].box.iou(truth))
    is_offered = candidate.box.iou(truth) >= iou
    if len(answer.options) == 1:
        return "Yes." if is_offered else "No."
    if not is_offered:
        return "Neither."
    return (
        f"The {option.noun}." if option.noun else f"The {option.extreme or option.colours[0]} one."
    )
