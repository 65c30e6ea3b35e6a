import numpy as np
import pytest

from cape_model import Line
from cape_model.datasets.references import load_training_references
from cape_model.models.paper.encoders import Encoders
from cape_model.training.paper.samples import Augmentation, Sampler, mirror_words, target_tokens
from cape_model.training.recipe import load_recipe


@pytest.fixture(scope="module")
def network(tiny_recipe):
    return load_recipe(str(tiny_recipe), ["network.freeze_text_encoder=false"]).network


@pytest.mark.parametrize(
    ("text", "mirrored"),
    [
        ("the left cup, right of the leftmost", "the right cup, left of the rightmost"),
        ("the bright leftovers right there", "the bright leftovers right there"),
    ],
)
def test_mirrored_words(text, mirrored):
    assert mirror_words(text) == mirrored


@pytest.mark.parametrize(
    ("sentence", "target", "marked"),
    [
        ("the teacup by the cup", "Cup", " cup"),
        ("a potted plant here", "potted plant", " potted plant"),
        ("the red mug on the desk", None, " mug"),
        ("the red mug", "cup", " mug"),
        ("that one", None, "that one"),
        ("", None, "<s>"),
    ],
)
def test_the_target_words_tokens(network, sentence, target, marked):
    tokenizer = Encoders.download(network).tokenizer
    encoding = tokenizer.encode(sentence)
    ids = [encoding.ids[i] for i in target_tokens(encoding, sentence, target).nonzero()]
    assert tokenizer.decode(ids, skip_special_tokens=False) == marked


def test_a_flip_mirrors_the_box_the_keypoints_and_the_heatmap_together(network, twins):
    sampler = Sampler(
        network, Augmentation(keypoint_jitter=0), Encoders.download(network), Line.H2F
    )
    reference, centres = load_training_references(twins)[0][0], set()
    for seed in range(8):
        sample = sampler.sample(reference, np.random.default_rng(seed))
        x, y = sample.targets.boxes[:2].tolist()
        _, rows, columns = sample.heatmap.shape
        assert sample.heatmap[0, round(y * rows), round(x * columns)] > 0.9
        assert (sample.targets.keypoints[2] > 0.5) == (x > 0.5)
        centres.add(round(x * 128))
    assert centres == {28, 100}
