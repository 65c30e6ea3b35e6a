"""Why an answer is unsure, and what it was made without. All of `detail`'s wording is here."""

import enum
from collections.abc import Iterable
from typing import NamedTuple

NO_DEPTH_ON_IT = "the depth image has no values on the object"


class Cause(enum.Enum):
    """Each value is the wording, with a place for what it is about."""

    # Doubts about the box.
    NOTHING_FITS = "found nothing that fits"
    NOTHING_LIKE_IT = "nothing in view looks like the thing that was named ('{}')"
    NOTHING_SETTLED = "no earlier request says what 'it' is"
    LIKELIER_RIVAL = "another box ({}) is likelier than the ensemble's pick"
    EQUAL_RIVAL = "another box ({}) fits about as well"
    POSSIBLE_RIVAL = "another box ({}) may be the one meant"
    BEST_MISFITS = "the best box ({}) {}"
    LIKELIEST_MISFITS = "the box that is otherwise likeliest ({}) {}"
    OFF_THE_POINT = "nothing that fits lies on the point, which may lead out of the picture, {}"
    RIVAL_OUT_OF_VIEW = "a thing in another view ({}), further {}, fits about as well"
    OFF_THE_RAY = "the best box ({}) lies {:.0f} degrees off the point in 3D"
    POINT_IN_ANOTHER_VIEW = "a point alone is too rough to settle a thing in another view"
    CAMERA_DID_NOT_TURN = "the camera did not get to where the point leads"
    SEARCH_CALLED_OFF = "the search was called off"
    DOUBTFUL_ARM = "the arm may not be pointing"
    FAINT = "the best box ({}) is not seen clearly"
    UNCHECKED = "could not check '{}'"
    CONTRADICTED = "the picture does not agree with '{}'"
    UNCLEAR_IT = "'it' may mean something else"

    # What the sentence does.
    NOT_ASKED_FOR = "the sentence is {}, and no request: see `referents` for its thing"
    UNCLEAR_ACT = "the sentence may not be a request"
    AWAITS_CONSENT = "it will be remembered as '{}' only on a yes"
    REMEMBERED = "it is remembered as '{}'"
    QUEUE_FULL = "{} transcripts are waiting already"

    # Places and sets.
    PLACE_HAS_NO_BOX = "a place has no box: see `referents`"
    NAMED_PLACE = "'{}' names a place, which is not looked for"
    UNCERTAIN_SPOT = "the spot is uncertain"
    HIDDEN_FLOOR = "the floor is not seen there"
    ONE_OF_A_SET = "one of {} objects, which `referents` lists"

    # What the answer was made from, or without.
    FOLLOWS = "follows {!r}"
    ONE_OF_THE_POINTS = "one of {} points, meant with {:.0%}"
    NO_NOUN = "the sentence names no object"
    UNKNOWN_NOUN = "the detector has no word for '{}'"
    GESTURE_DECIDED = "the gesture decided"
    NO_POINT = "nobody points"
    WORDS_DECIDED = "the words alone decided"
    NO_SCORER = "the scorer did not load, so the two networks decided alone"
    UNTRAINED_SCORER = "the scorer was not trained on '{}'"
    NOT_FITTED = "the confidence was not fitted to this detector"
    NO_POSITION = "no position: {}"
    NO_MASK = "no mask: {}"
    MASK_WITHOUT_DEPTH = "the mask has no depth, so any position is from the box alone"
    NO_TRANSFORM = "{}"
    NOT_IN_SIGHT = "{!s}"

    def of(self, *about: object) -> "Reason":
        """Return a reason with this cause."""
        return Reason(self, about)


class Reason(NamedTuple):
    """A cause, and the labels, words or numbers that it concerns."""

    cause: Cause
    about: tuple[object, ...] = ()

    def __str__(self) -> str:
        return self.cause.value.format(*self.about)


def in_words(reasons: Iterable[Reason]) -> str:
    """Return a `detail`."""
    return "; ".join(dict.fromkeys(map(str, reasons)))
