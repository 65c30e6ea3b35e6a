"""Sentences that arrive in pieces or with word times, through the pipeline and the real parser."""

import pytest

from cape_model import Config, Status
from cape_model.language.loading import default_parser
from cape_model.recording.pieces import Pieces
from cape_model.recording.transcripts import Transcript, Word
from tests.dialogue.test_exchanges import BOWL, LEFT, RIGHT, Room

pytestmark = pytest.mark.models


def last_of(texts, gap=1.0):
    pieces, parse = Pieces(), default_parser().parse
    for index, text in enumerate(texts.split("|")):
        piece = Transcript(text, index * gap)
        _, said = pieces.understand(piece, parse(text), parse, Config().timeline)
    return said


@pytest.fixture
def room():
    return Room(default_parser())


@pytest.mark.parametrize(
    ("pieces", "act", "nouns"),
    [
        ("Bring me.|That cup.", "request", ["cup"]),
        ("Bring me that.|Red cup.", "request", ["cup"]),
        ("Bring me|[BLANK_AUDIO]|that red...|cup.", "request", ["cup"]),
        ("I want|the red|cup.", "request", ["cup"]),
        ("Put that.|Over there.", "request", ["", ""]),
        ("Put the cup.|On the table.", "request", ["cup", "table"]),
        ("Bring me the cup.|That's on the table.", "request", ["cup"]),
        ("Put the cup on.|The table.", "request", ["cup", "table"]),
        ("Don't.|Touch that laptop.", "prohibition", ["laptop"]),
        ("What is?|That?", "question", [""]),
        ("Gib mir die.|Rote Tasse.", "request", ["Tasse"]),
        ("Tráeme.|Esa taza.", "request", ["taza"]),
        ("Donne-moi cette.|Tasse.", "request", ["tasse"]),
        ("そのカップを|取って", "request", ["カップ"]),
    ],
)
def test_pieces_are_joined(pieces, act, nouns):
    said = last_of(pieces, gap=0.6)
    assert (said.act, [mention.noun for mention in said.mentions]) == (act, nouns)
    assert said.text.startswith(pieces[:3])


@pytest.mark.parametrize(
    "texts",
    [
        "Bring me that cup.|Bring me that bowl.",
        "Bring me that.|The left one.",
        "Bring me that cup.|No, the bowl.",
        "Bring me that cup.|That is my mug.",
        "Don't touch that cup.|That's a nice cup.",
        "Bring me the|Stop!",
        "Stop.|That cup.",
        "Hello.|That cup.",
        "Yes.|That cup.",
        "What?|The left one.",
        "Turn that light on.|What is that?",
    ],
)
def test_a_reply_or_a_new_sentence_stands_alone(texts):
    assert last_of(texts) == default_parser().parse(texts.split("|")[-1])


def test_a_long_pause_parts_them_unless_the_speaker_seeks_a_word():
    assert last_of("Bring me that.|Red cup.", gap=3).text == "Red cup."
    assert last_of("Bring me the.|Red cup.", gap=3).text == "Bring me the Red cup."


@pytest.mark.parametrize(
    "texts",
    [
        "Bring me that red",
        "Bring me the cup next to the",
        "Get that cup.|To me.",
        "Throw that.|Away.",
    ],
)
def test_what_is_unfinished_or_adds_nothing_moves_no_robot(texts):
    assert last_of(texts).act == "none"


def test_each_piece_is_answered_at_once_and_none_uses_up_the_point(room):
    room.wait(1, pointing=RIGHT)
    assert room.say("Bring me that.").gesture
    whole = room.say("Cup.")
    assert (whole.sentence, whole.status) == ("Bring me that Cup.", Status.RESOLVED)
    assert whole.referent.box == RIGHT
    assert room.say("Bring me that cup.").gesture is None


def hear(room, text, *starts):
    timed = zip(text.split(), starts, strict=True)
    words = [Word(f" {word}", start, start + 0.25) for word, start in timed]
    room.pipeline.hear(Transcript.of_words(words, room.now))
    return room.wait(0.2).done[-1].answer


@pytest.mark.parametrize(("that", "meant"), [(0.6, LEFT), (2.2, RIGHT)])
def test_that_takes_the_point_that_was_held_as_it_was_said(room, that, meant):
    room.wait(1.2, pointing=LEFT).wait(0.5).wait(1.2, pointing=RIGHT).wait(3)
    answer = hear(room, "Bring me that one please", 0.1, 0.3, that, that + 0.2, 2.7)
    assert (answer.status, answer.referent.box) == (Status.RESOLVED, meant)


def test_of_three_points_each_mention_takes_its_own(room):
    for box in (LEFT, RIGHT, BOWL):
        room.wait(1.2, pointing=box).wait(0.3)
    answer = hear(room.wait(2), "Put that one in that one", 0.2, 0.5, 0.7, 2.9, 3.3, 3.5)
    assert [referent.candidate.box for referent in answer.referents] == [LEFT, BOWL]


def test_our_own_recogniser_is_heard_right_after_the_robot(room):
    room.wait(1, pointing=LEFT).pipeline.mute.switch(room.now, on=True)
    room.pipeline.mute.switch(room.now, on=False)
    assert room.say("Bring me that cup").status == Status.REJECTED
    assert hear(room, "that cup", 0.5, 0.7).status == Status.RESOLVED


@pytest.mark.parametrize(
    ("text", "act"),
    [("Stop!", "cancel"), ("stop, stop", "cancel"), ("Please wait.", "none"), ("Cup.", "none")],
)
def test_only_a_bare_stop_is_heard_while_the_robot_speaks(room, text, act):
    room.wait(1, pointing=LEFT).pipeline.mute.switch(room.now, on=True)
    answer = room.say(text)
    assert (answer.status, answer.act) == (Status.REJECTED, act)
