import pytest

from cape_model import Mention
from cape_model.cues.colours import COLOURS
from cape_model.dialogue.questions import question_for
from cape_model.language.tags import LANGUAGES


def things(*names):
    return [Mention(noun=name, english=name) for name in names]


@pytest.mark.parametrize(
    ("language", "names", "question"),
    [
        ("en", ["cup", "bowl"], "The cup or the bowl?"),
        ("pt", ["cup"], "Do you mean the cup?"),
        ("de", ["cup", "plate", "knife"], "Die Tasse, der Teller oder das Messer?"),
        ("es", ["cup", "plate"], "¿La taza o el plato?"),
        ("fr", ["plate", "knife"], "L'assiette ou le couteau ?"),
        ("it", ["backpack", "cup"], "Lo zaino o la tazza?"),
        ("ja", ["cup", "knife"], "カップですか、ナイフですか？"),  # noqa: RUF001
        ("de", ["cup", "flux capacitor"], ""),
    ],
)
def test_things_by_name(language, names, question):
    assert question_for(language, things(*names)) == question


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_its_own_words_for_every_trait(language):
    extremes = ("left", "middle", "right", "top", "bottom", "big", "small")
    options = [*(Mention(colours=(c,)) for c in COLOURS), *(Mention(extreme=e) for e in extremes)]
    assert len({question_for(language, [option]) for option in options} - {""}) == len(options)
