"""Whole exchanges through the pipeline, with the real parser and pair, on made-up objects."""

import numpy as np
import pytest

from cape_model import Box, Config, Status
from cape_model.core.words import words_of
from cape_model.gesture.tracker import Pointing
from cape_model.language.loading import load_parser
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.keyframes import Keyframe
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
        self.pipeline = Pipeline(
            Answerer(fake_resolver(*things, parser=parser)), self.done.append, live=False
        )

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
    assert room.say(question.lower()[4:]).detail == "it is the robot's own question"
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
