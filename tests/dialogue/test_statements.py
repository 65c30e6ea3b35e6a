"""What the robot says of each outcome."""

from types import SimpleNamespace

import pytest

from cape_model import Config, Status
from cape_model.cues.colours import COLOURS
from cape_model.dialogue.wording import thing_named, words_in
from cape_model.language.lexicon import all_names
from cape_model.language.loading import load_parser
from cape_model.language.tags import LANGUAGES
from tests.dialogue.test_exchanges import BOWL, LEFT, Room


def test_every_language_has_its_own_words_for_every_outcome():
    for key, english in words_in("en")["statements"].items():
        sentences = [words_in(language)["statements"][key] for language in LANGUAGES]
        assert len(set(sentences)) == len(LANGUAGES)
        assert {sentence.count("{}") for sentence in sentences} == {english.count("{}")}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_thing_can_be_named_in_every_way(language):
    for number, english in enumerate({name.english for name in all_names("en")}):
        case = ("articles", "object_articles", "indefinite_articles")[number % 3]
        assert thing_named(language, english, case, COLOURS[number % len(COLOURS)])


@pytest.mark.parametrize(
    ("language", "english", "case", "colour", "named"),
    [
        ("en", "cup", "indefinite_articles", "orange", "an orange cup"),
        ("en", "scissors", "indefinite_articles", "", "scissors"),
        ("de", "plate", "articles", "red", "der rote Teller"),
        ("de", "plate", "object_articles", "", "den Teller"),
        ("es", "cup", "articles", "red", "la taza roja"),
        ("fr", "plate", "articles", "white", "l'assiette blanche"),
        ("fr", "plate", "indefinite_articles", "", "une assiette"),
        ("it", "backpack", "indefinite_articles", "", "uno zaino"),
        ("ja", "cup", "articles", "red", "赤いカップ"),
    ],
)
def test_articles_and_colours_agree(language, english, case, colour, named):
    assert thing_named(language, english, case, colour) == named


@pytest.fixture(scope="module")
def parser():
    return load_parser(Config())


@pytest.mark.models
@pytest.mark.parametrize(
    ("sentence", "pointing", "statement"),
    [
        ("Bring me that red cup.", LEFT, "The red cup, all right."),
        ("Bring mir die Schüssel.", None, "Die Schüssel, alles klar."),
        ("Dame eso.", BOWL, "El cuenco, de acuerdo."),
        ("Bring me the laptop.", None, "I can't see a laptop."),
        ("Apporte-moi la bouteille.", None, "Je ne vois pas la bouteille."),
        ("What is that?", BOWL, "I think that is a bowl."),
        ("それは何ですか", BOWL, "ボウルだと思います。"),
        ("Non toccare la ciotola.", None, "Ho capito, ne starò alla larga."),
        ("Put the bowl over there.", None, "I can't tell where you mean."),
        ("Stop!", None, "Understood, I am stopping."),
        ("That's a nice bowl.", BOWL, ""),
        ("Thank you.", None, ""),
    ],
)
def test_the_robot_says_the_outcome_and_does_not_answer_itself(
    parser, sentence, pointing, statement
):
    room = Room(parser, paints=[(LEFT, (200, 20, 20))]).wait(1, pointing)
    answer = room.say(sentence)
    assert (answer.question, answer.statement) == ("", statement)
    if statement:
        echo = room.wait(2).say(statement.lower())
        assert (echo.status, echo.statement, echo.referents) == (Status.REJECTED, "", ())


@pytest.mark.models
def test_the_person_may_repeat_what_the_robot_has_named(parser):
    room = Room(parser)
    assert room.say("Bring me the bowl.").statement == "The bowl, all right."
    assert room.wait(2).say("The bowl.").status == Status.RESOLVED


@pytest.mark.models
@pytest.mark.parametrize(
    ("reply", "statement"), [("Yes.", "I'll remember it as Bob."), ("No.", "All right, I won't.")]
)
def test_teaching(parser, reply, statement):
    room = Room(parser).wait(1, BOWL)
    room.resolver.things.teach = lambda name, _: SimpleNamespace(name=name)
    assert room.say("Remember this as Bob.").question
    assert room.say(reply).statement == statement
