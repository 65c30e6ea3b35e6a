"""A reply as more evidence about the finding of the answer that it follows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cape_model.core.belief import Belief
from cape_model.core.finding import Finding, Rival, Weigh
from cape_model.core.geometry import SAME_OBJECT_IOU, Box, pairwise_iou
from cape_model.core.reasons import Cause, Reason
from cape_model.core.utterance import Mention, Utterance
from cape_model.dialogue.conversation import Exchange, Turn
from cape_model.dialogue.options import (
    CONTENDER,
    Describe,
    has_noun,
    is_beside_it,
    option_named,
    reply_fits,
)
from cape_model.ranking.rivals import among_rivals

# There are no recorded dialogues to fit these on.
_SLIP = 0.02  # How often a reply is taken to name an object that is not meant.
_PLAYING_ALONG = 0.1  # How often it is taken to choose an option although none is meant.
_ELSEWHERE = 0.1  # When a box is wrong, how often the thing has no box; and is off the point.


@dataclass(frozen=True)
class Reply:
    """A sentence, and the turn that it follows."""

    said: Utterance
    earlier: Turn
    weigh: Weigh
    describe: Describe

    def exchange(self, fresh_points: Sequence[Rival]) -> Exchange:
        """Return the earlier exchange with this reply weighed in."""
        said, before = self.said, self.earlier.exchange
        if said.wants_repeat:
            return before
        before = replace(before, opening=self._opening())
        if said.act == "confirm" and self.earlier.answer.is_unclear:  # It only says to get it.
            return before.with_finding(self._finding.following(self.earlier.answer.sentence))
        ruled_out = (*before.ruled_out, *self._rejected_boxes())
        wanted = _merged(self._finding.mention, self._beyond_the_options())
        if fresh_points and not self._goes_by_the_question():
            finding = _without(among_rivals(fresh_points, wanted, self.weigh), ruled_out)
        elif self._needs_another_look():
            finding = _without(among_rivals(self._earlier_scenes(), wanted, self.weigh), ruled_out)
        else:
            finding = replace(self._reweighed(ruled_out), mention=wanted)
        finding = finding.following(self.earlier.answer.sentence)
        return replace(before.with_finding(finding), ruled_out=ruled_out)

    @property
    def _finding(self) -> Finding:
        return self.earlier.exchange.finding

    @property
    def _offered(self) -> list[Box]:
        """The boxes that the earlier answer put forward."""
        answer = self.earlier.answer
        count = max(len(answer.options), len(self._finding.members), 1) if answer.found else 0
        return self._finding.belief.objects[:count].boxes

    @property
    def _rivals_out_of_view(self) -> tuple[Reason, ...]:
        return tuple(d for d in self._finding.doubts if d.cause == Cause.RIVAL_OUT_OF_VIEW)

    def _option(self, mention: Mention | None) -> int | None:
        options = self.earlier.answer.options
        return option_named(mention, self._finding, options) if mention else None

    def _opening(self) -> Utterance:
        """A reply with a verb asks for the thing, as does one that takes up "Shall I get it?"."""
        said, opening = self.said, self.earlier.exchange.opening
        if said.mentions and not said.asks_for_a_thing:
            return said
        doubt = said.doubt if said.mentions else 0.0
        has_a_verb = said.act == "request" and not said.is_fragment
        if has_a_verb or self.earlier.answer.is_unclear:
            return replace(opening, act="request", doubt=doubt)
        return replace(opening, doubt=doubt if opening.asks_for_a_thing else 0.0)

    def _goes_by_the_question(self) -> bool:
        """No point can change what "yes", "the last one" or "both" means."""
        reply = self.said.target
        return bool(self._chosen_boxes()) and (reply is None or reply.plural or reply.ordinal != 0)

    def _rejected_boxes(self) -> list[Box]:
        """A bare "no" to a choice rejects all of it, and "no, the cup" none."""
        said, reply, offered = self.said, self.said.target, self._offered
        if said.rejects_all or (said.act == "correction" and not reply):
            return offered
        if not reply:
            return []
        named = [self._option(excluded) for excluded in reply.excludes]
        if rejected := [offered[row] for row in named if row is not None]:
            return rejected
        if any(doubt.about[1] == reply.extreme for doubt in self._rivals_out_of_view):
            return offered
        insists = self._option(reply) == 0 and not said.says_no  # "I mean the cup."
        denies = said.act == "correction" and len(offered) == 1 and not insists
        return offered[:1] if denies or reply.extreme == "other" or is_beside_it(reply) else []

    def _beyond_the_options(self) -> Mention:
        """Return the reply's mention without the words that only speak of the earlier answer."""
        reply = self.said.target or Mention()
        if is_beside_it(reply):
            reply = replace(reply, relation="", anchor=None)
        return replace(
            reply,
            extreme="" if reply.extreme == "other" else reply.extreme,
            ordinal=0 if self._option(reply) is not None else reply.ordinal,
            excludes=tuple(other for other in reply.excludes if self._option(other) is None),
        )

    def _needs_another_look(self) -> bool:
        """Say whether the reply tells of something that the belief has no evidence about."""
        if self.said.target is None or self._option(self.said.target) is not None:
            return False
        reply, before = self._beyond_the_options(), self._finding.mention
        if not self._offered or reply.relations or reply.excludes or reply.more_extremes:
            return True
        if reply.noun and not has_noun(reply, before.english):
            return not is_beside_it(self.said.target)
        is_described = reply.description.lower() != reply.noun.lower() and not reply.colours
        return is_described and len(self._offered) == 1

    def _earlier_scenes(self) -> list[Rival]:
        """New words may mean a thing that lies nowhere near the point."""
        scene = self._finding.scene
        pointed = [Rival(1 - _ELSEWHERE, lambda: scene)] if scene.gesture else []
        return [*pointed, Rival(_ELSEWHERE, scene.without_the_point)]

    def _reweighed(self, ruled_out: Sequence[Box]) -> Finding:
        """Rank the earlier objects again. To choose one is to check all that was said of it."""
        finding, reply = _without(self._finding, ruled_out), self.said.target
        boxes = finding.belief.objects.boxes
        is_offered = np.array([box in self._offered for box in boxes], dtype=bool)
        if chosen := [box for box in self._chosen_boxes() if box in boxes]:
            fits = np.array([float(box in chosen) for box in boxes])
        elif reply and boxes:
            fits = reply_fits(reply, finding, is_offered, self._offered, self.describe)
        else:
            return finding
        if np.isnan(fits).all():
            return finding.with_unchecked(reply) if reply else finding

        belief = _levelled(finding.belief, is_offered)
        belief = belief.updated("reply", np.log(np.maximum(fits, _SLIP)), np.log(_PLAYING_ALONG))
        fitting = [box for box, fit in zip(boxes, fits, strict=True) if fit > CONTENDER]
        rows = tuple(row for row, box in enumerate(belief.objects.boxes) if box in fitting)
        finding = replace(finding, belief=belief, members=rows if chosen[1:] and 0 in rows else ())
        if 0 not in rows:
            misfit = Cause.BEST_MISFITS.of(belief.objects.labels[0], "does not fit the reply")
            return replace(finding, doubts=(misfit,))
        if chosen or len(rows) == 1:
            doubts = () if chosen else self._rivals_out_of_view  # The reply may fit that too.
            return replace(finding, qualifiers=(), doubts=doubts)
        return finding.with_unchecked(reply) if reply else finding

    def _chosen_boxes(self) -> list[Box]:
        """Return the options that the reply takes: by a yes, by name, or with "both"."""
        reply, count = self.said.target, len(self.earlier.answer.options)
        if reply is None:
            return self._offered if self.said.act == "confirm" and count == 1 else []
        if (row := self._option(reply)) is not None:
            return [self._offered[row]]
        takes_all = reply.plural and not reply.words and reply.count in (0, count)
        return self._offered if takes_all and count > 1 else []


