"""Chooses what to ask about a finding, if anything."""

from typing import NamedTuple

from cape_model.core.answer import Status
from cape_model.core.finding import Finding
from cape_model.core.reasons import Cause
from cape_model.core.utterance import Mention, Utterance
from cape_model.cues.traits import has_a_sure_label, ways_to_tell_apart
from cape_model.dialogue import questions
from cape_model.ranking.verdicts import Verdict

_MOST_OPTIONS = 3
_WORTH_ASKING = 0.06  # The share of the best chance from which an object is offered. Set.


class Question(NamedTuple):
    """What the robot says. With no text, it asks nothing."""

    text: str = ""
    options: tuple[Mention, ...] = ()
    """What it calls the belief's first objects, if it asks which is meant."""
    seeks_consent: bool = False
    """A yes stores the thing under its new name."""


def question_about(finding: Finding, verdict: Verdict, opening: Utterance, listed: int) -> Question:
    """Ask first whether a thing is wanted, then which. `listed` objects are in the answer."""
    if finding.mention.kind == "place" or verdict.status == Status.NOT_FOUND:
        return Question()
    language, is_sure = opening.language, verdict.status == Status.RESOLVED
    if Cause.UNCLEAR_ACT.of() in verdict.reasons:
        return Question(questions.offer_to_get(language, _spoken_of(finding)))
    is_teaching = opening.act == "teach" and bool(opening.name)
    if not (opening.asks_for_a_thing or is_teaching):
        return Question()
    which = Question() if is_sure else _which(finding, language, listed)
    names_one_thing = len(which.options) == 1 and which.options[0].noun
    if is_teaching and (is_sure or names_one_thing):
        offer = questions.offer_to_remember(language, _spoken_of(finding), opening.name)
        return Question(offer, seeks_consent=True)
    return which


def _which(finding: Finding, language: str, listed: int) -> Question:
    """Offer the referent and its first rivals, by whatever tells them apart best."""
    chances = finding.belief.chances[: min(listed, _MOST_OPTIONS)]
    count = 1 + int((chances[1:] >= _WORTH_ASKING * chances.max()).sum())
    elsewhere = next((d for d in finding.doubts if d.cause == Cause.RIVAL_OUT_OF_VIEW), None)
    if elsewhere and count == 1 and elsewhere.about[0] == finding.belief.objects.labels[0]:
        own = Mention(extreme="left" if elsewhere.about[1] == "right" else "right")
        return Question(questions.question_for(language, [own]), (own,))
    for way in ways_to_tell_apart(finding.scene, finding.belief.objects[:count]):
        if text := questions.question_for(language, way):
            return Question(text, tuple(way))
    return Question(questions.question_for(language, []))


def _spoken_of(finding: Finding) -> str:
    """Return an English name for the first object: what the robot sees, else what it was told."""
    first = finding.belief.objects[0]
    return first.labels[0] if has_a_sure_label(first)[0] else finding.mention.english
