"""Which spellings are one name, and where a sentence holds one."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model.core.names import Names
from cape_model.core.words import spoken_form, words_of

DIFFERENT = [
    ("Mug (red)", "Mug (blue)"), ("Mug [1]", "Mug [2]"), ("Mug *old*", "Mug"),
    ("Mug <a>", "Mug <b>"),
    ("箱【赤】", "箱【青】"), ("किताब", "कातिब"), ("कला", "काला"), ("माल", "माला"), ("ข้าว", "ขาว"),
    ("பல்", "பால்"), ("عَلَم", "عِلْم"), ("かき", "かぎ"), ("má", "mà"), ("pâte", "pâté"),
    ("Maße", "Masse"), ("мой", "мои"), ("C++", "C#"), ("Mug 🔴", "Mug 🔵"), ("5 €", "5 $"),
    ("1.5 l", "15 l"), ("box 1-2", "box 12"), ("A team", "team"), ("A4", "4"), ("A-frame", "frame"),
]  # fmt: skip


def marked(names, text):
    return " ".join(Names(names).replaced(text, lambda name: f"{{{name}}}").split())


@pytest.mark.parametrize("names", DIFFERENT)
def test_names_that_a_person_tells_apart_are_two(names):
    for name in names:
        assert Names(names).meant_by(name) == name
        assert marked(names, f"bring me {name} please") == f"bring me {{{name}}} please"


@pytest.mark.parametrize(
    ("name", "heard"),
    [
        ("Mr Bear", "MR. BEAR"), ("Mr Bear", "Mr (coughs) Bear"), ("the Tea-Pot", "teapot"),
        ("Mug (red)", "mug, red"), ("R2 D2", "r2d2"), ("R2 D2", "r two d two"), ("Chloé", "Chloe"),
        ("Chloe", "Chloé"), ("Fußball", "FUSSBALL"), ("ポチ", "ぽち"), ("ポチ", "ﾎﾟﾁ"),
        ("Tom & Jerry", "tom and jerry"), ("Bob ❤️", "bob"), ("1.5 l", "1,5 l"), ("A mug", "mug"),
        ("كِتَاب", "كتاب"), ("Bär", unicodedata.normalize("NFD", "Bär")), ("Ёжик", "ежик"),
    ],
)  # fmt: skip
def test_a_name_is_heard_in_a_recognisers_spelling(name, heard):
    assert marked([name, "dax"], f"get the {heard}!") == f"get the {{{name}}}!"


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (["Mug (red)"], "the mug"), (["Mug (red)"], "the mug (blue)"), (["काला"], "कील"),
        (["माल"], "माला"), (["thé"], "the cup"), (["wug"], "wugger"), (["music"], "[Music] stop"),
        (["Mug 🔴", "Mug 🔵"], "the mug"), (["pâte", "pâté"], "pate"), (["5 l"], "1.5 l"),
    ],
)  # fmt: skip
def test_other_words_are_not_taken_for_a_name(names, text):
    assert "{" not in marked(names, text)


def test_the_longest_name_wins_and_needs_no_spaces():
    assert marked(["mug", "my mug"], "my mug or a mug") == "{my mug} or a {mug}"
    assert marked(["ポチ", "Dax"], "ポチとDaxを持ってきて") == "{ポチ}と{Dax}を持ってきて"


def test_a_vowel_sign_is_part_of_its_word():
    assert words_of("किताब लाओ (coughs) ❤️") == ["किताब", "लाओ"]


@given(st.text(max_size=20), st.text(max_size=40))
def test_any_name_means_itself_and_any_text_can_be_searched(name, text):
    names = Names([name])
    assert names.meant_by(name) == (name if spoken_form(name) else None)
    names.replaced(text, lambda found: pytest.fail(found) if found != name else "it")
