"""Requests with known answers, the hard ones among them: without those it would never doubt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cape_model.core.geometry import SAME_OBJECT_IOU, Array, pairwise_iou
from cape_model.core.images import size_of
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Handling, Mention
from cape_model.cues.furniture import FURNITURE
from cape_model.cues.layout import margins
from cape_model.lab.pair import rooms
from cape_model.lab.pair.photos import Photo, Thing
from cape_model.lab.pair.pointers import WAYS, Pointers
from cape_model.lab.pair.speaker import Speaker
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer
from cape_model.training.pair.examples import Example, described, example_of, named, with_depth

SAYINGS = {
    "nothing": 0.37, "noun": 0.26, "loose noun": 0.04, "unrecognised noun": 0.012,
    "absent noun": 0.058, "colour": 0.06, "other colour": 0.03, "singled out": 0.09,
    "as captioned": 0.04, "by its kind": 0.04,
}  # fmt: skip
_GESTURES_A_SENTENCE = 4
_UNKNOWN_TO_DETR = 0.4  # Most of what people ask for is none of COCO's classes.
_OWL_ALONE, _DETR_ALONE = 0.3, 0.04
_UNSEEN_KEPT = 0.12  # COCO also boxes what is nearly hidden, which few would point at.
# The border cuts a quarter as many of YouRefIt's referents as of COCO's objects. Those people set
# up their own cameras, so for a robot's it is taken as half.
_CUT, _AT_THE_BORDER = 0.5, 0.006
_FURNITURE = 0.12  # Its share of the referents of YouRefIt's training split.
# The shares of no verb, of one that carries, and of one that does not. Set.
_HANDLINGS: tuple[Handling, ...] = ("", "carried", "in place")
_OF_FURNITURE, _OF_THE_REST = (0.45, 0.05, 0.5), (0.45, 0.47, 0.08)
_EMPTY_ROOM = 0.015
_WITH_DEPTH, _MEASURED_ERROR = 0.35, 0.15
_NEAR_NAMES = 6


class Examples:
    """Makes requests about photos in which nobody points."""

    def __init__(
        self,
        proposer: DetrAndOwlProposer,
        speaker: Speaker,
        pointers: Pointers,
        errors_in_depth: Array,
        random: np.random.Generator,
    ) -> None:
        self._proposer, self.speaker, self._pointers = proposer, speaker, pointers
        self._errors_in_depth, self._random = errors_in_depth, random

    def drawn(self, photos: list[Photo], *, by_people: bool = False) -> Iterator[Example]:
        """Yield examples without end. A photo's many books count as little as its one lamp.

        `by_people` leaves out what comes from our own cues and models: made-up colours, and the
        names that OWL-ViT gave.
        """
        pairs, weights = [], []
        for photo in photos:
            counts = Counter(thing.name for thing in photo.referents)
            pairs += [(photo, thing) for thing in photo.referents]
            boxes = np.array([thing.box for thing in photo.referents])
            is_cut = margins(boxes, size_of(photo.image)) < _AT_THE_BORDER
            for thing, share in zip(photo.referents, np.where(is_cut, _CUT, 1), strict=True):
                weights.append(counts[thing.name] ** -0.5 * thing.weight * share)
        chances = np.divide(weights, sum(weights))
        furniture = chances @ [thing.name in FURNITURE for _, thing in pairs]
        furniture_kept = _FURNITURE / (1 - _FURNITURE) * (1 - furniture) / max(furniture, 1e-9)
        while True:
            for index in self._random.choice(len(pairs), 256, p=chances):
                photo, thing = pairs[index]
                saying = self._draw(SAYINGS)
                is_ours = saying.endswith("colour") or not (
                    thing.is_labelled or saying == "nothing"
                )
                is_too_common = saying == "nothing" and thing.name in FURNITURE
                if (by_people and is_ours) or (
                    is_too_common and self._random.random() > furniture_kept
                ):
                    continue
                yield from self.about(photo, thing, self._say(photo, thing, saying), saying)

    def about(
        self, photo: Photo, thing: Thing, mention: Mention, saying: str, ways: Sequence[str] = ()
    ) -> Iterator[Example]:
        """Yield a few examples of one sentence, each with its own gesture."""
        random = self._random
        if not self._pointers.aims.at(thing.box, size_of(photo.image)):
            return
        proposed = self._proposed(photo, thing, mention)
        proposed = rooms.in_another_room(proposed, photo, thing, random)
        is_seen = (pairwise_iou(thing.box, proposed.xyxy) >= SAME_OBJECT_IOU).any()
        if not is_seen and random.random() > _UNSEEN_KEPT:
            return
        if random.random() < _EMPTY_ROOM:  # What detectors make of a bare wall.
            nothing = np.zeros(len(proposed), dtype=bool)
            proposed, saying = rooms.emptied(proposed, nothing, random), "empty room"
        is_there = saying not in ("absent noun", "other colour", "empty room")
        ways = [*ways] or [self._draw(WAYS) for _ in range(_GESTURES_A_SENTENCE)]
        if saying in ("absent noun", "empty room", "singled out", "as captioned", "by its kind"):
            ways.append("not at all")  # With no point a faint box is never enough, and words count.
        for way in ways:
            if way != "not at all":
                example = self._pointed(photo, thing, proposed, mention, way, is_there=is_there)
                is_plain = way == "at it" or not is_there
                if example and len(example.objects):
                    yield replace(example, kind=saying if is_plain else way)
            elif saying not in ("unrecognised noun", "loose noun", "nothing"):
                truth, kind = thing.box if is_there else None, f"{saying}, no point"
                yield example_of(Scene(photo.image), proposed, mention, truth, kind)

    def _pointed(
        self,
        photo: Photo,
        thing: Thing,
        proposed: Objects,
        mention: Mention,
        way: str,
        *,
        is_there: bool,
    ) -> Example | None:
        if way == "showing" and thing.name in FURNITURE:
            return None
        random, scene = self._random, Scene(photo.image)
        framed = self._pointers.about(scene, proposed, thing.box, way, is_wordless=not mention.noun)
        if not framed:
            return None
        if not mention.noun:
            shares = _OF_FURNITURE if thing.name in FURNITURE else _OF_THE_REST
            mention = replace(mention, handling=_HANDLINGS[random.choice(3, p=shares)])
        example = replace(
            example_of(framed.scene, framed.objects, mention, framed.aimed if is_there else None),
            is_outside=framed.aimed is None and way != "falsely",
            is_no_point=way == "falsely",
        )
        if way == "from another view" or random.random() < _WITH_DEPTH:
            is_measured = random.random() < _MEASURED_ERROR
            error = self.speaker.pick(self._errors_in_depth) if is_measured else None
            return with_depth(example, framed.aimed, random, error)
        return example

    def _draw(self, shares: dict[str, float]) -> str:
        return list(shares)[
            np.searchsorted(np.cumsum(list(shares.values())[:-1]), self._random.random())
        ]

    def _say(self, photo: Photo, thing: Thing, saying: str) -> Mention:
        speaker = self.speaker
        if saying == "nothing":
            return Mention()
        if saying in ("absent noun", "unrecognised noun"):  # To a detector these are the same.
            return named(speaker.absent_noun(photo))
        if saying == "loose noun":
            return named(speaker.pick(self._near_names(photo, thing)))
        if saying == "as captioned":
            return speaker.as_captioned(thing)
        if saying == "by its kind":
            return speaker.by_its_kind(photo, thing)
        is_bare = saying != "noun" and self._random.random() < 0.2  # "The red one".
        mention = Mention() if is_bare else named(speaker.noun_for(thing))
        if saying == "singled out":
            return speaker.singled_out(photo, thing, mention)
        if saying == "colour":
            return described(mention, speaker.colour_of(photo, thing))
        if saying == "other colour":
            return described(mention, speaker.other_looks(photo, thing._replace(looks="")))
        return mention

    def _near_names(self, photo: Photo, thing: Thing) -> list[str]:
        """What else OWL-ViT would call it. People, too, say "cabinet" of a dresser."""
        regions = photo.seen.regions
        row = pairwise_iou(thing.box, regions.boxes_xyxy)[0].argmax()
        return self._proposer.owl.model.names_for(regions, row)[1:_NEAR_NAMES]

    def _proposed(self, photo: Photo, thing: Thing, mention: Mention) -> Objects:
        """Now and then with one detector alone, and often as if DETR did not know the class."""
        proposer, seen, chance = self._proposer, photo.seen, self._random.random()
        if chance < _OWL_ALONE:
            return proposer.owl.propose(seen.regions, mention)
        is_unknown = thing.is_labelled and self._random.random() < _UNKNOWN_TO_DETR
        if (
            is_unknown and self._random.random() < 0.6
        ):  # Else it takes it for something that it knows.
            is_known = self._random.random(len(proposer.detr.classes)) > 0.2
            is_known &= np.not_equal(proposer.detr.classes, thing.name)
            masked = seen.proposals.probabilities * np.where(is_known, 1, 0.02)
            seen = seen._replace(proposals=replace(seen.proposals, probabilities=masked))
        if chance < _OWL_ALONE + _DETR_ALONE:
            found = proposer.detr.propose(seen.proposals, mention)
        else:
            found = proposer.propose(seen, mention)
        if is_unknown and mention.english in thing.nouns:
            kept = {n: v for n, v in found.columns.items() if n not in ("noun", "noun_similarity")}
            found = replace(found, columns=kept)
        return found