def _levelled(belief: Belief, is_offered: np.ndarray) -> Belief:
    """Whoever chooses among the options does not know which of them the robot had favoured."""
    if not is_offered.any():
        return belief
    chances = np.where(is_offered, belief.chances[is_offered].mean(), belief.chances)
    return replace(belief, chances=chances)


def _merged(before: Mention, reply: Mention) -> Mention:
    """Return what is asked for, after both: "the cup", then "the red one", is the red cup."""
    if reply.noun and not has_noun(reply, before.english):
        return replace(reply, role=before.role)
    said = {name: value for name, value in vars(reply).items() if value and name != "role"}
    if not reply.noun and reply.description and before.noun:
        said["description"] = f"{reply.description} {before.noun}"
    said["clauses"] = (*before.clauses, *reply.clauses)
    said["excludes"] = (*before.excludes, *reply.excludes)
    return replace(before, **said)


def _without(finding: Finding, boxes: Sequence[Box]) -> Finding:
    """Rule boxes out. To have believed in them is a sign that the evidence misled."""
    belief, objects = finding.belief, finding.belief.objects
    is_out = (pairwise_iou(list(boxes), objects.xyxy) >= SAME_OBJECT_IOU).any(axis=0)
    if not is_out.any():
        return finding
    misplaced = _ELSEWHERE * belief.chances[is_out].sum()
    # So every other object gets some chance back, by how surely the detectors see it.
    sureness = objects.sureness * ~is_out
    chances = belief.chances * ~is_out + misplaced * sureness / max(sureness.sum(), 1e-9)
    chances /= chances.sum() + belief.none + misplaced
    kept = np.flatnonzero(~is_out)
    order = kept[np.argsort(-chances[kept], kind="stable")]
    return replace(finding, belief=replace(belief, chances=chances)[order], members=())
