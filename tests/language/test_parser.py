import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cape_model import Config, Mention
from cape_model.language.loading import load_parser


def meaning(mention):
    """The fields that say which thing is meant, where they are set."""
    parts = {name: getattr(mention, name) for name in ("noun", "extreme", "relation", "plural")}
    parts |= {"colours": " ".join(mention.colours), "mine": mention.speakers_side}
    parts |= {"anchor": mention.anchor and (mention.anchor.noun or "it"), "nth": mention.ordinal}
    return {key: value for key, value in parts.items() if value}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("that one", {}),
        ("Bring me that.", {}),
        (" Bring me THAT Bottle! ", {"noun": "bottle"}),
        ("[coughs] that book", {"noun": "book"}),
        ("Hey Tiago, bring me that cup", {"noun": "cup"}),
        ("Search for the lamp", {"noun": "lamp"}),
        ("switch on the TV", {"noun": "tv"}),
        ("Go to the kitchen and take the plate", {"noun": "plate"}),
        ("Not the cup, the bowl", {"noun": "bowl"}),
        ("the cup, no wait, the bowl", {"noun": "bowl"}),
        ("Pass the remote control.", {"noun": "remote control"}),
        ("bring me the flurbo", {"noun": "flurbo"}),
        ("that bottle of milk", {"noun": "bottle"}),
        ("a pair of scissors", {"noun": "scissors"}),
        ("can you get me that soda can", {"noun": "soda can"}),
        ("that cup, can you get it", {"noun": "cup"}),
        ("Anna's cup right there", {"noun": "cup"}),
        ("put the cup there and the book here", {"noun": "cup"}),
        ("Follow that person.", {"noun": "person"}),
        ("Throw away all the cans.", {"noun": "cans", "plural": True}),
        ("this is a black and white pillow", {"noun": "pillow", "colours": "black white"}),
        ("the orange mug", {"noun": "mug", "colours": "orange"}),
        ("the left bottle", {"noun": "bottle", "extreme": "left"}),
        ("that one on the right", {"extreme": "right"}),
        ("the cup on my left", {"noun": "cup", "extreme": "left", "mine": True}),
        ("no, the other one", {"extreme": "other"}),
        ("Not that one.", {"extreme": "other"}),
        ("The second one.", {"nth": 2}),
        ("no, the thing to the right of it", {"relation": "right of", "anchor": "it"}),
        ("the orange on the plate", {"noun": "orange", "relation": "on", "anchor": "plate"}),
        (
            "that gray one under the desk",
            {"colours": "grey", "relation": "under", "anchor": "desk"},
        ),
        ("the pen to the left of a book", {"noun": "pen", "relation": "left of", "anchor": "book"}),
        (
            "could you bring me the red mug next to the laptop, please",
            {"noun": "mug", "colours": "red", "relation": "next to", "anchor": "laptop"},
        ),
    ],
)
def test_finds_the_target(parser, text, expected):
    assert meaning(parser.parse(text).target) == expected


@pytest.mark.parametrize(
    ("language", "text", "description"),
    [
        ("en", "Bring me the big red cup next to the book.", "red cup"),
        ("de", "Bring mir die große rote Tasse neben dem Buch.", "rote Tasse"),
        ("es", "Tráeme la taza grande roja al lado del libro.", "taza roja"),
        ("fr", "Apporte-moi la grande tasse rouge à côté du livre.", "tasse rouge"),
        ("it", "Portami la tazza grande rossa vicino al libro.", "tazza rossa"),
        ("ja", "本の隣の大きい赤いカップを持ってきて。", "赤いカップ"),
    ],
)
def test_geometry_and_looks_are_kept_apart_in_every_language(parser, language, text, description):
    said = parser.parse(text)
    found = said.target
    assert (said.language, found.english, found.description) == (language, "cup", description)
    assert (found.colours, found.extreme) == (("red",), "big")
    assert (found.relation, found.anchor.english) == ("next to", "book")


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("the blue striped one", "blue striped"),
        ("Get the cereal box with the tiger.", "cereal box with the tiger"),
        ("that one", ""),
    ],
)
def test_keeps_the_whole_description(parser, text, description):
    assert parser.parse(text).target.description == description


@pytest.mark.parametrize(
    ("text", "act", "mentions"),
    [
        ("Put this in that box.", "request", ["target object", "destination object box"]),
        ("put this there", "request", ["target object", "destination place"]),
        ("Go over there.", "request", ["destination place"]),
        ("Put it here.", "request", ["target object", "destination place"]),
        ("go to the chair", "request", ["destination object chair"]),
        ("Geh in die Küche.", "request", ["destination place Küche"]),
        ("What is that?", "question", ["target object"]),
        ("No, the bowl.", "correction", ["target object bowl"]),
        ("Yes.", "confirm", []),
        ("No.", "correction", []),
        ("Never mind.", "cancel", []),
        ("Turn left.", "request", []),
    ],
)
def test_acts_and_roles(parser, text, act, mentions):
    said = parser.parse(text)
    assert said.act == act
    assert [f"{m.role} {m.kind} {m.noun}".strip() for m in said.mentions] == mentions
    assert bool(said.refusal) == (not mentions)


def test_tells_replies_apart(parser):
    assert parser.parse("Neither.").rejects_all
    assert not parser.parse("No.").rejects_all
    assert parser.parse("The big one.").is_fragment
    assert not parser.parse("Bring me the big one.").is_fragment


def test_an_exclusion_never_rules_out_the_target(parser):
    assert [m.noun for m in parser.parse("Not the cup, the bowl.").target.excludes] == ["cup"]
    found = parser.parse("Not the red cup, the blue one.").target
    assert (found.noun, found.colours) == ("cup", ("blue",))
    assert found.excludes == (Mention(description="red", colours=("red",)),)


@pytest.mark.parametrize(
    "text",
    [
        *("", "  \n", "[BLANK_AUDIO]", "(door closes)", "...", "🙏", "♪♪", "'", "you"),
        *("thanks", "Stop!", "what time is it", "That's great, thank you.", "come here"),
        *("hi there", "Thanks for watching!", "I think so", "Tiago!", "Robot?", "Vielen Dank."),
    ],
)
def test_refuses_what_asks_for_nothing(parser, text):
    assert parser.parse(text).refusal


def test_a_listed_name_is_a_call_or_a_thing_by_its_place():
    parse = load_parser(Config(robot_names="Pepper, Coffee Pot,")).parse
    assert parse("Coffee pot!").refusal
    assert parse("coffee pot bring me that").target.noun == ""
    assert parse("Pepper, pass me the pepper.").target.noun == "pepper"


def test_the_length_limit_is_exact(parser):
    assert not parser.parse("that cup".ljust(1000)).refusal
    too_long = parser.parse("that cup".ljust(1001))
    assert "1001 characters" in too_long.refusal
    assert len(too_long.text) == 1000


@pytest.mark.parametrize("text", ["a-" * 500, "㍿" * 1000, "cup \ud800 \x00", "İ" * 999])
def test_odd_text_is_no_fault(parser, text):
    assert parser.parse(text).text == text


WORDS = ["the", "that", "one", "red", "left", "of", "on", "'s", ",", "can", "not", "cup", "-", "の"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_is_refused_or_has_a_mention(parser, text):
    said = parser.parse(text)
    assert said.text == text[:1000]
    assert bool(said.refusal) != bool(said.mentions)


def test_case_and_a_full_stop_change_nothing(parser):
    texts = ("Put the Red Mug in that box.", "put the red mug in that box")
    first, second = ([meaning(m) for m in parser.parse(text).mentions] for text in texts)
    assert first == second != []
