import argparse
import os

import pytest
import torch
from torch import nn
from transformers import DetrForObjectDetection

from cape_model import CapeError
from cape_model.drawing.drawn_scene import draw_scene
from cape_model.models.paper.encoders import Encoders
from cape_model.models.paper.model import CapeNetwork
from cape_model.models.paper.starting_weights import load_starting_weights
from cape_model.runtime.tensors import image_tensor
from cape_model.training.recipe import load_recipe

DETR = "facebook/detr-resnet-50"


def build(config):
    return CapeNetwork(config, Encoders.download(config), pretrained=False).eval()


@pytest.fixture
def tiny(tiny_recipe):
    return build(load_recipe(str(tiny_recipe)).network)


@torch.no_grad()
def test_our_layers_reproduce_detr(tiny):
    changes = [f"network.text_encoder={tiny.config.text_encoder}", "network.heatmap=none"]
    network = build(load_recipe("small", changes).network)
    report = load_starting_weights(network, DETR)
    assert report.unused == []
    assert "token_head.weight" in report.unfilled
    assert not [
        name for name in report.unfilled if name.startswith(("transformer", "box", "image"))
    ]

    pixels = image_tensor(draw_scene(0), (427, 240))
    tokens = network.look(network.image_features([pixels], []), []).tokens
    states = network.transformer(*tokens, network.object_queries)[1][-1]
    expected = DetrForObjectDetection.from_pretrained(DETR).eval()(pixels[None])
    torch.testing.assert_close(
        network.box_head(states).sigmoid(), expected.pred_boxes, atol=1e-4, rtol=0
    )
    torch.testing.assert_close(network.prior.classes(states), expected.logits, atol=1e-2, rtol=0)


def mdetr_tensors(network):
    """Random tensors under MDETR's names, and the PyTorch layers that its own are modelled on."""
    shape = {"d_model": 32, "nhead": 2, "dim_feedforward": 64, "batch_first": True}
    encoder, decoders = (
        nn.TransformerEncoderLayer(**shape),
        [nn.TransformerDecoderLayer(**shape) for _ in "12"],
    )
    modules = {
        "backbone.0.body": network.image_encoder.body,
        "transformer.text_encoder": network.text_encoder,
        "transformer.resizer.fc": nn.Linear(8, 32),
        "transformer.resizer.layer_norm": nn.LayerNorm(32),
        "transformer.encoder.layers.0": encoder,
        **{f"transformer.decoder.layers.{n}": layer for n, layer in enumerate(decoders)},
        "transformer.decoder.norm": nn.LayerNorm(32),
        "input_proj": nn.Conv2d(network.image_encoder.width, 32, 1),
        "query_embed": nn.Embedding(100, 32),
        "class_embed": nn.Linear(32, 256),
        **{f"bbox_embed.layers.{n}": nn.Linear(32, out) for n, out in enumerate((32, 32, 4))},
        **{f"contrastive_align_projection_{kind}": nn.Linear(32, 64) for kind in ("image", "text")},
        "eye_embed": nn.Linear(32, 2),
    }
    tensors = {}
    for prefix, module in modules.items():
        for name, tensor in module.eval().state_dict().items():
            if "decoder.layers" in prefix:
                name = name.replace("norm3", "norm4").replace("norm2", "norm3")
            if "layers" in prefix and "norm" in name:
                tensor.normal_()
            tensors[f"{prefix}.{name}".replace("multihead_attn", "cross_attn_image")] = tensor
    return tensors, encoder, decoders


@torch.no_grad()
def test_an_mdetr_file_fills_all_but_what_the_paper_adds(tiny, tmp_path):
    tensors, encoder, decoders = mdetr_tensors(tiny)
    torch.save({"model": tensors, "args": argparse.Namespace(lr=1)}, tmp_path / "mdetr.pth")
    report = load_starting_weights(tiny, str(tmp_path / "mdetr.pth"))
    added = {"heatmap_encoder", "heatmap_projection", "centre_head", "keypoint_head", "arm_head"}
    assert {name.partition(".")[0] for name in report.unfilled} == added
    assert report.unused == ["eye_embed.bias", "eye_embed.weight"]
    assert torch.equal(tiny.gesture_queries, tensors["query_embed.weight"][2:4])

    tokens, padding = torch.randn(1, 5, 32), torch.zeros(1, 5, dtype=torch.bool)
    states = tiny.transformer(tokens, torch.zeros_like(tokens), padding, torch.zeros(3, 32))[1]
    expected = decoders[1](decoders[0](torch.zeros(1, 3, 32), encoder(tokens)), encoder(tokens))
    torch.testing.assert_close(
        states[-1], nn.functional.layer_norm(expected, [32]), atol=1e-4, rtol=0
    )


def test_a_file_cannot_run_code_and_another_shape_is_refused(tiny, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"model": Trap()}, tmp_path / "trap.pth")
    with pytest.raises(CapeError, match="cannot load the MDETR model"):
        load_starting_weights(tiny, str(tmp_path / "trap.pth"))
    assert not (tmp_path / "ran").exists()
    with pytest.raises(CapeError, match="holds no transformer of this network's shape"):
        load_starting_weights(tiny, DETR)


@torch.no_grad()
def test_a_touch_line_file_fills_the_gesture_heads(tiny, tmp_path, caplog):
    tensors, heads = mdetr_tensors(tiny)[0], {}
    tensors["query_embed.weight"] = tensors["query_embed.weight"][:2]
    for name in ("eye_embed", "fingertip_embed", "unified_arm_class_embed"):
        layers = nn.ModuleList(nn.Linear(32, out) for out in (32, 32, 2))
        tensors |= layers.state_dict(prefix=f"{name}.layers.")
        heads[name] = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])
    torch.save({"model": tensors}, path := str(tmp_path / "touch_line.pth"))
    load_starting_weights(tiny, path)
    assert "set network.touch_line_heads=true" in caplog.text

    network = build(tiny.config.model_copy(update={"touch_line_heads": True}))
    load_starting_weights(network, path)
    states = torch.randn(3, 32)
    eye, fingertip, is_arm = (head(states) for head in heads.values())
    torch.testing.assert_close(network.keypoint_head(states), torch.cat([eye, fingertip], dim=-1))
    torch.testing.assert_close(network.arm_head(states), is_arm)
    assert torch.equal(network.gesture_queries, tensors["query_embed.weight"])
