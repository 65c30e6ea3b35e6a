import pytest
import torch

from cape_model.language import spelling, tags
from cape_model.language.head import Scores
from cape_model.language.mentions import mentions_of
from cape_model.language.tagging import Tagging


@pytest.mark.parametrize(
    ("noun", "clause"),
    [
        ("the cup", "I used yesterday"),
        ("the phone", "held by the man"),
        ("the bowl", "that is not on the counter"),
        ("a bowl", "that is neither red nor white"),
        ("the jar", "without a lid"),
        ("the pot", "closest to the stove"),
        ("bring me the towel", "in the kitchen"),
        ("die Tasse,", "die nicht auf dem Tisch steht"),
        ("la taza", "que no es roja"),
        ("la tasse", "qui n'est pas sur la table"),
        ("la tazza", "che ho usato ieri"),
    ],
)
def test_words_that_no_field_holds_are_a_clause(parser, noun, clause):
    found = parser.parse(f"{noun} {clause}").target
    assert found.clauses == (clause,)
    assert (found.description, found.colours, found.anchor) == (found.noun, (), None)


@pytest.mark.parametrize("words", ["over there", "that I'm pointing at", "for me, please"])
def test_words_that_narrow_nothing_are_no_clause(parser, words):
    assert parser.parse(f"Get the cup {words}.").target.clauses == ()


@pytest.mark.parametrize(
    ("text", "possessor"),
    [
        ("Bring me Peter's mug.", "Peter's"),
        ("Bring me my mug.", "my"),
        ("Bring mir die Tasse von Peter.", "von Peter"),
        ("Tráeme la taza de María.", "de María"),
    ],
)
def test_keeps_the_possessor(parser, text, possessor):
    assert parser.parse(text).target.possessor == possessor


def test_keeps_every_qualifier(parser):
    found = parser.parse("the big cup on the left").target
    assert {found.extreme, *found.more_extremes} == {"big", "left"}
    found = parser.parse("the cup on the desk, next to the red lamp").target
    relations = [(relation, anchor.description) for relation, anchor in found.relations]
    assert relations == [("on", "desk"), ("next to", "red lamp")]
    assert parser.parse("that cup on the floor").target.anchor.kind == "place"


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Bring me anything but the red cup.", "cup"),
        ("Not the cup.", "cup"),
        ("Bring mir irgendwas außer den Bananen.", "banana"),
        ("バナナ以外のものを持ってきて", "banana"),
    ],
)
def test_an_exclusion_alone_names_no_target(parser, text, english):
    found = parser.parse(text).target
    assert (found.noun, [other.english for other in found.excludes]) == ("", [english])


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("Bring it to me.", ["it"]),
        ("Leave it alone.", ["it"]),
        ("Put it next to the laptop.", ["it", "laptop"]),
        ("Stell es neben den Laptop.", ["it", "Laptop"]),
        ("Ponlo al lado del libro.", ["it", "libro"]),
        ("Take the cup and bring it to me.", ["cup"]),
        ("Bring me that.", [""]),
    ],
)
def test_it_is_a_thing_that_was_settled(parser, text, mentions):
    assert ["it" if m.is_it else m.noun for m in parser.parse(text).mentions] == mentions


def test_replies_that_choose(parser):
    assert parser.parse("The last one.").target.ordinal == -1
    assert parser.parse("Number two.").target.ordinal == 2
    for said in map(parser.parse, ("Both.", "Both of them.", "All of them.")):
        assert said.is_fragment
        assert [(m.noun, m.plural, m.is_it) for m in said.mentions] == [("", True, False)]
    found = parser.parse("The thing you eat cereal from.").target
    assert (found.noun, found.description) == ("", "thing you eat cereal from")
    assert found.clauses == ("you eat cereal from",)


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("the upper-left one", {"top", "left"}),
        ("get the bottom-right book", {"bottom", "right"}),
        ("the left-hand cup", {"left"}),
        ("bring me the right-most bottle", {"right"}),
    ],
)
def test_a_hyphenated_side_leaves_no_word_over(parser, text, sides):
    found = parser.parse(text).target
    assert ({found.extreme, *found.more_extremes}, found.clauses) == (sides, ())


@pytest.mark.parametrize(
    ("noun", "is_plural"),
    [("carrots", True), ("phone chargers", True), ("toothbrushes", True), ("glass", False)],
)
def test_a_plural_asks_for_several(parser, noun, is_plural):
    assert parser.parse(f"bring me the {noun}").target.plural == is_plural


def test_any_tags_give_mentions():
    """A head may say anything, such as two anchors that locate one another."""
    chance = torch.Generator().manual_seed(0)
    text = "the non-red cup, not on a box by it"
    words = spelling.split(text)
    sizes = [len(tags.ROLES), len(tags.PARTS), 2, len(tags.KINDS), len(tags.USES), len(words)]
    shapes = [(len(tags.INTENTS),), (len(tags.LANGUAGES),), *((len(words), n) for n in sizes)]
    for _ in range(300):
        chances = Scores(*((4 * torch.randn(s, generator=chance)).softmax(-1) for s in shapes))
        mentions = mentions_of(Tagging(text, words, chances))
        assert mentions
        assert all(clause in text for mention in mentions for clause in mention.clauses)
