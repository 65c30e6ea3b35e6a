"""A run trained with the release loads, computes what it did, and trains on."""

import json

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from cape_model import Config, build
from cape_model.models.dbnet.store import load_run
from tests.released import pair, weights
from tests.released.interface import DATA


def read(path):
    return json.loads(path.read_text())


def test_the_pair_gives_the_same_log_odds_and_keeps_its_fit(tmp_path):
    run = weights.filled(DATA / "pair", tmp_path / "run")
    was = read(run / "outputs.json")
    np.testing.assert_allclose(pair.log_odds(run, was["columns"]), was["log_odds"], atol=1e-4)
    served = build.load_networks(Config(checkpoint=str(run)), "never")
    assert served.fit.model_dump() == read(run / "cape.json")["fit"]


@pytest.mark.parametrize("name", ["tuned", "frozen", "input", "feature"])
def test_the_papers_networks_give_the_same_boxes(name, tmp_path):
    run = weights.filled(DATA / "paper" / name, tmp_path / "run")
    was = read(run / "outputs.json")
    now = weights.paper_outputs(run)
    for line, boxes in was.items():
        np.testing.assert_allclose(now[line], boxes, atol=2e-3)


@pytest.mark.parametrize("name", ["max", "align"])
def test_dbnet_gives_the_same_probabilities_and_thresholds(name, paper_run, tmp_path):
    run = weights.filled(DATA / "dbnet" / name, tmp_path / "run")
    was = read(run / "outputs.json")
    for phrase, scores in weights.dbnet_outputs(run, paper_run).items():
        assert scores == pytest.approx(was[phrase], abs=1e-5)
    loaded, described = load_run(str(run), torch.device("cpu")), read(run / "cape.json")
    assert (loaded.names, loaded.photos) == (set(described["names"]), set(described["photos"]))
    assert loaded.proposals.model_dump().items() >= described["proposals"].items()
    assert loaded.thresholds().model_dump().items() >= read(run / "thresholds.json").items()


@pytest.mark.parametrize(
    ("kind", "name", "state", "option"),
    [("paper", "tuned", "h2f", "--line=h2f"), ("dbnet", "align", ".", "--proposals=boxes.jsonl")],
)
def test_a_run_trains_on_from_its_state(cape, tmp_path, monkeypatch, kind, name, state, option):
    for path in (DATA / kind).iterdir():
        if path.is_file():
            (tmp_path / path.name).write_bytes(path.read_bytes())
        elif path.name in (name, "text"):
            weights.filled(path, tmp_path / path.name)
    monkeypatch.chdir(tmp_path)
    path = tmp_path / name / state / "training_state.safetensors"
    before = load_file(path)
    options = ["--data=rows.jsonl", "--max-steps=3", "--device=cpu", option]
    cape("train", f"--recipe={name}.yaml", f"--output={name}", *options)
    after = load_file(path)
    assert (before["step"], after["step"]) == (2, 3)
    assert after.keys() >= before.keys()
    for key in (key for key in before if key.startswith("weights/")):
        np.testing.assert_allclose(after[key], before[key], atol=0.01, err_msg=key)
