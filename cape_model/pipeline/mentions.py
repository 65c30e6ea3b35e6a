"""Answers every mention of a sentence: objects, sets of them, and places."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cape_model.config import AnswerConfig
from cape_model.core.answer import Answer, Missing, Status
from cape_model.core.geometry import box_areas, pairwise_iou, shared_areas, triple
from cape_model.core.referent import Referent
from cape_model.core.scene import Scene
from cape_model.core.utterance import Utterance
from cape_model.gesture.ray import pointing_ray
from cape_model.pipeline.dialogue.asking import with_question
from cape_model.ranking.verdicts import candidate_of
from cape_model.resolver import Resolver
from cape_model.space.places import spot_of
from cape_model.space.referents import noted, with_box, with_referent

Resolve = Callable[[Scene, Utterance], Answer]

_MEMBER = 0.3  # By the words alone, the share of the best chance from which an object is of a set.
_AROUND_THE_POINT = 15.0  # Degrees.
_SURE_OF_A_PLACE = 0.5  # Metres of spread.


class Found(NamedTuple):
    """One mention's answer, and which of the scenes it is from."""

    scene: int
    answer: Answer


def answer_photo(resolver: Resolver, scene: Scene, said: Utterance) -> Answer:
    """Answer a whole sentence about one image, with a question if it is unsure."""

    def resolve(at: Scene, part: Utterance) -> Answer:
        return resolver.resolve(at.image, part, at.gesture, depth=at.depth)

    if said.refusal or not said.mentions:
        return resolve(scene, said)
    found = answer_mentions(said, [scene], resolve, resolver.config.answer)
    return with_question(combined(said, found).answer, scene.image, said.language)


def answer_mentions(
    said: Utterance, scenes: Sequence[Scene], resolve: Resolve, limits: AnswerConfig
) -> list[Found]:
    """Give each mention its own scene, in order. With fewer, the one that gains most takes one."""

    def ask(index: int, at: int, *, is_pointed: bool = True) -> Found:
        scene = scenes[at] if is_pointed else replace(scenes[at], gesture=None)
        return Found(at, answer_mention(said, index, scene, resolve, limits))

    count = len(said.mentions)
    if len(scenes) >= count or not scenes[0].gesture:
        return [ask(index, min(index, len(scenes) - 1)) for index in range(count)]
    # A later mention cannot take an earlier point, so each has only the points that leave enough.
    by_words = [ask(index, len(scenes) - 1, is_pointed=False) for index in range(count)]
    found, first = list(by_words), 0
    for at in range(len(scenes)):
        pointed = {index: ask(index, at) for index in range(first, count - len(scenes) + at + 1)}
        taker = max(
            pointed, key=lambda index: _sureness(pointed[index]) - _sureness(by_words[index])
        )
        found[taker], first = pointed[taker], taker + 1
    return found


def combined(said: Utterance, found: Sequence[Found]) -> Found:
    """Return what goes on `referent_box`, with all the referents."""
    first = found[said.mentions.index(said.target) if said.target else 0]
    referents = tuple(referent for one in found for referent in one.answer.referents)
    return first._replace(answer=replace(first.answer, referents=referents))


def answer_mention(
    said: Utterance, index: int, scene: Scene, resolve: Resolve, limits: AnswerConfig
) -> Answer:
    """Answer one mention in one scene."""
    mention = said.mentions[index]
    about = Referent(
        status=Status.NOT_FOUND,
        role=mention.role,
        kind=mention.kind,
        mention=index,
        words=mention.noun,
    )
    if mention.kind == "place":
        return _place(said, about, scene)
    alone = replace(said, mentions=(mention,))
    answer = resolve(scene, alone)
    if mention.plural and answer.referent:
        by_words = (
            resolve(replace(scene, gesture=None), alone)
            if scene.gesture and mention.noun
            else answer
        )
        if members := _members(answer, by_words, limits):
            return replace(
                members,
                referents=tuple(
                    replace(r, role=about.role, mention=index, words=about.words)
                    for r in members.referents
                ),
            )
    return with_referent(answer, about)


def _sureness(found: Found) -> float:
    return max(referent.confidence for referent in found.answer.referents)


def _members(answer: Answer, by_words: Answer, limits: AnswerConfig) -> Answer | None:
    """Return the set, or None if it is one box. A rival that is in it is no cause for doubt."""
    if not (answer.belief and by_words.belief and len(by_words.belief.objects)):
        return None
    objects, fitting = answer.belief.objects, by_words.belief
    like = fitting.objects.xyxy[fitting.chances >= _MEMBER * fitting.chances.max()]
    is_member = (pairwise_iou(like, objects.xyxy) >= 0.5).any(axis=0)
    is_member &= ~(
        np.fmin(objects.column("h2f_miss"), objects.column("w2f_miss")) > _AROUND_THE_POINT
    )
    areas = box_areas(objects.xyxy)
    shared = shared_areas(objects.xyxy, objects.xyxy) / np.minimum(areas, areas[:, None])
    rows = [0]
    for row in np.flatnonzero(is_member)[int(is_member[0]) :].tolist():
        rows += [row] * bool((shared[row, rows] < 0.7).all())  # Not a part, nor the whole heap.
    if not is_member[0] or len(rows) == 1:
        return None
    chance = min(float(answer.belief.chances[is_member].sum()), 1.0)
    is_sure = chance >= limits.resolved_confidence or not answer.belief.can_doubt
    status = Status.RESOLVED if is_sure else Status.AMBIGUOUS
    members = [replace(candidate_of(answer.belief, row), confidence=chance) for row in rows]
    detail = f"one of {len(rows)} objects, which `referents` lists"
    return replace(
        answer,
        status=status,
        referent=members[0],
        detail=detail if is_sure else noted(detail, answer.detail),
        referents=tuple(with_box(Referent(status=status, ray=answer.ray), one) for one in members),
    )


def _place(said: Utterance, about: Referent, scene: Scene) -> Answer:
    ray = pointing_ray(scene.gesture, scene.depth) if scene.gesture and scene.depth else None
    spot = spot_of(ray, scene.depth) if ray and scene.depth else None
    if about.words:
        about = replace(about, detail=f"'{about.words}' names a place, which is not looked for")
    elif not scene.gesture:
        about = replace(about, detail="nobody points")
    elif not spot:
        lack = (
            "there is no depth"
            if not scene.depth
            else "the ray meets no surface"
            if ray
            else "the depth does not show the arm"
        )
        about = replace(
            about, ray=ray, confidence=scene.gesture.confidence / 2, detail=f"no position: {lack}"
        )
    else:
        is_sure = np.trace(spot.covariance) < _SURE_OF_A_PLACE**2
        notes = ["the spot is uncertain"] * (not is_sure) + ["the floor is not seen there"] * (
            not spot.is_seen
        )
        about = replace(
            about,
            status=Status.RESOLVED if is_sure else Status.AMBIGUOUS,
            detail="; ".join(notes),
            confidence=scene.gesture.confidence,
            position=triple(spot.position),
            covariance=tuple(spot.covariance.ravel().tolist()),
            ray=ray,
        )
    missing = (Missing.NOTHING if scene.gesture else Missing.POINTING) | (
        Missing.NOTHING if about.position else Missing.DEPTH
    )
    return Answer(
        status=Status.NOT_FOUND,
        sentence=said.text,
        detail=noted("a place has no box: see `referents`", about.detail),
        missing=missing,
        gesture=scene.gesture,
        ray=ray,
        image_size=scene.size,
        referents=(about,),
    )
