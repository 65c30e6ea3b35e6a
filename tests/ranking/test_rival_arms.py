"""Each plausible arm and "no point" are rivals, among which the words and the objects choose."""

from dataclasses import replace

import numpy as np

from cape_model import Gesture, Mention, Status, Utterance
from tests.fakes import fake_resolver

IMAGE = np.zeros((600, 800, 3), np.uint8)
ARM = Gesture(eye=(100, 100), elbow=(150, 190), wrist=(215, 218), fingertip=(250, 250))
OTHER_ARM = ARM.mapped(lambda x, y: (800 - x, y - 80))
ON_THE_ARM, ON_THE_OTHER, ASIDE = (320, 320, 370, 370), (450, 220, 500, 270), (20, 500, 70, 550)


def answer(things, noun, *arms, is_pointed_out=True):
    mention = Mention(noun=noun, english=noun, is_pointed_out=is_pointed_out)
    said = Utterance(text=noun, mentions=(mention,))
    arms = [replace(arm, confidence=confidence) for arm, confidence in arms]
    return fake_resolver(*things).resolve(IMAGE, said, arms)


def test_a_weak_arm_chooses_among_things_of_one_name():
    found = answer([("cup", ASIDE), ("cup", ON_THE_ARM)], "cup", (ARM, 0.15))
    assert (found.referent.box, bool(found.gesture)) == (ON_THE_ARM, True)


def test_a_weak_arm_at_something_else_leaves_the_words_to_decide():
    things = [("cup", ASIDE), ("book", ON_THE_ARM)]
    found = answer(things, "cup", (ARM, 0.15), is_pointed_out=False)
    assert (found.status, found.referent.box, found.gesture) == (Status.RESOLVED, ASIDE, None)
    assert answer(things, "cup", (ARM, 0.99)).status != Status.RESOLVED


def test_a_weak_arm_and_no_words_ask():
    weak, clear = (answer([("cup", ON_THE_ARM)], "", (ARM, c)) for c in (0.4, 0.95))
    assert (weak.status, clear.status) == (Status.AMBIGUOUS, Status.RESOLVED)
    assert weak.referent.box == ON_THE_ARM
    assert "the arm may not be pointing" in weak.detail


def test_the_weaker_arm_wins_if_it_leads_to_what_is_named():
    things = [("book", ON_THE_ARM), ("cup", ON_THE_OTHER)]
    found = answer(things, "cup", (ARM, 0.7), (OTHER_ARM, 0.4))
    assert (found.referent.box, found.gesture.confidence) == (ON_THE_OTHER, 0.4)


def test_two_good_arms_at_two_things_ask():
    things = [("cup", ON_THE_ARM), ("cup", ON_THE_OTHER)]
    assert answer(things, "cup", (ARM, 0.9), (OTHER_ARM, 0.9)).status == Status.AMBIGUOUS
