"""Gives an unsure answer its question."""

from dataclasses import replace

from cape_model.core.answer import Answer, Status
from cape_model.core.images import Pixels
from cape_model.core.scene import Scene
from cape_model.cues.traits import ways_to_tell_apart
from cape_model.language.questions import question_for

_MOST_OPTIONS = 3
_WORTH_ASKING = 0.06  # The share of the best chance from which an object is offered.


def with_question(answer: Answer, image: Pixels, language: str) -> Answer:
    """Offer the referent and its first rivals, by whatever tells them apart best."""
    if answer.status != Status.AMBIGUOUS or not answer.belief:
        return replace(answer, question="", options=())
    chances = answer.belief.chances[: min(1 + len(answer.alternatives), _MOST_OPTIONS)]
    count = 1 + int((chances[1:] >= _WORTH_ASKING * chances.max()).sum())
    for way in ways_to_tell_apart(Scene(image), answer.belief.objects[:count]):
        if question := question_for(language, way):
            return replace(answer, question=question, options=tuple(way))
    return replace(answer, question=question_for(language, []), options=())
