"""Every word of a mention is checked, or counts against `RESOLVED`."""

import numpy as np
import pytest

from cape_model import Box, Mention, Status, Utterance
from tests.builders import pointing_at
from tests.fakes import fake_resolver

IMAGE = np.full((480, 640, 3), 128, np.uint8)
LAPTOP, MUG, BOWL = Box(20, 340, 150, 440), Box(420, 380, 460, 420), Box(480, 370, 540, 420)
THINGS = ("laptop", LAPTOP), ("mug", MUG), ("bowl", BOWL)


def thing(noun="", **more):
    return Mention(noun=noun, english=noun, **{"description": noun, **more})


def ask(mention, pointed=None, things=THINGS, **more):
    said = Utterance(text="", mentions=(mention,), **more)
    return fake_resolver(*things).resolve(IMAGE, said, pointed and pointing_at(pointed))


@pytest.mark.parametrize(
    ("qualifier", "words"),
    [
        ({"possessor": "Peter's"}, "Peter's"),
        ({"clauses": ("I used yesterday",)}, "I used yesterday"),
        ({"ordinal": 3}, "third"),
        ({"extreme": "other"}, "other"),
        ({"description": "striped mug"}, "striped mug"),  # This resolver has no scorer.
        ({"relation": "on", "anchor": thing("piano")}, "on piano"),
        ({"relation": "next to", "anchor": thing("bowl", possessor="Ann's")}, "Ann's"),
        ({"relation": "left of", "anchor": Mention()}, "left of it"),
    ],
)
def test_words_that_cannot_be_checked_need_a_point(qualifier, words):
    mention = thing("mug", **qualifier)
    alone = ask(mention)
    assert (alone.status, alone.referent.box) == (Status.AMBIGUOUS, MUG)
    assert f"could not check '{words}'" in alone.detail
    assert alone.question == "Do you mean the mug?"
    assert ask(mention, MUG).status == Status.RESOLVED
    assert ask(mention, Box(600, 60, 630, 90)).status != Status.RESOLVED


@pytest.mark.parametrize("pointed", [None, MUG])
def test_a_relation_that_the_picture_contradicts_is_never_resolved(pointed):
    true = thing("mug", relation="next to", anchor=thing("bowl"))
    assert ask(true, pointed).status == Status.RESOLVED
    for relation in ("left of", "on", "under"):
        wrong = relation, thing("laptop")
        first = thing("mug", relation=relation, anchor=thing("laptop"))
        second = thing("mug", relation="next to", anchor=thing("bowl"), more_relations=(wrong,))
        for answer in (ask(first, pointed), ask(second, pointed)):
            assert answer.status != Status.RESOLVED
            assert f"not agree with '{relation} laptop'" in answer.detail


def test_what_is_excluded_is_not_offered_though_it_is_pointed_at():
    answer = ask(Mention(excludes=(thing("mug"),)), MUG)
    assert MUG not in [c.box for c in (answer.referent, *answer.alternatives) if c]
    other = ask(Mention(excludes=(thing("mug"),)), LAPTOP)
    assert (other.status, other.referent.box) == (Status.RESOLVED, LAPTOP)


def test_an_exclusion_with_no_noun_is_of_the_same_kind():
    left = Box(250, 380, 290, 420)
    mention = thing("mug", excludes=(Mention(extreme="left"),))
    assert ask(mention, things=[("mug", left), ("mug", MUG)]).referent.box == MUG


def test_a_second_qualifier_counts_too():
    boxes = Box(100, 300, 200, 420), Box(300, 300, 400, 420), Box(500, 390, 520, 420)
    mugs = [("mug", box) for box in boxes]
    for side, box in (("left", boxes[0]), ("middle", boxes[1])):
        assert (
            ask(thing("mug", extreme="big", more_extremes=(side,)), None, mugs).referent.box == box
        )
    assert (
        ask(thing("mug", extreme="left", more_extremes=("small",)), None, mugs).status
        != Status.RESOLVED
    )


@pytest.mark.parametrize(("x", "status"), [(100, Status.RESOLVED), (520, Status.AMBIGUOUS)])
def test_the_only_one_of_its_kind_is_on_the_left_only_if_it_is_there(x, status):
    mugs = [("mug", Box(x, 380, x + 40, 420))]
    assert ask(thing("mug", extreme="left"), None, mugs).status == status


def test_two_things_have_no_middle_one():
    mugs = [("mug", Box(x, 380, x + 40, 420)) for x in (100, 300, 520)]
    assert ask(thing("mug", extreme="middle"), None, mugs).status == Status.RESOLVED
    assert ask(thing("mug", extreme="middle"), None, mugs[1:2]).status == Status.AMBIGUOUS


@pytest.mark.parametrize("act", ["question", "remark", "prohibition", "teach"])
def test_a_thing_that_is_only_mentioned_has_no_box_of_its_own(act):
    answer = ask(thing("mug"), MUG, act=act)
    assert (answer.status, answer.referent, answer.alternatives) == (Status.REJECTED, None, ())
    assert "`referents`" in answer.detail
    [mentioned] = answer.referents
    assert (mentioned.role, mentioned.status) == ("mentioned", Status.RESOLVED)
    assert (answer.found.box, answer.to_json()["act"]) == (MUG, act)


@pytest.mark.parametrize("act", ["request", "remark"])
def test_an_unclear_act_is_asked_about(act):
    answer = ask(thing("mug"), MUG, act=act, doubt=0.3)
    assert (answer.status, answer.question) == (Status.AMBIGUOUS, "Shall I get the mug?")
    assert [referent.status for referent in answer.referents] == [Status.AMBIGUOUS]
