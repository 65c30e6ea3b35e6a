"""A finding for every mention of a sentence: objects, sets of them, and places."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from cape_model.core.finding import Finding, Rival, Weigh
from cape_model.core.geometry import box_areas, pairwise_iou, shared_areas
from cape_model.core.reasons import Cause
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.ranking.rivals import among_rivals
from cape_model.ranking.verdicts import is_contradicted

# These are set, and not fitted.
_MEMBER = 0.3  # By the words alone, the share of the best chance from which an object is of a set.
_AROUND_THE_POINT = 15.0  # Degrees.
_STRAY = 0.2  # The share of the best prior under which a point is not meant.
_HEAP = 0.6  # The IoU with all of a set's members from which a box holds them as one heap.
_PART = 0.7  # The share of the smaller of two boxes that they have in common if it is a part.


def weigh_mentions(
    mentions: Sequence[Mention], rivals: Sequence[Rival], weigh: Weigh, it: Finding | None = None
) -> list[Finding]:
    """Give each mention its scene, from `rivals` in the order of time.

    "It" takes no point, unless nothing is settled and nothing else is mentioned: "pick it up".
    """
    if it is None and len(mentions) == 1:
        return _pointed_at(mentions, rivals, weigh)
    kept = [index for index, mention in enumerate(mentions) if not mention.is_it]
    theirs = [_for_mentions(rival, kept) for rival in rivals]
    fresh = iter(_pointed_at([mentions[index] for index in kept], theirs, weigh))
    return [_as_it(it, m, rivals[-1]) if m.is_it else next(fresh) for m in mentions]


def _for_mentions(rival: Rival, indices: Sequence[int]) -> Rival:
    if not (rival.priors and indices):
        return rival
    priors = tuple(rival.priors[index] for index in indices)
    return rival._replace(prior=float(np.mean(priors)), priors=priors)


def _as_it(it: Finding | None, mention: Mention, newest: Rival) -> Finding:
    if it:
        return replace(it, mention=replace(it.mention, role=mention.role))
    scene = newest.scene().without_the_point()
    return Finding(mention=mention, scene=scene, doubts=(Cause.NOTHING_SETTLED.of(),))


def _pointed_at(
    mentions: Sequence[Mention], rivals: Sequence[Rival], weigh: Weigh
) -> list[Finding]:
    if not mentions:
        return []
    first, *others = mentions
    if first.kind == "object" and not (others or first.plural):
        return [among_rivals(rivals, first, weigh)]
    least = _STRAY * max(rival.prior for rival in rivals)
    rivals = [rival for rival in rivals if rival.prior >= least or _is_sure(rival)]
    if len(rivals) >= len(mentions):
        taken = _one_each(rivals, len(mentions))
        return [_weighed(rival.scene(), m, weigh) for rival, m in zip(taken, mentions, strict=True)]
    if not rivals[0].scene().gesture:
        return [_weighed(rivals[0].scene(), mention, weigh) for mention in mentions]
    return _sharing(mentions, rivals, weigh)


def _is_sure(rival: Rival) -> bool:
    gesture = rival.scene().gesture
    return gesture is not None and gesture.confidence >= 0.5


def _one_each(rivals: Sequence[Rival], count: int) -> list[Rival]:
    """Give each mention the point held as it was said or, with no times, the likeliest in turn."""
    if rivals[0].priors:
        chances = np.transpose([rival.priors for rival in rivals])
        return [rivals[index] for index in linear_sum_assignment(-np.log(chances))[1]]
    likeliest = sorted(range(len(rivals)), key=lambda index: -rivals[index].prior)[:count]
    return [rivals[index] for index in sorted(likeliest)]


def _sharing(mentions: Sequence[Mention], rivals: Sequence[Rival], weigh: Weigh) -> list[Finding]:
    """With fewer points than mentions, each goes to the mention that gains most from it.

    Word times leave it only the mentions that were said at about its time.
    """
    by_words = [_weighed(rivals[-1].scene().without_the_point(), m, weigh) for m in mentions]
    findings, first_free = list(by_words), 0
    for at, rival in enumerate(rivals):
        # A later mention cannot take an earlier point, so enough must be left for the later points.
        takers = list(range(first_free, len(mentions) - len(rivals) + at + 1))
        if rival.priors:
            least = _STRAY * max(rival.priors[index] for index in takers)
            takers = [index for index in takers if rival.priors[index] >= least]
        pointed = {index: _weighed(rival.scene(), mentions[index], weigh) for index in takers}
        taker = max(takers, key=lambda n: pointed[n].confidence - by_words[n].confidence)
        findings[taker], first_free = pointed[taker], taker + 1
    return findings


def _weighed(scene: Scene, mention: Mention, weigh: Weigh) -> Finding:
    finding = weigh(scene, mention)
    if not (mention.plural and len(finding.belief.objects)):
        return finding
    has_both = scene.gesture and mention.noun
    return _as_a_set(finding, weigh(scene.without_the_point(), mention) if has_both else finding)


def _as_a_set(finding: Finding, by_words: Finding) -> Finding:
    """Take all objects that fit the words and, if someone points, lie around the point."""
    objects, fitting = finding.belief.objects, by_words.belief
    like = fitting.objects.xyxy[fitting.chances >= _MEMBER * fitting.chances.max(initial=0)]
    is_member = (pairwise_iou(like, objects.xyxy) >= 0.5).any(axis=0)
    is_member &= ~(objects.misses > _AROUND_THE_POINT)
    is_member &= [not is_contradicted(finding, row) for row in range(len(objects))]
    areas = box_areas(objects.xyxy)
    shared = shared_areas(objects.xyxy, objects.xyxy) / np.minimum(areas, areas[:, None])
    members: list[int] = []
    chances = finding.belief.chances.copy()
    for row in np.flatnonzero(is_member).tolist():
        if (shared[row, members] < _PART).all():
            members.append(row)
        else:  # It is a part of a member, or the whole heap, and its chance is the set's.
            chances[members[0]] += chances[row]
            chances[row] = 0
    if not (is_member[0] and members[1:]):
        return finding
    belief = replace(finding.belief, chances=chances)
    hull = np.r_[objects.xyxy[members, :2].min(axis=0), objects.xyxy[members, 2:].max(axis=0)]
    as_one = is_member * pairwise_iou(hull, objects.xyxy)[0]
    as_one[members] = 0
    if as_one.max() < _HEAP:
        return replace(finding, belief=belief, members=tuple(members))
    heap = int(as_one.argmax())  # A detector sees them as one thing, as it does a bunch of bananas.
    chances[heap], chances[members] = chances[members].sum(), 0
    return replace(finding, belief=belief[[heap, *(n for n in range(len(objects)) if n != heap)]])
