"""The real architectures at a tiny size with random weights, and real weights where they load."""

import pytest
import torch
import transformers as hub

from cape_model import (
    Box,
    CapeError,
    Config,
    Mention,
    Missing,
    Resolver,
    Scene,
    load_config,
    read_image,
)
from cape_model.build import load_proposer
from cape_model.drawing.drawn_scene import draw_scene
from cape_model.models.household_names import THINGS
from cape_model.runtime.base import Runtime
from tests.conftest import ROOT

LAYERS = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}


def tiny_owl():
    letters = [letter + end for letter in "abcdefghijklmnopqrstuvwxyz" for end in ("", "</w>")]
    vocabulary = {
        token: n for n, token in enumerate(["!", *letters, "<|startoftext|>", "<|endoftext|>"])
    }
    config = hub.Owlv2Config(
        text_config={**LAYERS, "vocab_size": len(vocabulary), "max_position_embeddings": 32},
        vision_config={**LAYERS, "image_size": 64, "patch_size": 16},
        projection_dim=32,
    )
    images = hub.Owlv2ImageProcessor(size={"height": 64, "width": 64})
    tokenizer = hub.CLIPTokenizer(vocabulary, [], pad_token="!")
    model = hub.Owlv2ForObjectDetection(config)
    for parameter in model.parameters():  # Its own initialisation saturates every sigmoid.
        torch.nn.init.normal_(parameter, std=0.15)
    return model, hub.Owlv2Processor(images, tokenizer)


def tiny_dino():
    stages = {"embed_dim": 8, "depths": [1] * 4, "num_heads": [1] * 4, "out_indices": [2, 3, 4]}
    config = hub.GroundingDinoConfig(
        backbone_config=hub.SwinConfig(**stages),
        text_config=hub.BertConfig(**LAYERS),
        **{"d_model": 64, "encoder_layers": 1, "decoder_layers": 2, "num_queries": 20},
        **{"encoder_ffn_dim": 64, "decoder_ffn_dim": 64},
    )
    images = hub.GroundingDinoImageProcessor(size={"shortest_edge": 128, "longest_edge": 256})
    tokenizer = hub.AutoTokenizer.from_pretrained(Config().detector.embedding_model)  # BERT's.
    return hub.GroundingDinoForObjectDetection(config), hub.GroundingDinoProcessor(
        images, tokenizer
    )


@pytest.fixture(scope="module", params=[(tiny_owl, ["stapler"]), (tiny_dino, "stapler .")])
def tiny(request, tmp_path_factory):
    torch.manual_seed(0)
    (model, processor), folder = request.param[0](), tmp_path_factory.mktemp("model")
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder, model.eval(), processor, request.param[1]


@torch.no_grad()
def test_our_boxes_are_those_of_the_librarys_own_post_processing(tiny):
    folder, model, processor, prompt = tiny
    config, image = Config(detector={"model": str(folder)}), draw_scene(0)
    proposer = load_proposer(config, Runtime(torch.device("cpu")), "never")
    found = proposer.propose(proposer.look(Scene(image)), Mention(english="stapler"))[:100]
    output = model(**processor(images=image, text=prompt, return_tensors="pt"))
    [expected] = processor.post_process_grounded_object_detection(
        output, threshold=-1, target_sizes=[image.shape[:2]]
    )
    boxes = [Box(*box).clipped((960, 540)) for box in expected["boxes"].tolist()]
    assert len(found.xyxy) > 5
    assert all(max(Box(*ours).iou(box) for box in boxes) > 0.99 for ours in found.xyxy)
    if isinstance(prompt, list):  # For Grounding DINO the library scores the full stop too.
        assert found.column("open_noun").max() == pytest.approx(
            expected["scores"].max().item(), abs=1e-4
        )


def test_any_noun_goes_through_to_cape(tiny, tiny_clip, estimator):
    resolver = Resolver(Config(detector={"model": str(tiny[0])}, scorer={"model": str(tiny_clip)}))
    image = draw_scene(0)
    gesture = estimator.estimate(image)
    answer = resolver.resolve(image, "the red stapler next to the lamp", gesture)
    assert (answer.ensemble, answer.missing) == ("cape", Missing.DEPTH)
    assert {"noun", "colour", "relation"} <= answer.belief.contributions.keys()
    assert "not fitted to this detector" in answer.detail
    assert resolver.resolve(image, "that one", gesture).referent.label in ("object", *THINGS)


def test_the_shipped_configuration_with_real_weights(data):
    try:
        resolver = Resolver(load_config(ROOT / "config/open_vocabulary.yaml"))
    except CapeError as error:
        assert "cannot load the detector model" in str(error)
        pytest.skip("Grounding DINO's weights cannot be had here")
    answer = resolver.resolve(
        read_image(data / "pointing/images/felix_floor_0224.jpg"), "the fruit"
    )
    assert answer.referent.box.iou(Box(305, 412, 382, 473)) > 0.5


def test_grounding_dino_runs_in_half_precision_where_the_runtime_asks(tmp_path, monkeypatch):
    for part in tiny_dino():
        part.save_pretrained(tmp_path)
    monkeypatch.setattr(Runtime, "has_graphs", True)
    config = Config(detector={"model": str(tmp_path)})
    proposer, kinds = load_proposer(config, Runtime(torch.device("cpu")), "never"), []
    layer = proposer._model.model.text_projection
    layer.register_forward_hook(lambda _layer, _inputs, output: kinds.append(output.dtype))
    found = proposer.propose(proposer.look(Scene(draw_scene(0))), Mention(english="stapler"))
    assert kinds == [torch.float16]
    assert len(found.xyxy) > 5
