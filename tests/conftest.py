import json
import os
import sys
from pathlib import Path

import hypothesis
import pytest

from cape_model import Config, GestureEstimator, Resolver
from cape_model.cli.main import main

ROOT = Path(__file__).resolve().parent.parent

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
    """Real weights. No CLIP, so that results do not depend on whether it can be downloaded."""
    return Resolver(Config(ensemble="confidence_only"))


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
