import numpy as np
import pytest
import torch
from torch import nn
from transformers import AutoModelForObjectDetection, Dinov2Config, Dinov2Model, SiglipConfig

from cape_model import Config, Resolver, read_image
from cape_model.config import SpeedConfig
from cape_model.datasets.manifest import read_manifest
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene
from cape_model.lab.speed import random_weights
from cape_model.language.encoder import Encoder
from cape_model.models.clip import ClipScorer
from cape_model.models.detr import DetrNetwork
from cape_model.models.dino_patches import Dino
from cape_model.models.paper.encoders import ResNet
from cape_model.models.paper.pair import ImageEncoder
from cape_model.models.siglip import Siglip
from cape_model.runtime.base import Runtime
from cape_model.runtime.cuda_graphs import Recordings, fold_batch_norms

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


def confident_boxes(resolver, twins):
    answers = [
        resolver.resolve(read_image(row.image), row.sentence, row.gesture)
        for row in read_manifest(twins)
    ]
    return np.array([[*answer.referent.box, answer.referent.confidence] for answer in answers])


def test_padding_a_sentence_to_a_fixed_length_changes_nothing(trained_twins, twins, monkeypatch):
    resolver = Resolver(
        Config(checkpoint=str(trained_twins), ensemble="confidence_only", device="cpu")
    )
    unpadded = confident_boxes(resolver, twins)
    monkeypatch.setattr(Runtime, "has_graphs", True)
    assert confident_boxes(resolver, twins) == pytest.approx(unpadded, abs=1e-3)


@torch.no_grad()
def test_folding_the_batch_norms_changes_nothing():
    detr = AutoModelForObjectDetection.from_pretrained(Config().detector.model)
    pixels = torch.rand(1, 3, 64, 96)
    for network in (DetrNetwork(detr), ImageEncoder(ResNet("resnet18", 3, pretrained=True))):
        before = network.eval()(pixels)
        fold_batch_norms(network)
        assert "BatchNorm" not in repr(network)
        torch.testing.assert_close(network(pixels), before, atol=1e-3, rtol=1e-3)


@needs_cuda
def test_a_recording_follows_its_inputs_and_keeps_earlier_results(caplog):
    class Double(nn.Linear):
        def forward(self, x):
            return (2 * x,)

    runner = Runtime(torch.device("cuda")).network(Double(1, 1))
    inputs = [torch.rand(size, device="cuda") for size in (3, 3, 5, 3)]
    torch.testing.assert_close([runner(x)[0] for x in inputs], [2 * x for x in inputs])
    assert "without CUDA graphs" not in caplog.text


@needs_cuda
def test_the_pair_gives_the_boxes_of_the_cpu(trained_twins, twins, caplog):
    given = {"checkpoint": str(trained_twins), "ensemble": "confidence_only"}
    found = [confident_boxes(Resolver(Config(**given, device=d)), twins) for d in ("cuda", "cpu")]
    assert found[0][:, :4] == pytest.approx(found[1][:, :4], abs=1)
    assert found[0][:, 4] == pytest.approx(found[1][:, 4], abs=0.02)
    assert "without CUDA graphs" not in caplog.text


@needs_cuda
def test_clip_gives_the_scores_of_the_cpu(tiny_clip):
    scorers = [ClipScorer(str(tiny_clip), Runtime(torch.device(d))) for d in ("cuda", "cpu")]
    on_gpu, on_cpu = (scorer.cosines(draw_scene(0), "a bottle", BOTTLES) for scorer in scorers)
    assert on_gpu == pytest.approx(on_cpu, abs=0.01)


@needs_cuda
def test_the_pretrained_detector_gives_the_boxes_of_the_cpu(resolver, estimator):
    on_cpu = Resolver(Config(device="cpu", speed={"int8": False}))
    for image in map(draw_scene, range(len(BOTTLES))):
        gesture = estimator.estimate(image)
        ours, theirs = (r.resolve(image, "that bottle", gesture) for r in (resolver, on_cpu))
        assert ours.referent.box.iou(theirs.referent.box) > 0.9


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_the_newer_models_give_the_numbers_of_plain_pytorch(device, tmp_path, caplog):
    """With random weights, so that it runs on a GPU with no network."""
    torch.manual_seed(0)
    layers = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    towers = {f"{n}_config": layers | {"intermediate_size": 128} for n in ("text", "vision")}
    siglip = random_weights.siglip(tmp_path / "siglip", SiglipConfig(**towers))
    Dinov2Model(Dinov2Config(**layers | {"num_hidden_layers": 7})).save_pretrained(
        tmp_path / "dino"
    )
    parser, image, found = random_weights.parser(tmp_path / "parser"), draw_scene(0), []
    plain = Runtime(torch.device("cpu"), SpeedConfig(runtime="eager"))
    for runtime in (Runtime(torch.device(device)), plain):
        scorer, dino = Siglip(siglip, runtime), Dino(str(tmp_path / "dino"), runtime)
        vectors = [scorer.embed_crops(image, BOTTLES), scorer.embed_texts(["a cup", "a pen"])]
        vectors += [dino.embed([image[:112, :112], image[300:412, 500:612]])]
        vectors += Encoder(parser, runtime).words([["bring", "me", "that", "bottle"]])
        found.append(vectors)
    for ours, theirs in zip(*found, strict=True):
        assert torch.cosine_similarity(*map(torch.as_tensor, (ours, theirs)), dim=-1).min() > 0.99
    assert "slower" not in caplog.text and "without CUDA graphs" not in caplog.text


def test_photos_of_many_sizes_are_not_each_recorded_and_a_camera_still_is():
    recorded = []
    recordings = Recordings(lambda shape: recorded.append(shape) or shape)
    for shape in np.random.default_rng(0).integers(40, size=500).tolist():
        assert recordings.get(shape) in (shape, None)
    assert len(recorded) == 4
    assert [recordings.get(shape) for shape in ["frame", "zoom"] * 50][8:] == ["frame", "zoom"] * 46
    assert recorded[4:] == ["frame", "zoom"]
