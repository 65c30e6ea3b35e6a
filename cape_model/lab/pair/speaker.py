"""What a person might say of a thing, truly or not."""

from dataclasses import replace
from typing import Any

import numpy as np

from cape_model.core.geometry import Array
from cape_model.core.utterance import Mention
from cape_model.cues.colours import COLOURS, colour_shares
from cape_model.cues.relations import relation_fits
from cape_model.lab.pair.photos import MATERIALS, Photo, Thing
from cape_model.models.household_names import THINGS
from cape_model.training.pair.examples import named

_RELATIONS = ("next to", "left of", "right of", "on", "in", "under")
# Model-written: wider words for COCO's classes, which OWL-ViT scores as low as it does rare ones.
_KINDS = {
    "utensil": "fork, knife, spoon", "cutlery": "fork, knife, spoon",
    "food": "pizza, cake, sandwich, donut, hot dog, broccoli, carrot, banana, apple, orange",
    "vegetable": "broccoli, carrot", "dessert": "cake, donut", "beverage": "cup, bottle",
    "appliance": "oven, microwave, refrigerator, toaster", "pet": "cat, dog",
    "gadget": "cell phone, remote, mouse", "electronics": "laptop, tv, keyboard, cell phone",
    "tool": "scissors, knife", "basin": "sink, bowl", "timepiece": "clock", "plush": "teddy bear",
    "greenery": "potted plant", "reading matter": "book", "seating": "chair, couch, bench",
}  # fmt: skip


class Speaker:
    """Colours are named as loosely, by the pixels, as the writers of the captions name them."""

    def __init__(self, photos: list[Photo], random: np.random.Generator) -> None:
        self._random = random
        self._true_shares = [
            colour_shares(photo.image, np.array([thing.box]), [thing.looks])[0, 0]
            for photo in photos
            for thing in photo.things
            if thing.looks in COLOURS
        ] or [0.5]

    def pick(self, options: Any) -> Any:
        """Draw one of a sequence."""
        return options[self._random.integers(len(options))]

    def noun_for(self, thing: Thing) -> str:
        """Mostly its class's name."""
        return thing.name if self._random.random() < 0.6 else self.pick(thing.nouns)

    def as_captioned(self, thing: Thing) -> Mention:
        """In a caption's words, if one speaks of it."""
        phrase, noun = self.pick(thing.phrases or [(thing.name, thing.name)])
        return replace(named(noun), description=phrase)

    def by_its_kind(self, photo: Photo, thing: Thing) -> Mention:
        """By a wider word, if that fits things of no other class there."""
        present = {other.name for other in photo.things}
        kinds = [k for k, own in _KINDS.items() if present & {*own.split(", ")} == {thing.name}]
        return named(self.pick(kinds or thing.nouns))

    def absent_noun(self, photo: Photo) -> str:
        """A household thing that the photo is not known to hold."""
        present = {noun for thing in photo.things for noun in thing.nouns}
        return self.pick([name for name in THINGS if name not in present])

    def colour_of(self, photo: Photo, thing: Thing) -> str:
        """The colour that covers about as much of it as a truly named colour would."""
        gaps = np.abs(_shares(photo, [thing])[0] - self.pick(self._true_shares))
        return COLOURS[int(np.argmin(gaps + self._random.uniform(0, 0.01, len(gaps))))]

    def other_looks(self, photo: Photo, thing: Thing) -> str:
        """A colour, or where it has one a material, that nothing of its kind there has."""
        if thing.looks in MATERIALS:
            return self.pick([name for name in MATERIALS if name != thing.looks])
        twins = [other for other in photo.things if other.name == thing.name]
        taken = {thing.looks, *(COLOURS[n] for n in _shares(photo, twins).argmax(axis=1))}
        return self.pick([name for name in COLOURS if name not in taken] or COLOURS)

    def singled_out(self, photo: Photo, thing: Thing, mention: Mention) -> Mention:
        """Add its place among its like, or else a relation to another thing, if any is true."""
        twins = np.array([other.box for other in photo.referents if other.name == thing.name])
        x, areas = twins[:, [0, 2]].mean(axis=1), np.prod(twins[:, 2:] - twins[:, :2], axis=1)
        holds = {"left": x.min() == thing.box.centre[0], "right": x.max() == thing.box.centre[0]}
        y = twins[:, [1, 3]].mean(axis=1)
        holds |= {
            "top": (y < thing.box.y_max).sum() == 1,
            "bottom": (y > thing.box.y_min).sum() == 1,
        }
        holds |= {"middle": len(x) % 2 == 1 and np.median(x) == thing.box.centre[0]}
        holds |= {"big": (areas > thing.box.area / 1.3).sum() == 1}
        holds |= {"small": (areas < thing.box.area * 1.3).sum() == 1}
        if len(twins) > 1 and (extremes := [name for name, is_true in holds.items() if is_true]):
            return replace(mention, extreme=self.pick(extremes))
        others = [other for other in photo.things if other.name != thing.name]
        for _ in range(min(len(others), 6)):
            other, relation = self.pick(others), self.pick(_RELATIONS)
            if (
                relation_fits(np.array([thing.box]), np.array([other.box]), np.ones(1), relation)[0]
                > 0.4
            ):
                return replace(mention, relation=relation, anchor=named(self.noun_for(other)))
        return mention


def _shares(photo: Photo, things: list[Thing]) -> Array:
    return colour_shares(photo.image, np.array([thing.box for thing in things]), list(COLOURS))
