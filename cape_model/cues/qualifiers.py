"""Tests the words that narrow a mention down, so that none is dropped unseen.

A thing that the words name, as an anchor or as what is not meant, is looked for as a mention of
its own. So it has a chance of not being there, and its own words are tested in turn.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cape_model.core.belief import Belief
from cape_model.core.finding import CHECK, Finding, Qualifier
from cape_model.core.geometry import Array, box_areas, shared_areas
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.core.words import words_of
from cape_model.cues.relations import (
    extreme_fits,
    extremes_of,
    is_flanked,
    is_to_that_side,
    of_its_kind,
    relation_fits,
    seen_by_the_camera,
)

ByWords = Callable[[Mention], Finding]

_SLIP = 0.02  # How often a speaker is taken to name a side or a neighbour that does not hold. Set.
_UNTOLD = 0.3  # A fit that the verdict takes as neither borne out nor contradicted.
_IN_VIEW = 0.5  # A thing is found if it is likelier than not that some box holds it.
_CONTENDER = 0.25  # The share of the best chance from which a box counts fully as such a thing.
_INSIDE = 0.7  # The share of a box that must lie in an excluded thing for it to be a part of that.
_MOST_THINGS = 4  # Each takes the scorer a few crops. Any further ones stay unchecked.


def with_qualifiers(
    scene: Scene, objects: Objects, mention: Mention, by_words: ByWords
) -> tuple[Objects, tuple[Qualifier, ...]]:
    """Add a column for each qualifier's fit, and log-odds for those that no standard cue reads."""
    tests = _Tests(scene, objects, mention, by_words)
    for index, (relation, anchor) in enumerate(mention.relations):
        tests.relation(relation, anchor, has_a_cue=index == 0)
    for index, extreme in enumerate(extremes_of(mention)):
        tests.extreme(extreme, has_a_cue=index == 0)
    for excluded in mention.excludes:
        tests.exclusion(excluded)
    qualifiers = (*tests.qualifiers, *map(Qualifier, mention.untestable))
    return objects.with_columns(**tests.columns), qualifiers


def unscored_looks(mention: Mention, belief: Belief) -> list[Qualifier]:
    """Return words such as "striped", if no scorer has held them against the first box."""
    plain = words_of(" ".join([mention.noun, *mention.colours]))
    looks = words_of(mention.description)
    # The colours are in English, and the description may not be, so only their number tells.
    if len(looks) <= len(plain) or np.isfinite(belief.objects.column("scorer_score")[:1]).all():
        return []
    return [Qualifier(mention.description)]


class _Tests:
    """Collects one mention's qualifiers and their columns."""

    def __init__(self, scene: Scene, objects: Objects, mention: Mention, by_words: ByWords) -> None:
        self._scene, self._objects, self._mention = scene, objects, mention
        self._by_words, self._things_sought = by_words, 0
        self.qualifiers: list[Qualifier] = []
        self.columns: dict[str, Array] = {}

    def relation(self, relation: str, anchor: Mention, *, has_a_cue: bool) -> None:
        words = f"{relation} {anchor.words or 'it'}"
        found = self._find(anchor)
        if not found or found.belief.none > _IN_VIEW:
            self.qualifiers.append(Qualifier(words))
            return
        relation = seen_by_the_camera(relation, self._mention)
        anchors = found.belief.objects.xyxy
        fits = relation_fits(self._objects.xyxy, anchors, _presence(found), relation)
        self._record(words, fits, outranks_the_point=True)
        if not has_a_cue:
            self._weigh("more_relations", np.maximum(fits, _SLIP))

    def extreme(self, extreme: str, *, has_a_cue: bool) -> None:
        scene, objects = self._scene, self._objects
        presence = of_its_kind(scene, objects)
        fits = extreme_fits(scene, objects, presence, extreme)
        if extreme == "middle":
            fits = fits * is_flanked(objects.xyxy, presence)
        is_borne_out = is_to_that_side(objects.xyxy, presence, scene.size, extreme)
        self._record(extreme, fits * np.maximum(is_borne_out, _UNTOLD), outranks_the_point=False)
        if not has_a_cue:
            self._weigh("more_extremes", np.maximum(fits, _SLIP))

    def exclusion(self, excluded: Mention) -> None:
        words, mention = f"not {excluded.words or 'that one'}", self._mention
        if mention.noun and not excluded.noun:  # "The cup, not the red one" excludes red cups.
            looks = f"{excluded.description} {mention.noun}".strip()
            excluded = replace(excluded, noun=mention.noun, english=mention.english)
            excluded = replace(excluded, description=looks)
        found = self._find(excluded)
        if not (found and found.considered and len(found.belief.objects)):
            self.qualifiers.append(Qualifier(words))
            return
        things, presence = found.belief.objects, _presence(found)
        if excluded.words == excluded.noun:  # Then it is every thing of that kind.
            presence = np.maximum(presence, things.best_of("noun"))
        own = self._objects.xyxy
        is_inside = shared_areas(own, things.xyxy) >= _INSIDE * box_areas(own)[:, None]
        is_sizeable = box_areas(own)[:, None] >= 0.1 * box_areas(things.xyxy)
        fits = 1 - (is_inside * is_sizeable * presence).max(axis=1)
        self._record(words, fits, outranks_the_point=True)
        self._weigh("excluded", fits)

    def _find(self, thing: Mention) -> Finding | None:
        """What could not be checked of that thing is not checked of this mention either."""
        self._things_sought += 1
        if self._things_sought > _MOST_THINGS or not len(self._objects):
            return None
        found = self._by_words(replace(thing, sentence=thing.words))
        self.qualifiers += [qualifier for qualifier in found.qualifiers if not qualifier.column]
        return found

    def _record(self, words: str, fits: Array, *, outranks_the_point: bool) -> None:
        column = f"{CHECK}{len(self.qualifiers)}"
        self.columns[column] = fits
        self.qualifiers.append(Qualifier(words, column, outranks_the_point))

    def _weigh(self, name: str, fits: Array) -> None:
        with np.errstate(divide="ignore"):
            self.columns[name] = self.columns.get(name, 0) + np.log(fits)


def _presence(found: Finding) -> Array:
    """Say how surely each box is a thing that fits. There may be several such things."""
    chances = found.belief.chances
    among_its_like = np.minimum(chances / (_CONTENDER * chances.max()), 1)
    return among_its_like * min(chances.sum() / _IN_VIEW, 1)
