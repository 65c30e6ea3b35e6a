"""Requests with known answers, the hard ones among them: without those it would never doubt."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cape_model.core.geometry import SAME_OBJECT_IOU, Box, angle_between, pairwise_iou
from cape_model.core.images import size_of
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.layout import margins
from cape_model.lab.pair import rooms
from cape_model.lab.pair.photos import Photo, Thing
from cape_model.lab.pair.speaker import Speaker
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer
from cape_model.training.pair.aims import Aims
from cape_model.training.pair.examples import Example, described, example_of, named, with_depth

SAYINGS = {
    "nothing": 0.35, "noun": 0.36, "loose noun": 0.05, "unrecognised noun": 0.015,
    "absent noun": 0.06, "colour": 0.075, "other colour": 0.03, "singled out": 0.06,
}  # fmt: skip
_POINTINGS = {"at it": 0.82, "not at all": 0.13, "falsely": 0.03, "out of the picture": 0.02}
_GESTURES_A_SENTENCE = 4
_UNKNOWN_TO_DETR = 0.4  # Most of what people ask for is none of COCO's classes.
_ONE_DETECTOR = 0.06
_UNSEEN_KEPT = 0.12  # COCO also boxes what is nearly hidden, which few would point at.
_CAREFUL = 0.8
# The border cuts a quarter as many of YouRefIt's referents as of COCO's objects. Those people set
# up their own cameras, so for a robot's it is taken as half.
_CUT, _AT_THE_BORDER = 0.5, 0.006
_EMPTY_ROOM = 0.015
_WITH_DEPTH = 0.25
_NEAR_NAMES = 6


class Examples:
    """Makes requests about photos in which nobody points."""

    def __init__(
        self,
        proposer: DetrAndOwlProposer,
        speaker: Speaker,
        aims: Aims,
        random: np.random.Generator,
    ) -> None:
        self._proposer, self.speaker, self._aims, self._random = proposer, speaker, aims, random

    def drawn(self, photos: list[Photo], *, by_captions: bool = False) -> Iterator[Example]:
        """Yield examples without end. A photo's many books count as little as its one lamp.

        `by_captions` leaves colours to the captions, since those made up here come from the pixels.
        """
        pairs, weights = [], []
        for photo in photos:
            counts = Counter(thing.name for thing in photo.referents)
            pairs += [(photo, thing) for thing in photo.referents]
            boxes = np.array([thing.box for thing in photo.referents])
            is_cut = margins(boxes, size_of(photo.image)) < _AT_THE_BORDER
            for thing, share in zip(photo.referents, np.where(is_cut, _CUT, 1), strict=True):
                weights.append(counts[thing.name] ** -0.5 * thing.weight * share)
        while True:
            for index in self._random.choice(len(pairs), 256, p=np.divide(weights, sum(weights))):
                photo, thing = pairs[index]
                saying = self._draw(SAYINGS)
                if by_captions and saying.endswith("colour"):
                    continue
                yield from self.about(photo, thing, self._say(photo, thing, saying), saying)

    def about(self, photo: Photo, thing: Thing, mention: Mention, saying: str) -> Iterator[Example]:
        """Yield a few examples of one sentence, each with its own gesture."""
        random, size = self._random, size_of(photo.image)
        if not self._aims.at(thing.box, size):
            return
        proposed = self._proposed(photo, thing, mention)
        proposed = rooms.in_another_room(proposed, photo, thing, random)
        is_seen = (pairwise_iou(thing.box, proposed.xyxy) >= SAME_OBJECT_IOU).any()
        if not is_seen and random.random() > _UNSEEN_KEPT:
            return
        if random.random() < _EMPTY_ROOM:  # What detectors make of a bare wall.
            nothing = np.zeros(len(proposed), dtype=bool)
            proposed, saying = rooms.emptied(proposed, nothing, random), "empty room"
        pointings = [self._draw(_POINTINGS) for _ in range(_GESTURES_A_SENTENCE)]
        if saying in ("absent noun", "empty room"):  # With no point, a faint box is never enough.
            pointings.append("not at all")
        for pointing in pointings:
            truth = None if saying in ("absent noun", "other colour", "empty room") else thing.box
            if saying in ("unrecognised noun", "loose noun") and pointing != "at it":
                continue
            if pointing == "not at all":
                if mention.noun or mention.colours or random.random() < 0.2:
                    yield example_of(
                        Scene(photo.image), proposed, mention, truth, f"{saying}, no point"
                    )
                continue
            gesture = self._point(photo, thing, pointing)
            is_wordless = pointing == "at it" and not mention.noun
            if gesture and is_wordless and _misleads(gesture, thing, proposed):
                # Most people see that, and would step aside or say more.
                gesture = (
                    gesture if random.random() > _CAREFUL else self._point(photo, thing, pointing)
                )
            if not gesture:
                continue
            if pointing == "out of the picture" or (pointing == "falsely" and not mention.noun):
                truth = None
            objects = rooms.with_the_pointer(proposed, gesture, random)
            kind = saying if pointing == "at it" else pointing
            example = example_of(Scene(photo.image, gesture), objects, mention, truth, kind)
            if random.random() < _WITH_DEPTH:
                example = with_depth(example, thing.box if pointing == "at it" else None, random)
            yield example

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
        if chance < _ONE_DETECTOR:
            return proposer.owl.propose(seen.regions, mention)
        is_unknown = thing.is_labelled and self._random.random() < _UNKNOWN_TO_DETR
        if (
            is_unknown and self._random.random() < 0.6
        ):  # Else it takes it for something that it knows.
            is_known = self._random.random(len(proposer.detr.classes)) > 0.2
            is_known &= np.not_equal(proposer.detr.classes, thing.name)
            masked = seen.proposals.probabilities * np.where(is_known, 1, 0.02)
            seen = seen._replace(proposals=replace(seen.proposals, probabilities=masked))
        if chance < 2 * _ONE_DETECTOR:
            found = proposer.detr.propose(seen.proposals, mention)
        else:
            found = proposer.propose(seen, mention)
        if is_unknown and mention.english in thing.nouns:
            kept = {n: v for n, v in found.columns.items() if n not in ("noun", "noun_similarity")}
            found = replace(found, columns=kept)
        return found

    def _point(self, photo: Photo, thing: Thing, pointing: str) -> Gesture | None:
        random, size, box = self._random, size_of(photo.image), thing.box
        if pointing != "at it":
            centre = random.uniform(0, 1, 2)
            if pointing == "out of the picture":
                centre[random.integers(2)] = 0.5 + random.choice([-1, 1]) * random.uniform(
                    0.55, 0.9
                )
            box = Box(*np.add(box, np.tile(centre * size - box.centre, 2)))
        gesture = self._aims.at(box, size, tries=40)
        sureness = (
            random.beta(1, 1.5) if pointing == "falsely" else min(random.beta(3, 1) * 1.15, 1)
        )
        return gesture and replace(gesture, confidence=0.4 + 0.6 * sureness)


def _misleads(gesture: Gesture, thing: Thing, objects: Objects) -> bool:
    """Say whether a nearer, plainly seen thing lies at least as well on the line of sight."""
    is_plain = (objects.column("objectness") > 0.7) | (objects.column("open_objectness") > 0.1)
    others = objects.xyxy[is_plain & (pairwise_iou(thing.box, objects.xyxy)[0] < 0.3)]
    sight = np.subtract(gesture.fingertip, gesture.eye)
    offsets = np.vstack([thing.box.centre, (others[:, :2] + others[:, 2:]) / 2]) - gesture.eye
    misses, along = angle_between(offsets, sight), offsets @ sight / gesture.reach
    return bool(((misses < misses[0] + 3) & (gesture.reach < along) & (along < along[0])).any())
