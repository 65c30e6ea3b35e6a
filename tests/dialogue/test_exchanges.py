"""Whole exchanges through the pipeline, with the real parser and pair, on made-up objects."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from cape_model import Box, CapeError, Config, Status
from cape_model.core.words import words_of
from cape_model.dialogue.naming import name_referent
from cape_model.gesture.tracker import Pointing
from cape_model.language.loading import load_parser
from cape_model.moments.keyframes import Keyframe
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.pipeline import Pipeline
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from tests.builders import pointing_at, raw_image
from tests.fakes import fake_resolver

pytestmark = pytest.mark.models

LEFT, RIGHT = Box(300, 380, 340, 420), Box(420, 380, 460, 420)
BOWL, BOOK = Box(560, 260, 610, 300), Box(20, 400, 80, 440)
THINGS = ("cup", LEFT), ("cup", RIGHT), ("bowl", BOWL), ("book", BOOK)


class Room:
    """A camera that runs on while people speak and point."""

    def __init__(self, parser, things=THINGS, paints=()):
        self.image, self.now, self.done = np.full((480, 640, 3), 128, np.uint8), 0.0, []
        for box, colour in paints:
            self.image[box.y_min : box.y_max, box.x_min : box.x_max] = colour
        self.resolver = fake_resolver(*things, parser=parser)
        self.answerer = Answerer(self.resolver)
        self.pipeline = Pipeline(self.answerer, self.done.append, live=False)

    def wait(self, seconds, pointing=None):
        state = Pointing(pointing_at(pointing), self.now + 0.1) if pointing else Pointing()
        for _ in range(round(10 * seconds)):
            self.now += 0.1
            frame = Frame(raw_image(self.image, "rgb8", stamp=self.now))
            self.pipeline.see(Keyframe(self.now, state, frame, (640, 480)), self.now)
        return self

    def say(self, text):
        count = len(self.wait(0.5).done)
        self.pipeline.hear(Transcript(text, self.now))
        assert len(self.wait(0.2).done) == count + 1
        return self.done[-1].answer


def words(text):
    return sorted(words_of(text))


@pytest.fixture(scope="module")
def parser():
    return load_parser(Config())


@pytest.fixture
def room(parser):
    return Room(parser)


@pytest.mark.parametrize(
    ("asking", "question", "reply"),
    [
        ("Bring me the cup.", "The one on my left or the one on my right?", "The right one."),
        (
            "Bring mir die Tasse.",
            "Das von mir aus links oder das von mir aus rechts?",
            "Die rechte.",
        ),
        ("Tráeme la taza.", "¿El de mi izquierda o el de mi derecha?", "La de la derecha."),
    ],
)
def test_a_question_in_the_speakers_language_and_its_reply(room, asking, question, reply):
    first = room.say(asking)
    assert first.status == Status.AMBIGUOUS
    assert words(first.question) == words(question)
    second = room.say(reply)
    assert (second.status, second.referent.box, second.question) == (Status.RESOLVED, RIGHT, "")
    assert room.done[-1].request.follows == 1


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("reply", "at"), [("The first one.", 0), ("Number two.", 1)])
def test_options_are_spoken_in_the_order_of_their_numbers(parser, order, reply, at):
    room = Room(parser, [("cup", LEFT), ("cup", RIGHT)][::order])
    asked = room.say("Bring me the cup.")
    spoken = [{"left": LEFT, "right": RIGHT}.get(word) for word in words_of(asked.question)]
    numbered = [asked.referent.box, asked.alternatives[0].box]
    assert list(filter(None, spoken)) == numbered
    assert room.say(reply).referent.box == numbered[at]


def test_it_asks_by_name_or_colour_where_that_tells_them_apart(parser):
    between = Box(360, 380, 400, 420)
    room = Room(parser, [("cup", Box(345, 385, 375, 415)), ("bowl", Box(378, 365, 408, 395))])
    asked = room.wait(1, between).say("Bring me that one.")
    assert asked.question in ("The cup or the bowl?", "The bowl or the cup?")
    assert room.say("The bowl.").referent.label == "bowl"
    room = Room(parser, paints=[(LEFT, (200, 20, 20)), (RIGHT, (20, 60, 200))])
    assert sorted(room.say("Bring me the cup.").question.lower().split()[1::4]) == ["blue", "red"]
    assert room.say("The blue one.").referent.box == RIGHT


def test_its_own_question_chatter_and_a_new_request_are_no_replies(room):
    question = room.say("Bring me the cup.").question
    assert room.say(question.lower()[4:]).detail == "it is the robot's own voice"
    assert room.say("Thanks for watching!").status == Status.REJECTED
    assert room.say("The left one.").referent.box == LEFT
    room.say("Bring me the cup.")
    assert room.say("Bring me the bowl.").referent.box == BOWL
    assert room.done[-1].request.follows == 0


@pytest.mark.parametrize(("between", "seconds"), [("Never mind.", 0), ("Thank you.", 21)])
def test_a_question_is_called_off_or_lapses(room, between, seconds):
    room.say("Bring me the cup.")
    assert room.say(between).status == Status.REJECTED
    assert room.wait(seconds).say("The left one.").referent is None
    assert room.done[-1].request.follows == 0


def test_nothing_is_grasped_twice_and_no_rejected_box_comes_back(room):
    first = room.wait(1, LEFT).say("Bring me that cup.")
    assert (first.status, first.referent.box) == (Status.RESOLVED, LEFT)
    assert room.say("Yes.").status == Status.REJECTED
    boxes = [first.referent.box]
    for text in ("No, the other one.", "Not that one.", "No, the cup."):
        answer = room.say(text)
        offered = [c.box for c in (answer.referent, *answer.alternatives) if c]
        assert not set(offered) & set(boxes), text
        boxes += offered[:1] * (len(answer.options) <= 1)
    assert room.done[2].answer.referent.box == RIGHT


def test_a_reply_cannot_invent_certainty(parser):
    room = Room(parser, [("cup", LEFT), ("book", BOOK)])
    assert room.wait(1, LEFT).say("Bring me that cup.").status == Status.RESOLVED
    assert room.say("No, the other one.").status != Status.RESOLVED


def test_neither_rules_out_all_that_was_offered(room):
    room.say("Bring me the cup.")
    answer = room.say("Neither.")
    assert answer.status != Status.RESOLVED
    assert not {c.box for c in (answer.referent, *answer.alternatives) if c} & {LEFT, RIGHT}


def test_a_correction_by_a_noun_a_relation_or_a_fresh_point(room):
    room.wait(1, LEFT).say("Bring me that one.")
    assert room.say("No, the thing to the right of it.").referent.box == RIGHT
    assert room.say("No, the book.").referent.box == BOOK
    assert room.wait(11).say("No, the other one.").referent is None
    room.say("Bring me the cup.")
    answer = room.wait(1, RIGHT).say("That one.")
    assert (answer.status, answer.referent.box) == (Status.RESOLVED, RIGHT)


def test_each_mention_takes_its_own_point_in_order(room):
    answer = room.wait(0.8, RIGHT).wait(0.5).wait(0.8, BOWL).say("Put this in that.")
    found = [(r.role, r.candidate.box) for r in answer.referents]
    assert (found, answer.referent.box) == ([("target", RIGHT), ("destination", BOWL)], RIGHT)
    assert answer.referents[0].stamp < answer.referents[1].stamp


@pytest.mark.parametrize(
    ("text", "boxes"),
    [
        ("Put that cup in the bowl.", [RIGHT, BOWL]),
        ("Put the book in that cup.", [BOOK, RIGHT]),
    ],
)
def test_one_point_goes_to_the_mention_that_it_fits(room, text, boxes):
    assert [r.candidate.box for r in room.wait(1, RIGHT).say(text).referents] == boxes


def test_a_reply_keeps_the_sentences_other_referent(room):
    room.say("Put the cup in the bowl.")
    assert [r.candidate.box for r in room.say("The left one.").referents] == [LEFT, BOWL]


def test_a_plural_gives_a_set(room):
    answer = room.say("Bring me all the cups.")
    assert (answer.status, answer.question) == (Status.RESOLVED, "")
    assert sorted(r.candidate.box for r in answer.referents) == [LEFT, RIGHT]


def test_a_place_never_has_a_box(room):
    answer = room.wait(1, LEFT).say("Go over there.")
    assert (answer.status, answer.referent) == (Status.NOT_FOUND, None)
    assert "`referents`" in answer.detail
    assert [(r.kind, r.detail) for r in answer.referents] == [
        ("place", "no position: there is no depth")
    ]


def test_that_person_is_not_the_speaker(parser):
    other = Box(520, 60, 620, 460)
    room = Room(parser, [("person", Box(130, 40, 370, 470)), ("person", other)])
    answer = room.wait(1, other).say("Follow that person.")
    assert [c.box for c in (answer.referent, *answer.alternatives)] == [other]


@pytest.mark.parametrize(("reply", "index"), [("The left one.", 0), ("The right one.", 3)])
def test_a_side_may_mean_a_like_object_that_was_not_offered(parser, reply, index):
    cups = [Box(x, 380, x + 40, 420) for x in (100, 200, 300, 400)]
    room = Room(parser, [("cup", box) for box in cups])
    assert len(room.say("Bring me the cup.").options) == 3
    assert room.say(reply).referent.box == cups[index]


BETWEEN = Box(360, 380, 400, 420)
SMALL_CUP, SMALL_BOWL = Box(345, 385, 375, 415), Box(378, 365, 408, 395)


@pytest.fixture
def torn(parser):
    """A room in which the robot has just asked "The cup or the bowl?", in some order."""
    room = Room(parser, [("cup", SMALL_CUP), ("bowl", SMALL_BOWL)])
    room.asked = room.wait(1, BETWEEN).say("Bring me that one.")
    assert len(room.asked.options) == 2
    return room


@pytest.mark.parametrize(
    ("reply", "box"),
    [
        ("Not the cup.", SMALL_BOWL),
        ("Not the bowl.", SMALL_CUP),
        ("Take the bowl.", SMALL_BOWL),
        ("I mean the cup.", SMALL_CUP),
        ("Nicht die Tasse.", SMALL_BOWL),
    ],
)
def test_replies_as_people_give_them(torn, reply, box):
    answer = torn.say(reply)
    assert (answer.referent.box, torn.done[-1].request.follows) == (box, 1)
    assert answer.status == Status.RESOLVED


def test_a_question_is_repeated_and_outlasts_a_remark(torn):
    assert torn.say("What?").question == torn.asked.question
    assert torn.say("That's a nice cup.").status == Status.REJECTED
    last = torn.say("The last one.")
    assert (last.status, last.referent.box) == (Status.RESOLVED, torn.asked.alternatives[0].box)


def test_both_takes_two_options_and_not_three(torn, parser):
    answer = torn.say("Both.")
    assert answer.status == Status.RESOLVED
    assert {r.candidate.box for r in answer.referents} == {SMALL_CUP, SMALL_BOWL}
    room = Room(parser, [("cup", Box(x, 380, x + 40, 420)) for x in (100, 300, 500)])
    assert len(room.say("Bring me the cup.").options) == 3
    assert room.say("Both.").status == Status.AMBIGUOUS
    assert len(room.say("All of them.").referents) == 3


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("I mean the bowl.", Status.RESOLVED),
        ("Yes, I mean the bowl.", Status.RESOLVED),
        ("No, the bowl.", Status.NOT_FOUND),
        ("You mean the bowl", Status.REJECTED),
        ("Did you mean the bowl?", Status.REJECTED),
    ],
)
def test_a_reply_that_is_like_the_question_is_no_echo(room, reply, status):
    assert room.say("Bring me Peter's bowl.").question == "Do you mean the bowl?"
    assert room.say(reply).status == status


def test_a_correction_revives_a_thing_that_had_no_chance(room):
    assert room.wait(1, LEFT).say("Bring me that cup.").status == Status.RESOLVED
    assert room.say("No, I meant the one to the left of it.").referent.box == BOOK


def test_it_is_the_last_settled_thing(room):
    nothing = room.wait(1, BOOK).say("Put it next to the book.")
    assert (nothing.status, nothing.referents[1].candidate.box) == (Status.NOT_FOUND, BOOK)
    room.wait(1, RIGHT).say("Pick up that cup.")
    assert room.say("Bring it to me.").referent.box == RIGHT
    answer = room.say("Put it next to the book.")
    assert (answer.status, answer.referent.box) == (Status.RESOLVED, RIGHT)
    assert [(r.role, r.candidate.box) for r in answer.referents][1:] == [("destination", BOOK)]
    room.say("Don't touch the bowl.")
    assert room.say("Bring it to me.").status == Status.AMBIGUOUS
    room.say("Bring me the zebra.")
    assert room.say("Bring it to me.").status == Status.NOT_FOUND


@pytest.mark.parametrize("opening", ["Don't touch that cup.", "What is that?", "This is my cup."])
def test_no_correction_makes_a_request_of_what_was_none(room, opening):
    for answer in (room.wait(1, LEFT).say(opening), room.say("No, the other one.")):
        assert (answer.status, answer.referent) == (Status.REJECTED, None)
        assert [(r.role, r.track_id) for r in answer.referents] == [("mentioned", 0)]
    assert answer.found.box == RIGHT


def test_a_prohibition_closes_the_question(room):
    room.say("Bring me Peter's bowl.")
    room.say("Don't touch the bowl.")
    assert room.say("Yes.").status == Status.REJECTED


@pytest.mark.parametrize(("reply", "status"), [("Yes.", Status.RESOLVED), ("No.", Status.REJECTED)])
def test_an_unclear_act_is_settled_by_the_reply(parser, reply, status):
    class Unsure:
        def parse(self, text):
            said = parser.parse(text)
            return replace(said, doubt=0.4) if said.mentions else said

    room = Room(Unsure())
    asked = room.say("The bowl is over there.")
    assert (asked.question, asked.referents[0].track_id) == ("Shall I get the bowl?", 0)
    assert room.say(reply).status == status
    assert room.say("Yes.").status == Status.REJECTED


@pytest.mark.parametrize(("reply", "taught"), [("Yes.", ["Bob"]), ("No.", []), ("Thanks.", [])])
def test_a_thing_is_remembered_on_a_yes_only(room, monkeypatch, reply, taught):
    stored = []

    def teach(name, pictures):
        stored.append(name)
        assert pictures[0].shape[:2] == (40, 50)
        return SimpleNamespace(name=name)

    monkeypatch.setattr(room.resolver.things, "teach", teach)
    asked = room.wait(1, BOWL).say("Remember this bowl as Bob.")
    assert (asked.status, stored) == (Status.REJECTED, [])
    assert asked.question == "Shall I remember the bowl as 'Bob'?"
    assert (room.say(reply).status, stored) == (Status.REJECTED, taught)
    room.wait(21).say("Yes.")
    assert stored == taught


def test_a_guess_is_not_taught(torn):
    with pytest.raises(CapeError, match="answer 1 was AMBIGUOUS"):
        name_referent(torn.answerer.conversation, torn.resolver.things, "Bob", 0)


def test_that_one_and_that_one_take_two_points(room):
    answer = room.wait(0.8, RIGHT).wait(0.5).wait(0.8, BOWL).say("Bring me that one and that one.")
    assert [r.candidate.box for r in answer.referents] == [RIGHT, BOWL]


def test_a_yes_is_for_the_question_wherever_the_arm_is(room):
    room.say("Bring me Peter's bowl.")
    answer = room.wait(1, BOOK).say("Yes.")
    assert (answer.status, answer.referent.box) == (Status.RESOLVED, BOWL)


def test_a_call_that_follows_a_request_can_still_be_a_prohibition(room):
    room.say("Bring me the cup.")
    room.pipeline.ask(Transcript("Don't touch the left one.", room.now), "caller", follows=1)
    answer = room.done[-1].answer
    assert (answer.status, answer.found.box) == (Status.REJECTED, LEFT)


def test_it_is_never_an_older_thing_than_the_last(room):
    room.say("Pick up the book.")
    room.say("Go to the bowl.")
    assert room.say("Wash it.").referent.box == BOWL
    room.now += 10  # The camera has stopped.
    room.pipeline.hear(Transcript("Pick up the cup.", room.now))
    room.pipeline.tick(room.now + 5)
    assert room.done[-1].answer.status == Status.NO_IMAGE
    assert room.say("Put it in the bowl.").status == Status.NOT_FOUND
