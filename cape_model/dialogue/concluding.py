"""The last step: from a sentence's findings to its answer. No other code sets a status by them."""

from collections.abc import Sequence

from cape_model.config import AnswerConfig
from cape_model.core.answer import Answer, Missing, Status
from cape_model.core.finding import Finding
from cape_model.core.keypoints import Line
from cape_model.core.reasons import Cause, Reason, in_words
from cape_model.core.utterance import Utterance
from cape_model.dialogue import asking, statements
from cape_model.dialogue.referents import referents_of
from cape_model.gesture.heatmaps import exits
from cape_model.ranking.verdicts import Verdict, judge

MAY_BE_OUTSIDE = 0.15
"""The chance from which a thing is looked for beyond the picture. Set, not fitted."""
_UNCLEAR_ACT = 0.2  # The parser's doubt from which the robot asks: one wrong errand in five.
_ACTS = {"question": "a question", "remark": "a remark", "prohibition": "a prohibition"}
_MISSING = {
    Cause.NO_POINT: Missing.POINTING,
    Cause.NO_NOUN: Missing.WORDS,
    Cause.UNKNOWN_NOUN: Missing.WORDS,
    Cause.NO_SCORER: Missing.SCORER,
    Cause.UNTRAINED_SCORER: Missing.SCORER,
}


def conclude(
    said: Utterance,
    findings: Sequence[Finding],
    limits: AnswerConfig,
    opening: Utterance | None = None,
) -> Answer:
    """Make the answer, with its prose and its question.

    If `said` is a reply, `opening` is the sentence that began the exchange. That one says whether
    anything is asked for, so no reply turns a remark into a request.
    """
    opening = opening or said
    is_unclear = opening.doubt >= _UNCLEAR_ACT
    is_asked_for = opening.asks_for_a_thing or is_unclear
    verdicts = [judge(finding, limits) for finding in findings]
    if is_unclear:
        verdicts = [_at_most_ambiguous(verdict) for verdict in verdicts]
    by_mention = [
        referents_of(finding, index, verdict, limits, is_asked_for=is_asked_for)
        for index, (finding, verdict) in enumerate(zip(findings, verdicts, strict=True))
    ]

    at = boxed_index(findings)
    finding, verdict, boxed = findings[at], verdicts[at], by_mention[at][0]
    status, reasons = verdict.status, (*verdict.reasons, *finding.all_notes)
    question = asking.question_about(finding, verdict, opening, 1 + len(boxed.alternatives))
    if not is_asked_for:
        status, reasons = Status.REJECTED, _why_not_asked_for(opening, finding, question)
    elif finding.mention.kind == "place":
        status, reasons = Status.NOT_FOUND, (Cause.PLACE_HAS_NO_BOX.of(), *reasons)
    has_position = boxed.position is not None
    return Answer(
        status=status,
        sentence=said.text,
        act=said.act,
        reasons=reasons,
        detail=in_words(reasons),
        referent=boxed.candidate if is_asked_for else None,
        alternatives=boxed.alternatives if is_asked_for else (),
        missing=_missing(finding) | (Missing.NOTHING if has_position else Missing.DEPTH),
        gesture=finding.scene.gesture,
        ray=finding.scene.ray,
        image_size=finding.scene.size,
        detector=finding.detector,
        ensemble=finding.belief.ensemble,
        question=question.text,
        statement=statements.about(opening, findings, verdicts, at),
        point_leaves="" if verdict.status == Status.RESOLVED else _way_out(finding),
        options=question.options,
        referents=tuple(referent for referents in by_mention for referent in referents),
        considered=finding.considered,
        belief=finding.belief if finding.mention.kind == "object" else None,
    )


def boxed_index(findings: Sequence[Finding]) -> int:
    """Say which finding `referent_box` is for."""
    mentions = tuple(finding.mention for finding in findings)
    target = Utterance(text="", mentions=mentions).target
    return mentions.index(target) if target else 0


def _way_out(finding: Finding) -> str:
    """Name the edge of the picture through which the point leaves, if the thing may lie beyond."""
    scene, gesture = finding.scene, finding.scene.gesture
    if not (gesture and scene.shows_the_arm) or gesture.is_showing:
        return ""
    if finding.mention.kind == "object" and finding.belief.outside < MAY_BE_OUTSIDE:
        return ""
    sides = exits(gesture, Line.H2F, scene.size)
    return min(sides, key=lambda side: sides[side]).split()[-1]


def _at_most_ambiguous(verdict: Verdict) -> Verdict:
    status = Status.AMBIGUOUS if verdict.status == Status.RESOLVED else verdict.status
    return Verdict(status, (Cause.UNCLEAR_ACT.of(), *verdict.reasons))


def _why_not_asked_for(
    opening: Utterance, finding: Finding, question: asking.Question
) -> tuple[Reason, ...]:
    reasons = [Cause.NOT_ASKED_FOR.of(_ACTS.get(opening.act, "teaching"))]
    reasons += [note for note in finding.notes if note.cause == Cause.REMEMBERED]
    return (*reasons, *[Cause.AWAITS_CONSENT.of(opening.name)] * question.seeks_consent)


def _missing(finding: Finding) -> Missing:
    return Missing(sum({_MISSING.get(note.cause, 0) for note in finding.notes}))
