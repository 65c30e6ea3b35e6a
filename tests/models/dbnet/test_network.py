import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from cape_model import CapeError
from cape_model.models.dbnet.config import DBNetConfig
from cape_model.models.dbnet.model import DBNet
from cape_model.models.dbnet.text import ALPHABET, TextPathway, encode, is_readable
from cape_model.models.dbnet.visual import VisualPathway

TINY = DBNetConfig(backbone="test_resnet", image_size=64, text_width=4)


def spelt(phrase):
    return "".join((ALPHABET + "_")[number] for number in encode([phrase])[0])


def test_the_layers_are_those_of_table_5():
    with torch.device("meta"):
        pathway, x, rows = TextPathway(256), torch.zeros(1, 74, 256), []
    for layer in pathway.layers:
        x = layer(x)
        kernel = layer[0].kernel_size[0] if isinstance(layer[0], nn.Conv1d) else None
        rows.append((kernel, *x.shape[1:]))
        assert layer[-1].negative_slope == 0.1
    assert len(ALPHABET) == 74
    assert rows == [
        *[(7, 256, 128), (7, 256, 128), (3, 256, 128), (3, 256, 64), (3, 512, 64), (3, 512, 32)],
        *[(None, 2048), (None, 2048)],
    ]


@pytest.mark.parametrize("phrase", ["a cup", "A Cup.", "  a\tcup . ", "à cúp"])
def test_a_phrase_is_lowered_ended_and_repeated(phrase):
    assert spelt(phrase) == ("a cup. " * 40)[:256]


def test_an_unknown_character_is_a_column_of_zeros():
    assert spelt("a 杯 cup").startswith("a _ cup. a _ cup.")
    pathway, seen = TextPathway(2), []
    pathway.layers.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    pathway(encode(["a 杯"]))
    assert seen[0][0].sum(dim=0)[:5].tolist() == [1, 1, 0, 1, 1]


def test_a_long_phrase_is_cut():
    assert spelt("x" * 255 + "yz") == "x" * 255 + "y"


@pytest.mark.parametrize(
    ("phrase", "cause"), [("", "empty"), (" . ", "empty"), ("杯子", "none of the letters")]
)
def test_a_phrase_with_nothing_to_read_is_refused(phrase, cause):
    with pytest.raises(CapeError, match=cause):
        encode([phrase])


@given(st.text(max_size=300).filter(is_readable))
def test_any_readable_phrase_fills_the_input(phrase):
    symbols = encode([phrase])
    assert symbols.shape == (1, 256)
    assert 0 <= symbols.min() < 74 and symbols.max() <= 74


@pytest.mark.parametrize(
    ("backbone", "width", "late"),
    [("vgg16", 4096, "body.pre_logits."), ("resnet101", 2048, "last")],
)
def test_the_papers_backbones_pool_at_a_stride_of_16(backbone, width, late):
    with torch.device("meta"):
        pathway = VisualPathway(DBNetConfig(backbone=backbone), pretrained=False)
        assert pathway.body.forward_features(torch.zeros(1, 3, 320, 480)).shape[2:] == (20, 30)
        channels = 512 if backbone == "vgg16" else 1024
        pooled = pathway.last_stage(torch.zeros(5, channels, 7, 7))
        assert pathway.body.forward_head(pooled, pre_logits=True).shape == (5, width)
    after = [name for name, _ in pathway.named_parameters() if pathway.is_after_pooling(name)]
    assert after and all(name.startswith(late) for name in after)
    assert pathway.width == width


@pytest.mark.parametrize("backbone", ["test_resnet", "test_efficientnet", "test_convnext"])
@pytest.mark.parametrize("pooling", ["max", "align"])
def test_a_pairs_score_does_not_depend_on_the_other_pairs(backbone, pooling):
    torch.manual_seed(0)
    config = TINY.model_copy(update={"backbone": backbone, "pooling": pooling, "image_size": 128})
    network = DBNet(config, pretrained=False).eval()
    image = np.random.default_rng(0).integers(0, 255, (96, 128, 3), np.uint8)
    boxes = np.array([[0, 0, 40, 40], [60, 50, 128, 96], [127, 95, 128, 96]])
    regions, phrases = network.see(image, boxes), ["a cup", "the dog"]
    together = network.probabilities(regions, network.read(phrases))
    alone = network.probabilities(network.see(image, boxes[1:2]), network.read(phrases[1:]))
    assert together.shape == (3, 2)
    assert together[1, 1] == pytest.approx(alone[0, 0], abs=1e-6)
    assert not torch.equal(regions[0], regions[1])
