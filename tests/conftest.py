import io
import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

import hypothesis
import numpy as np
import pytest
from PIL import Image

from cape_model import GestureEstimator, Resolver
from cape_model.cli.main import app, main
from tests.builders import read_rows, write_rows

pytest_plugins = ["tests.quick", "tests.shared_models"]

ROOT = Path(__file__).resolve().parent.parent

# Without this, rosidl lets a field of the wrong type through, to crash the C code that sends it.
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("CAPE_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        give_up = pytest.fail if os.environ.get("CAPE_REQUIRE_TEST_DATA") else pytest.skip
        give_up(f"no real photos and bags at {folder}; set CAPE_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def resolver():
    """The default, with real weights."""
    return Resolver()


@pytest.fixture(scope="session")
def estimator():
    estimator = GestureEstimator()
    yield estimator
    estimator.close()


@pytest.fixture(scope="session")
def tiny_clip(tmp_path_factory):
    """A folder with CLIP's real architecture at a tiny size, and random weights."""
    import open_clip
    import torch
    from safetensors.torch import save_file

    shape = {
        "embed_dim": 16,
        "vision_cfg": {"image_size": 32, "patch_size": 8, "width": 64, "layers": 1},
        "text_cfg": {"width": 32, "heads": 2, "layers": 1},
    }
    folder = tmp_path_factory.mktemp("clip")
    torch.manual_seed(0)
    save_file(open_clip.CLIP(**shape).state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": shape}))
    return folder


@pytest.fixture
def cape(monkeypatch, capsys):
    """Runs the `cape` command in this process. Returns its stdout, or raises SystemExit."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["cape", *map(str, arguments)])
        try:
            main()
        except SystemExit as end:
            if end.code:
                raise
        return capsys.readouterr().out

    return run


@pytest.fixture(scope="session", autouse=True)
def _private_feature_cache(tmp_path_factory):
    """Naming a CAPE_CACHE saves each run from preparing the networks for this CPU again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(
            "CAPE_CACHE", os.environ.get("CAPE_CACHE") or str(tmp_path_factory.mktemp("cache"))
        )
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))  # Taught objects.
        yield


@pytest.fixture(scope="session")
def tiny_recipe(tmp_path_factory):
    """A recipe file for the paper's network at a tiny size, with RoBERTa's real tokenizer."""
    import torch
    from transformers import AutoTokenizer, RobertaConfig, RobertaModel

    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    RobertaModel(RobertaConfig(**shape, intermediate_size=8)).save_pretrained(folder)
    AutoTokenizer.from_pretrained("FacebookAI/roberta-base").save_pretrained(folder)
    recipe = {
        "start_from": None,
        "validation_share": 0,
        "network": {
            **{"image_encoder": "test_resnet", "heatmap_encoder": "test_resnet"},
            **{"text_encoder": str(folder), "freeze_text_encoder": True},
            **{"image_size": 64, "heatmap_size": 64, "sigma": 6, "dropout": 0},
            **{"width": 32, "heads": 2, "feedforward_width": 64},
            **{"encoder_layers": 1, "decoder_layers": 2, "object_queries": 2, "gesture_queries": 2},
        },
        "augmentation": {"flip": False},
        "learning_rates": dict.fromkeys(["image_encoder", "transformer", "new"], 2e-3),
        "schedule": {"epochs": 1000, "batch_size": 2, "gradient_norm": 1, "precision": "no"},
    }
    (folder / "tiny.yaml").write_text(json.dumps(recipe))
    return folder / "tiny.yaml"


@pytest.fixture(scope="session")
def twins(tmp_path_factory):
    """A manifest of one image and one sentence: only the gesture says which of two squares."""
    folder = tmp_path_factory.mktemp("twins")
    image = np.full((96, 128, 3), 200, np.uint8)
    image[50:90, 8:48] = image[50:90, 80:120] = (200, 0, 0)
    Image.fromarray(image).save(folder / "twins.png")
    rows = [
        {"image": "twins.png", "sentence": "that box", "box": [x - 20, 50, x + 20, 90]}
        | {"eye": [64, 4], "wrist": [64 + (x - 64) / 4, 20], "fingertip": [64 + (x - 64) / 2, 37]}
        for x in (28, 100)
    ]
    return write_rows(folder / "twins.jsonl", *rows)


@pytest.fixture(scope="session")
def trained_twins(tiny_recipe, twins, tmp_path_factory):
    """The folder of a run that has overfitted both lines to `twins`."""
    run = tmp_path_factory.mktemp("run")
    arguments = ["train", "--recipe", tiny_recipe, "--data", twins, "--output", run]
    app([*map(str, arguments), "--max-steps", "200"], standalone_mode=False)
    return run


@pytest.fixture(scope="session")
def floor_replay(data, tmp_path_factory):
    """The summary and the answers of `cape replay` on the real bag."""
    predictions, folder = tmp_path_factory.mktemp("replay") / "answers.jsonl", data / "floor_bag"
    arguments = ["replay", folder / "bag", "--labels", folder / "labels.jsonl", "--json"]
    arguments += ["--predictions", predictions, "--ensemble", "both_lines"]
    with redirect_stdout(io.StringIO()) as output:
        app(list(map(str, arguments)), standalone_mode=False)
    return json.loads(output.getvalue()), read_rows(predictions)
