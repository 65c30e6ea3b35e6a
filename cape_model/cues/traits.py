"""What tells a few objects apart, in terms that a person can answer in."""

import numpy as np

from cape_model.core.geometry import box_areas, box_centres
from cape_model.core.objects import ANYTHING, Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.colours import COLOURS, colour_shares

# These are set, not fitted. They choose the words of a question, and change no chance.
_PLAIN = {"objectness": 0.7, "open_objectness": 0.15}  # The scores from which a label can be said.
_MAIN_COLOUR, _TRACE = 0.35, 0.15  # A colour's least share of its object, and its most of another.
_CLEARLY_BIGGER = 2.0  # The ratio of two areas from which one is "the big one".
_CLEARLY_ABOVE = 2.0  # How much further apart in height than sideways "top" and "bottom" are.
_SIDES = {2: ("left", "right"), 3: ("left", "middle", "right")}


def has_a_sure_label(objects: Objects) -> np.ndarray:
    """Say of each object whether its label is sure enough to be spoken."""
    is_plain = np.any([objects.column(name) > least for name, least in _PLAIN.items()], axis=0)
    is_plain |= objects.best_of("noun") > _PLAIN["objectness"]
    is_plain &= ~(objects.is_denied_the_noun & objects.is_of_the_nouns_class)
    return is_plain & np.array([label != ANYTHING for label in objects.labels], dtype=bool)


def ways_to_tell_apart(scene: Scene, options: Objects) -> list[list[Mention]]:
    """Return ways to refer to each of up to three objects, the most natural first.

    For two or three, the last way is by place, which always works.
    """
    ways, count = [], len(options)
    if has_a_sure_label(options).all() and len(set(options.labels)) == count:
        ways.append([Mention(noun=label, english=label) for label in options.labels])
    shares = colour_shares(scene.image, options.xyxy, list(COLOURS))
    own = shares[:, shares.argmax(axis=1)]  # Each object's share of each one's main colour.
    if (own.diagonal() > _MAIN_COLOUR).all() and (own[~np.eye(count, dtype=bool)] < _TRACE).all():
        ways.append([Mention(colours=(COLOURS[index],)) for index in shares.argmax(axis=1)])
    if count == 1:
        return ways

    def ordered(values: np.ndarray, *words: str) -> list[Mention]:
        return [Mention(extreme=words[rank]) for rank in values.argsort().argsort()]

    areas, (x, y) = box_areas(options.xyxy), box_centres(options.xyxy).T
    if count == 2 and areas.max() > _CLEARLY_BIGGER * areas.min():
        ways.append(ordered(areas, "small", "big"))
    if count == 2 and np.ptp(y) > _CLEARLY_ABOVE * np.ptp(x):
        ways.append(ordered(y, "top", "bottom"))
    return [*ways, ordered(x, *_SIDES[count])]
