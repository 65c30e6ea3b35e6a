"""From a finding to a status, and the reasons for it."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from cape_model.config import AnswerConfig
from cape_model.core.answer import Status
from cape_model.core.finding import Finding
from cape_model.core.reasons import Cause, Reason
from cape_model.ranking.aim import CLEAR_ARM, MISS, leads_to_another, misses_the_pick, off_the_point

# These are set, and not fitted.
_AGAINST = -1.0  # Log-odds from which a cue is named as speaking against a box.
_LIKELY_ARM = 0.5  # Below this, a point with no words to bear it out is asked about.
_SURE_OF_A_PLACE = 0.5  # Metres of spread.
_TRACE = 0.04  # A model's chance for a noun. Six times what the scorer gives a word at random.
_HAS_THE_COLOUR = 0.1  # Of its pixels. On the validation photos, this doubts no right answer.
# A qualifier's fit. For "next to", these are gaps of about one and two sizes of the larger thing.
_AGREES, _DISAGREES = 0.4, 0.15

_MISFITS = {
    "noun": "does not look like the thing that was named",
    "look_alike": "looks more like something else than the thing that was named",
    "own_name": "does not look like the thing that was taught",
    "colour": "does not have the colour that was named",
    "description": "does not fit the description",
    "depth": "lies off the point in 3D",
    "in_the_way": "lies behind another thing on the point",
    "verb": "does not suit the verb",
    "excluded": "is what the sentence excludes",
    "reply": "does not fit the reply",
    **dict.fromkeys(["relation", "more_relations"], "does not stand where the sentence says"),
    **dict.fromkeys(
        ["extreme", "more_extremes"], "is not the one of its kind that the sentence picks out"
    ),
}


class Verdict(NamedTuple):
    """A status, and why it is not `RESOLVED`."""

    status: Status
    reasons: tuple[Reason, ...] = ()


def judge(finding: Finding, limits: AnswerConfig) -> Verdict:
    """`RESOLVED` takes a sure box, with no rival, of which every word has been checked."""
    if finding.mention.kind == "place":
        return _of_a_place(finding)
    belief, scene = finding.belief, finding.scene
    if not len(belief.objects):
        way_out = (off_the_point(scene),) if scene.gesture else ()
        return Verdict(Status.NOT_FOUND, finding.doubts or way_out)
    if _is_nothing_like_it(finding):
        return Verdict(Status.NOT_FOUND, (Cause.NOTHING_LIKE_IT.of(finding.mention.noun),))
    # Not the pick's own chance: the ensemble may have picked a less likely box.
    if belief.is_calibrated and belief.chances.max() < limits.min_confidence:
        return Verdict(Status.NOT_FOUND, (Cause.NOTHING_FITS.of(), _why_unlikely(finding)))
    doubts = (*_words_in_doubt(finding), *finding.doubts, *_box_in_doubt(finding, limits))
    doubts = doubts or (*_points_at_the_excluded(finding), *_arm_in_doubt(finding))
    doubts = doubts or (*_noun_in_doubt(finding), *misses_the_pick(finding))
    doubts = doubts or (*leads_to_another(finding), *_colour_in_doubt(finding))
    return Verdict(Status.AMBIGUOUS if doubts else Status.RESOLVED, doubts)


def is_contradicted(finding: Finding, row: int) -> bool:
    """Say whether the picture disagrees with anything that was said of an object."""
    fits = (finding.belief.objects.column(q.column)[row] for q in finding.qualifiers)
    return any(fit < _DISAGREES for fit in fits)


def _is_nothing_like_it(finding: Finding) -> bool:
    """No box is likelier meant than not, and neither DETR nor the scorer sees the noun in any."""
    belief, objects = finding.belief, finding.belief.objects
    if not (belief.is_calibrated and objects.is_named and belief.none > 0.5):
        return False
    if finding.has_a_reply:  # It may have turned to a thing of another kind.
        return False
    is_like_it = objects.column("noun") >= _TRACE
    is_like_it |= expit(objects.column("name_score")) >= _TRACE
    return not is_like_it.any()


def _words_in_doubt(finding: Finding) -> list[Reason]:
    reasons, is_singled_out = [], _is_singled_out(finding)
    for qualifier in finding.qualifiers:
        fit = finding.belief.objects.column(qualifier.column)[0]  # NaN if nothing could test it.
        if fit < _DISAGREES and (qualifier.outranks_the_point or not is_singled_out):
            reasons.append(Cause.CONTRADICTED.of(qualifier.words))
        elif not (fit >= _AGREES or is_singled_out):
            reasons.append(Cause.UNCHECKED.of(qualifier.words))
    return reasons


def _points_at_the_excluded(finding: Finding) -> list[Reason]:
    """In "anything but that" the point says nothing for the object next to it."""
    objects = finding.belief.objects
    is_nearer = (objects.column("excluded") < _AGAINST) & (objects.misses < _miss(finding))
    if finding.mention.noun or not (finding.qualifiers and is_nearer.any()):
        return []
    return [Cause.LIKELIEST_MISFITS.of(objects[is_nearer].labels[0], _MISFITS["excluded"])]


def _arm_in_doubt(finding: Finding) -> list[Reason]:
    gesture = finding.scene.gesture
    is_doubtful = gesture and gesture.confidence < _LIKELY_ARM and not finding.mention.noun
    return [Cause.DOUBTFUL_ARM.of()] if is_doubtful else []


def _noun_in_doubt(finding: Finding) -> list[Reason]:
    """With no point the noun is all the evidence, so a detector and the scorer must both see it.

    In rooms unlike COCO's, DETR is sure that a lantern is a bottle.
    """
    belief, objects, mention = finding.belief, finding.belief.objects, finding.mention
    is_by_the_noun = belief.is_calibrated and objects.is_named and not finding.scene.gesture
    if not is_by_the_noun or finding.has_a_reply:
        return []
    if objects.is_denied_the_noun[0] or not objects.is_taken_for(mention.english)[0]:
        return [Cause.BEST_MISFITS.of(objects.labels[0], _MISFITS["noun"])]
    return []


def _colour_in_doubt(finding: Finding) -> list[Reason]:
    """A good point must not carry a thing whose pixels and scorer both deny the colour."""
    objects = finding.belief.objects
    lacks_it = objects.column("colour")[0] < _HAS_THE_COLOUR
    if not lacks_it or objects.column("looks_score")[0] > 0 or finding.has_a_reply:
        return []
    return [Cause.BEST_MISFITS.of(objects.labels[0], _MISFITS["colour"])]


def _is_singled_out(finding: Finding) -> bool:
    """A clear point runs to the first box. Any rival on that point is a doubt of its own."""
    gesture = finding.scene.gesture
    return bool(gesture and gesture.confidence >= CLEAR_ARM and _miss(finding) <= MISS)


def _box_in_doubt(finding: Finding, limits: AnswerConfig) -> list[Reason]:
    belief, chance = finding.belief, finding.confidence
    is_unsure = chance < limits.resolved_confidence
    if finding.members:  # A rival that is in the set is no cause for doubt.
        return [_why_unlikely(finding)] if is_unsure else []
    if len(belief.objects) == 1 or (is_unsure and belief.none > 1 - belief.none - chance):
        return [_why_unlikely(finding)] if is_unsure else []
    rival, rivals_chance = belief.objects.labels[1], belief.chances[1]
    # That the detector is surer of one cup than of another says little about which was meant.
    ratio = limits.ambiguity_ratio if finding.scene.gesture else limits.ambiguity_ratio / 2
    if rivals_chance > chance:
        return [Cause.LIKELIER_RIVAL.of(rival)]
    if rivals_chance >= ratio * chance:
        return [Cause.EQUAL_RIVAL.of(rival)]
    return [Cause.POSSIBLE_RIVAL.of(rival)] if is_unsure else []


def _why_unlikely(finding: Finding) -> Reason:
    """Say why the first box may be wrong, where that is not another box's doing."""
    belief, gesture = finding.belief, finding.scene.gesture
    labels = belief.objects.labels
    against = {n: float(odds[0]) for n, odds in belief.contributions.items() if n != "pointing"}
    if against and against[worst := min(against, key=lambda name: against[name])] < _AGAINST:
        return Cause.BEST_MISFITS.of(labels[0], _MISFITS.get(worst, f"is doubted by '{worst}'"))
    for name in filter(_MISFITS.__contains__, against):
        odds = np.nan_to_num(belief.contributions[name])
        otherwise_likeliest = int(np.argmax(belief.chances * np.exp(-odds.clip(-50))))
        if odds[otherwise_likeliest] < _AGAINST:
            return Cause.LIKELIEST_MISFITS.of(labels[otherwise_likeliest], _MISFITS[name])
    if gesture and _miss(finding) > MISS:
        return off_the_point(finding.scene)
    if gesture and gesture.confidence < CLEAR_ARM:
        return Cause.DOUBTFUL_ARM.of()
    return Cause.FAINT.of(labels[0])


def _miss(finding: Finding) -> float:
    return float(finding.belief.objects.misses[0])


def _of_a_place(finding: Finding) -> Verdict:
    if finding.spot is None:
        return Verdict(Status.NOT_FOUND)
    if np.trace(finding.spot.covariance) >= _SURE_OF_A_PLACE**2:
        return Verdict(Status.AMBIGUOUS, (Cause.UNCERTAIN_SPOT.of(),))
    doubts = tuple(_arm_in_doubt(finding))
    return Verdict(Status.AMBIGUOUS if doubts else Status.RESOLVED, doubts)
