import pytest


@pytest.mark.parametrize(
    ("sentence", "is_pointed_out", "handling"),
    [
        ("bring me that", True, "carried"),
        ("go to that one", True, "in place"),
        ("pass me the remote", False, "carried"),
        ("the remote", False, ""),
        ("gib mir das da", True, "carried"),
        ("öffne die Tür", False, "in place"),
        ("tráeme esa taza", True, "carried"),
        ("ouvre cette boîte", True, "in place"),
        ("prendi la tazza", False, "carried"),
        ("あれを取って", True, "carried"),
    ],
)
def test_a_mention_knows_its_sentences_demonstrative_and_verb(
    parser, sentence, is_pointed_out, handling
):
    target = parser.parse(sentence).target
    assert (target.is_pointed_out, target.handling) == (is_pointed_out, handling)
