import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model.sentence import parse


@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("that one", ""),
        ("Bring me that.", ""),
        ("that red one on the table", ""),
        ("give me that on the shelf", ""),
        ("bring me that bottle", "bottle"),
        (" Bring me THAT Bottle! ", "bottle"),
        ("could you bring me the red mug next to the laptop, please", "red mug"),
        ("Hey robot, I'd like that cup on the floor", "cup"),
        ("look under that cup", "cup"),
        ("that bottle of milk", "bottle"),
        ("can you get me that soda can", "soda can"),
        ("hand me the orange on the plate", "orange"),
        ("the left bottle", "bottle"),
        ("this is a black and white pillow", "black white pillow"),
        ("[coughs] that book", "book"),
    ],
)
def test_finds_the_target(text, noun):
    sentence = parse(text)
    assert (" ".join(sentence.noun), sentence.refusal) == (noun, "")


@pytest.mark.parametrize("text", ["", "  \n", "[BLANK_AUDIO]", "(door closes)", "...", "thanks"])
def test_refuses_what_asks_for_nothing(text):
    assert parse(text).refusal


def test_the_length_limit_is_exact():
    assert not parse("that cup".ljust(1000)).refusal
    too_long = parse("that cup".ljust(1001))
    assert "1001 characters" in too_long.refusal
    assert len(too_long.text) == 1000


@given(st.text())
def test_any_text_is_kept_as_it_came(text):
    assert parse(text).text == text[:1000]
