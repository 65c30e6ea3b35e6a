import json

import pytest

from cape_model import Config
from cape_model.lab.language.bench import read_sentences, score
from cape_model.language.loading import load_parser
from cape_model.language.own_names import WithOwnNames
from cape_model.language.spelling import said_once
from tests.builders import read_rows
from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("text", "act", "noun"),
    [
        ("Don't touch that laptop.", "prohibition", "laptop"),
        ("Leave that laptop alone.", "prohibition", "laptop"),
        ("I don't want the banana.", "prohibition", "banana"),
        ("Fass den Laptop nicht an.", "prohibition", "Laptop"),
        ("No toques ese libro.", "prohibition", "libro"),
        ("Ne touche pas à ce livre.", "prohibition", "livre"),
        ("Non toccare quel libro.", "prohibition", "libro"),
        ("その本に触らないで。", "prohibition", "本"),
        ("That's a nice cup.", "remark", "cup"),
        ("Careful, that one is hot.", "remark", ""),
        ("Is the cup empty?", "question", "cup"),
        ("These are my bananas.", "teach", "bananas"),
        ("Where are my keys?", "request", "keys"),
        ("Have you seen my keys?", "request", "keys"),
        ("Don't forget that cup.", "request", "cup"),
        ("I could do with that blanket.", "request", "blanket"),
        ("Can't you bring me the cup?", "request", "cup"),
        ("Wait, bring me that cup.", "request", "cup"),
        ("Don't take the cup, take the bowl.", "request", "bowl"),
        ("I mean the bottle.", "correction", "bottle"),
    ],
)
def test_tells_what_is_asked_for_from_what_is_spoken_of(parser, text, act, noun):
    said = parser.parse(text)
    assert (said.act, said.target.noun, said.refusal) == (act, noun, "")
    assert said.doubt < 0.2


def test_other_wordings_in_every_language(parser):
    counts = score(parser, read_sentences(ROOT / "tests/language/acts.jsonl")).counts
    assert sum(counts["others ask surely"]) <= 0.02 * len(counts["others ask surely"])
    assert sum(counts["request asks"]) >= 0.95 * len(counts["request asks"])


def test_the_photo_sets_sentences_are_plain_requests(parser, data):
    names = ("pointing/named.jsonl", "home/moved_gestures.jsonl", "videos/requests.jsonl")
    for text in {row["sentence"] for name in names for row in read_rows(data / name)}:
        said = parser.parse(text)
        assert (said.act, said.target.clauses, said.doubt < 0.1) == ("request", (), True), text


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("Could you bring me that cup?", "bring"),
        ("Pick that cup up.", "pick up"),
        ("Go to the kitchen and take the plate.", "take"),
        ("Heb das Buch auf.", "heb auf"),
        ("カップを取ってください", "取って"),
        ("That cup.", ""),
    ],
)
def test_gives_the_verb(parser, text, verb):
    assert parser.parse(text).verb == verb


@pytest.mark.parametrize(
    ("text", "name", "noun"),
    [
        ("This is my mug.", "my mug", "mug"),
        ("Remember this as Bob.", "Bob", ""),
        ("This cup is called Bob.", "Bob", "cup"),
        ("Das ist meine Tasse.", "meine Tasse", "Tasse"),
    ],
)
def test_teaching_gives_a_name_even_if_it_is_known(parser, text, name, noun):
    said = parser.parse(text)
    assert (said.act, said.name, said.target.noun, said.target.possessor) == (
        "teach",
        name,
        noun,
        "",
    )
    assert WithOwnNames(parser, lambda: [name]).parse(text) == said


def test_a_taught_name_is_matched_whole_and_only_as_a_noun(parser):
    parse = WithOwnNames(parser, lambda: ["my mug", "Bob"]).parse
    mine, his = parse("Bring me my mug.").target, parse("Bring me Peter's mug.").target
    assert (mine.noun, mine.possessor, his.noun, his.possessor) == ("my mug", "", "mug", "Peter's")
    cup, mug = parse("Put Bob's cup next to my mug.").mentions
    assert (cup.noun, cup.possessor, mug.noun) == ("cup", "Bob's", "my mug")
    assert parse('{"text": "bring me my mug"}').target.noun == "my mug"


def test_a_named_robot_leaves_others_errands_alone(parser):
    parse = load_parser(Config(robot_names="Tiago")).parse
    for text in (
        "Peter, bring me that cup.",
        "Pass me the cup, Susan.",
        "Klaus, gib mir das Buch.",
    ):
        assert (parse(text).act, parser.parse(text).act) == ("remark", "request")
    for text in ("Tiago, get that cup.", "Hey buddy, get that cup.", "Give that cup to Peter."):
        assert (parse(text).act, parse(text).doubt < 0.2) == ("request", True)
    assert parse("Thiago, stop!").act == "cancel"


@pytest.mark.parametrize(
    ("texts", "act"),
    [
        (["Stop!", "Wait.", "Hold on.", "No, stop.", "Warte!", "Espera.", "待って"], "cancel"),
        (["Yes please.", "Sure.", "Go ahead.", "Okay."], "confirm"),
        (["No thanks.", "No, don't."], "correction"),
        (["What?", "Pardon?", "Say that again.", "Wie bitte?"], "none"),
    ],
)
def test_replies_with_no_thing(parser, texts, act):
    for said in map(parser.parse, texts):
        assert (said.act, said.mentions, said.wants_repeat) == (act, (), act == "none"), said.text


@pytest.mark.parametrize(
    ("text", "once"),
    [
        ("Bring me that cup. Bring me that cup.", "Bring me that cup."),
        ("bring me that cup bring me that cup bring me that cup", "bring me that cup"),
        ("Robot, get that cup. Get that cup, please.", "Robot, Get that cup, please."),
        ("That cup. That cup.", "That cup."),
        ("カップを取って。カップを取って。", "カップを取って。"),
        ("that one and that one and that one", "that one and that one and that one"),
    ],
)
def test_a_repeat_is_said_once(text, once):
    assert said_once(text) == once


@pytest.mark.parametrize(
    ("text", "says_no"),
    [
        ("No, the cup.", True),
        ("no I mean the cup", True),
        ("Nein, die Tasse.", True),
        ("I mean the cup.", False),
        ("Sorry, I meant the cup.", False),
        ("Ich meine die Tasse.", False),
    ],
)
def test_a_correction_says_no_or_only_insists(parser, text, says_no):
    said = parser.parse(text)
    assert (said.act, said.says_no) == ("correction", says_no)


def test_counts_the_things_that_are_asked_for(parser):
    assert len(parser.parse("Bring me that cup. Bring me that cup.").mentions) == 1
    assert len(parser.parse("That one and that one.").mentions) == 2


@pytest.mark.parametrize("result", [{"partial": ""}, {"text": ""}, {"partial": "get that cup"}, {}])
def test_refuses_a_recognisers_empty_or_partial_result(parser, result):
    assert "recogniser" in parser.parse(json.dumps(result, indent=2)).refusal


def test_reads_a_recognisers_final_result(parser):
    result = {"result": [{"word": "get", "conf": 1}], "text": "get that cup"}
    assert parser.parse(json.dumps(result)) == parser.parse("get that cup")
