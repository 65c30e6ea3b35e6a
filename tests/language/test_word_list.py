import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model.language.word_list import parse
from tests.builders import read_rows
from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("that one", {}),
        ("Bring me that.", {}),
        ("put this there", {}),
        (" Bring me THAT Bottle! ", {"noun": "bottle"}),
        ("[coughs] that book", {"noun": "book"}),
        ("look under that cup", {"noun": "cup"}),
        ("that bottle of milk", {"noun": "bottle"}),
        ("a pair of scissors", {"noun": "scissors"}),
        ("can you get me that soda can", {"noun": "soda can"}),
        ("that cup, can you get it", {"noun": "cup"}),
        ("Anna's cup right there", {"noun": "cup"}),
        ("put the cup there and the book here", {"noun": "cup"}),
        ("this is a black and white pillow", {"noun": "pillow", "colours": "black white"}),
        ("the orange mug", {"noun": "mug", "colours": "orange"}),
        ("the left bottle", {"noun": "bottle", "extreme": "left"}),
        ("that one on the right", {"extreme": "right"}),
        ("no, the other one", {"extreme": "other"}),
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
def test_finds_the_target(text, meaning):
    found = parse(text).target
    parts = {"noun": found.noun, "colours": " ".join(found.colours), "extreme": found.extreme}
    parts |= {"relation": found.relation, "anchor": found.anchor and found.anchor.noun}
    assert {key: value for key, value in parts.items() if value} == meaning


@pytest.mark.parametrize(
    "text",
    [
        *("", "  \n", "[BLANK_AUDIO]", "(door closes)", "...", "🙏"),
        *(
            "thanks",
            "Stop!",
            "what time is it",
            "That's great, thank you.",
            "come here",
            "hi there",
        ),
    ],
)
def test_refuses_what_asks_for_nothing(text):
    assert parse(text).refusal


def test_the_head_noun_of_real_sentences(data):
    rows = [row for row in read_rows(data / "yourefit/references.jsonl") if row["split"] == "test"]
    lines = (ROOT / "tests/language/head_nouns.txt").read_text().splitlines()
    heads = [word for line in lines if not line.startswith("#") for word in line.split()]
    sample = zip(random.Random(0).sample(rows, 200), heads, strict=True)
    found = [(parse(row["sentence"]).target, head) for row, head in sample]
    right = sum(bool(target) and target.noun.split()[-1:] == [head] for target, head in found)
    print(f"{right} of 200")
    assert right >= 190


def test_the_length_limit_is_exact():
    assert not parse("that cup".ljust(1000)).refusal
    too_long = parse("that cup".ljust(1001))
    assert "1001 characters" in too_long.refusal
    assert len(too_long.text) == 1000


WORDS = [
    "the",
    "that",
    "one",
    "red",
    "left",
    "of",
    "on",
    "s",
    ",",
    "can",
    "orange",
    "cup",
    "hanging",
    "pair",
    "right",
    "next",
    "to",
    "you",
]


@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_parses_and_is_kept_as_it_came(text):
    assert parse(text).text == text[:1000]
