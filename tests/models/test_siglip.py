import pytest

from cape_model import Box, read_image

LAPTOP, BANANAS, CUP = Box(99, 346, 236, 476), Box(305, 412, 382, 473), Box(435, 379, 467, 425)


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("laptop", 0),
        ("bananas", 1),
        ("white cup", 2),
        ("gelbe Bananen", 1),
        ("ordinateur portable", 0),
    ],
)
def test_the_real_weights_tell_things_apart_in_any_language(resolver, data, text, best):
    image = read_image(data / "pointing/images/felix_floor_0234.jpg")
    scores = resolver.scorer.score(image, text, [LAPTOP, BANANAS, CUP])
    assert max(scores) == scores[best] > sorted(scores)[1] + 2


def test_a_thing_that_is_not_there_scores_low_on_every_box(resolver, data):
    image = read_image(data / "pointing/images/felix_floor_0234.jpg")
    assert max(resolver.scorer.score(image, "umbrella", [LAPTOP, BANANAS, CUP])) < -4


@pytest.mark.parametrize("text", ["", "x " * 500, "\ud83d", "🙏"])
def test_any_text_and_any_box_has_a_score(resolver, data, text):
    image = read_image(data / "pointing/images/felix_floor_0234.jpg")
    assert -100 < resolver.scorer.score(image, text, [Box(640, 480, 640, 480)])[0] < 100
