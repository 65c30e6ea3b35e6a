import pytest

from cape_model.language.english import in_english
from cape_model.language.lexicon import Name, all_names, name_in
from cape_model.language.tags import LANGUAGES


@pytest.mark.parametrize(
    ("language", "noun", "english"),
    [
        ("de", "Kaffeetassen", "cup"),
        ("de", "bücher", "book"),
        ("de", "Quark", ""),
        ("es", "lapices", "pencil"),
        ("es", "cepillo de dientes", "toothbrush"),
        ("es", "vaso", "glass"),
        ("it", "vaso", "vase"),
        ("it", "bicchieri", "glass"),
        ("fr", "pomme de terre", "potato"),
        ("fr", "couteaux", "knife"),
        ("ja", "紙コップ", "cup"),
        ("ja", "ゴミ箱", "trash can"),
    ],
)
def test_finds_the_english_name(language, noun, english):
    assert in_english(noun, language) == english


def test_names_a_thing_in_another_language():
    assert name_in("de", "sofa") == Name("Sofa", "couch", "n")
    assert name_in("es", "scissors") == Name("tijeras", "scissors", "f", is_plural=True)
    assert name_in("de", "flurbo") is None
    assert name_in("nl", "cup") is None


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_thing_has_a_name_and_its_gender(language):
    genders = {"en": {""}, "ja": {""}, "de": set("mfn")}.get(language, set("mf"))
    assert {name.gender for name in all_names(language)} == genders
    assert all(name_in(language, name.word).word for name in all_names("en"))
