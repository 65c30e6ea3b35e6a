"""What the robot says of an outcome about which it asks nothing.

It says nothing to talk that was not meant for it, since that may be its own voice.
"""

from collections.abc import Sequence

from cape_model.core.answer import Status
from cape_model.core.finding import Finding
from cape_model.core.reasons import Cause, Reason
from cape_model.core.utterance import Utterance
from cape_model.cues.traits import has_a_sure_label
from cape_model.dialogue.wording import Case, capitalised, spoken_language, thing_named, words_in
from cape_model.language.lexicon import name_in
from cape_model.ranking.verdicts import Verdict

_OF_AN_ACT = {"cancel": "stopping", "prohibition": "leaving_it", "remark": ""}
_OF_A_STATUS = {Status.NO_IMAGE: "no_image", Status.ERROR: "error", Status.NOT_FOUND: "no_thing"}


def about(
    opening: Utterance, findings: Sequence[Finding], verdicts: Sequence[Verdict], boxed: int
) -> str:
    """Speak of the boxed thing, unless it is sure and another referent is not."""
    language = opening.language
    if opening.act in _OF_AN_ACT:
        return _sentence(language, _OF_AN_ACT[opening.act])
    unsure = (at for at in (boxed, *range(len(findings))) if verdicts[at].status != Status.RESOLVED)
    at = next(unsure, boxed)
    finding, status = findings[at], verdicts[at].status
    if name := next(
        (note.about[0] for note in finding.notes if note.cause == Cause.REMEMBERED), ""
    ):
        return _sentence(language, "remembered", str(name))
    if finding.mention.kind == "place":
        return _sentence(language, "all_right" if status == Status.RESOLVED else "no_place")
    if status == Status.AMBIGUOUS:
        return _sentence(language, "unsure")
    if status == Status.NOT_FOUND:
        return _not_found(language, finding)
    if opening.act == "question":
        return _what_it_is(language, finding)
    thing = _as_said(language, finding, "articles")
    if not finding.mention.noun and not finding.members and (label := _label(finding)):
        thing = thing_named(language, label)
    return _sentence(language, "found", thing) if thing else _sentence(language, "all_right")


def without_a_thing(said: Utterance | None, status: Status, reasons: Sequence[Reason]) -> str:
    """Speak of a sentence for which no picture was weighed, or none to the end."""
    language, causes = said.language if said else "en", {reason.cause for reason in reasons}
    if Cause.SEARCH_CALLED_OFF in causes:  # The sentence that called it off gets the reply.
        return ""
    if Cause.QUEUE_FULL in causes:
        return _sentence(language, "busy")
    if said and said.act in _OF_AN_ACT:
        return _sentence(language, _OF_AN_ACT[said.act])
    return _sentence(language, _OF_A_STATUS.get(status, ""))


def declined(language: str) -> str:
    """Acknowledge a no to "Shall I get it?" or "Shall I remember it?"."""
    return _sentence(language, "declined")


def _sentence(language: str, key: str, *parts: str) -> str:
    return capitalised(words_in(language)["statements"][key].format(*parts)) if key else ""


def _not_found(language: str, finding: Finding) -> str:
    mention, is_english = finding.mention, spoken_language(language) == "en"
    is_any = is_english and not mention.plural and name_in("en", mention.english)
    thing = _as_said(language, finding, "indefinite_articles" if is_any else "object_articles")
    if thing:
        return _sentence(language, "not_found", thing)
    return _sentence(
        language, "not_in_sight" if mention.noun or finding.scene.gesture else "no_thing"
    )


def _what_it_is(language: str, finding: Finding) -> str:
    """Only "what is that?" can be answered. Of any other question, the thing is acknowledged."""
    if finding.mention.noun:
        thing = _as_said(language, finding, "object_articles")
        return _sentence(language, "seen", thing or words_in(language)["that"])
    label = _label(finding)
    if not (thing := label and thing_named(language, label, "indefinite_articles")):
        return _sentence(language, "unknown")
    name = name_in(spoken_language(language), label)
    return _sentence(language, "they_are" if name and name.is_plural else "it_is", thing)


def _label(finding: Finding) -> str:
    first = finding.belief.objects[0]
    return first.labels[0] if has_a_sure_label(first)[0] else ""


def _as_said(language: str, finding: Finding, case: Case) -> str:
    """Use the speaker's noun. The lexicon has no plurals, and a taught name takes no article."""
    mention, is_english = finding.mention, spoken_language(language) == "en"
    is_own = "own_name" in finding.belief.objects.columns or mention.noun != mention.noun.lower()
    if not mention.noun or (is_own and not name_in("en", mention.english)):
        return ""
    if mention.plural and not is_english:
        return ""
    colour = mention.colours[0] if len(mention.colours) == 1 else ""
    if colour not in words_in(language)["traits"] or (language == "de" and case != "articles"):
        colour = ""
    noun = mention.noun.lower() if language == "en" else mention.english
    return noun and thing_named(language, noun, case, colour)
