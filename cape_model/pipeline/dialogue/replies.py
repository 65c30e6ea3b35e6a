"""A reply as more evidence for the belief of the answer that it follows."""

from dataclasses import replace

import numpy as np

from cape_model.config import AnswerConfig
from cape_model.core.answer import Answer, Status
from cape_model.core.belief import Belief
from cape_model.core.geometry import SAME_OBJECT_IOU, Array, Box, pairwise_iou
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention, Utterance
from cape_model.cues.colours import Colour
from cape_model.cues.relations import extreme_fits, relation_fits, seen_by_the_camera
from cape_model.ranking import verdicts

# There are no recorded dialogues to fit these on. They are how often a reply is taken to name an
# object that is not meant, and to choose an option although none of the objects is meant.
_SLIP, _PLAYING_ALONG = 0.02, 0.1
_EQUAL = 0.5  # The share of the best chance from which an object might as well have been offered.
_CONTENDER = 0.25  # The share of the best chance from which an object was in the running.


def ruled_out(earlier: Answer, said: Utterance) -> list[Box]:
    """Return the boxes that a reply rejects. "No" to a choice rejects all, "no, the cup" none."""
    if not (earlier.referent and earlier.belief):
        return []
    mention, offered = said.target, max(len(earlier.options), 1)
    if said.rejects_all or (said.act == "correction" and not mention):
        return earlier.belief.objects[:offered].boxes
    is_beside_it = mention and mention.anchor and not mention.anchor.noun
    denies = said.act == "correction" and offered == 1
    is_other = mention and (mention.extreme == "other" or is_beside_it)
    return [earlier.referent.box] if denies or is_other else []


def needs_another_look(earlier: Answer, before: Mention, reply: Mention | None) -> bool:
    """Say whether a reply tells of something that the belief has no evidence about."""
    if reply is None:
        return False
    if not (earlier.referent and earlier.belief) or (reply.anchor and reply.anchor.noun):
        return True
    is_offered = any(_is_same_noun(reply, option) for option in earlier.options)
    is_new_noun = reply.noun and not (is_offered or _is_same_noun(reply, before))
    return bool(is_new_noun or (reply.description and not (reply.noun or reply.colours)))


def merged(before: Mention, reply: Mention) -> Mention:
    """Return what is asked for, after both: "the cup", then "the red one", is the red cup."""
    reply = replace(
        reply, role=before.role, extreme="" if reply.extreme == "other" else reply.extreme
    )
    if reply.noun or not before.noun:
        return reply
    description = f"{reply.description} {before.noun}" if reply.description else before.description
    colours = reply.colours or before.colours
    return replace(
        reply, noun=before.noun, english=before.english, description=description, colours=colours
    )


def without(answer: Answer, boxes: list[Box], limits: AnswerConfig) -> Answer:
    """Return a fresh answer with the boxes ruled out."""
    if not (boxes and answer.belief):
        return answer
    return verdicts.conclude(answer, _without(answer.belief, boxes), [], limits)


def weigh_reply(earlier: Answer, said: Utterance, scene: Scene, limits: AnswerConfig) -> Answer:
    """Rank the earlier answer's objects again."""
    draft = replace(earlier, sentence=said.text, referents=())
    if not (belief := earlier.belief):
        return replace(draft, status=Status.NOT_FOUND, referent=None, alternatives=())
    fits = _fits(earlier, belief, said, scene) if len(belief.objects) else None
    if fits is not None:
        belief = belief.updated("reply", np.log(np.maximum(fits, _SLIP)), np.log(_PLAYING_ALONG))
    belief = _without(belief, ruled_out(earlier, said))
    return verdicts.conclude(draft, belief, [f"follows {earlier.sentence!r}"], limits)


def _without(belief: Belief, boxes: list[Box]) -> Belief:
    is_out = (pairwise_iou(boxes, belief.objects.xyxy) >= SAME_OBJECT_IOU).any(axis=0)
    # To have been sure and wrong is itself a sign that the thing has no box.
    surprise = _PLAYING_ALONG * belief.chances[is_out].sum() / max(belief.none, 1e-9)
    return belief.updated("reply", np.where(is_out, -np.inf, 0), np.log1p(surprise))


def _fits(earlier: Answer, belief: Belief, said: Utterance, scene: Scene) -> Array | None:
    """Return how well each object fits the reply, or None if it tells none from another."""
    objects, rows, options = belief.objects, np.arange(len(belief.objects)), earlier.options
    if (reply := said.target) is None:
        return 1.0 * (rows == 0) if said.act == "confirm" and len(options) == 1 else None
    if 0 < reply.ordinal <= len(options):
        return 1.0 * (rows == reply.ordinal - 1)
    extreme = seen_by_the_camera(reply.extreme, reply)
    # With four like cups and three offered, "the left one" may be the fourth.
    has_more = (belief.chances[len(options) :] >= _EQUAL * belief.chances.max()).any()
    for row, option in enumerate([] if extreme and has_more else options):
        is_same = option.colours == reply.colours if option.colours else option.extreme == extreme
        if _is_same_noun(reply, option) if option.noun else is_same:
            return 1.0 * (rows == row)

    parts = [Colour().measure(scene, objects, reply)]
    if reply.anchor and not reply.anchor.noun:
        relation = seen_by_the_camera(reply.relation, reply)
        parts.append(relation_fits(objects.xyxy, 1.0 * (rows == 0), relation))
    is_in = ~(pairwise_iou(ruled_out(earlier, said), objects.xyxy) >= SAME_OBJECT_IOU).any(axis=0)
    presence = is_in * belief.chances * np.nan_to_num(parts[0], nan=1)
    presence = np.minimum(presence / presence.max(initial=1e-12) / _CONTENDER, 1)
    presence = np.where(is_in & (rows < len(options)) & (not reply.colours), 1, presence)
    parts.append(presence * extreme_fits(scene, objects, presence, extreme))
    if not (said_of := [part for part in parts if not np.isnan(part).all()]):
        return None
    fits = np.prod(said_of, axis=0)
    return fits / fits.max() if fits.max() > _CONTENDER else fits


def _is_same_noun(first: Mention, second: Mention) -> bool:
    return bool(first.english) and first.english.split()[-1:] == second.english.split()[-1:]
