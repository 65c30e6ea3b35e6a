"""What is reported, and never how fast."""

import json
import os

import pytest

from cape_model import Config, Resolver
from cape_model.config import override
from cape_model.drawing.drawn_scene import draw_scene
from cape_model.lab.speed import latency, random_weights
from cape_model.training.recipe import load_recipe


@pytest.mark.slow
def test_the_bench_goes_through_the_real_nodes(cape, tmp_path, monkeypatch):
    monkeypatch.setenv("CAPE_CACHE", os.environ["CAPE_CACHE"])  # To be restored afterwards.
    pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")
    light = {"ensemble": "confidence_only", "detector": {"second_model": "", "image_size": 200}}
    (tmp_path / "light.yaml").write_text(json.dumps(light))
    given = ["--config", tmp_path / "light.yaml", "--repeats", 1, "--no-pair", "--json"]
    result = json.loads(cape("bench", "latency", *given))
    times = {mode: own["p50"] for mode, own in result["pretrained"]["latency"].items()}
    assert result["through"] == "nodes"
    assert result["speedup"] == pytest.approx(
        {
            f"pretrained_{mode}": times["baseline"] / times[mode]
            for mode in ("busy", "ready", "cold")
        }
    )
    assert result["pretrained"]["nodes"]["tuned"]["looks_reused_percent"] == 100
    assert all(word in latency.format_result(result) for word in ("No head start", "idle cores"))


@pytest.mark.slow
def test_random_weights_load_and_answer_with_no_download(tmp_path, tiny_recipe, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    base = Config(
        ensemble="confidence_only",
        parser_model=random_weights.parser(tmp_path / "parser"),
        detector={"image_size": 64},
        speed={"runtime": "eager"},
    )
    pair = random_weights.paper_pair(tmp_path / "pair", load_recipe(str(tiny_recipe)).network)
    for settings in (random_weights.pretrained_detector(tmp_path), {"checkpoint": pair}):
        answer = Resolver(override(base, settings)).resolve(draw_scene(0), "that bottle")
        assert answer.detector.startswith(str(tmp_path))
        assert answer.considered or answer.referent
