import json

import numpy as np
import pytest
import torch

from cape_model import Box, CapeError, Config, Resolver, Status, read_image
from cape_model.core.geometry import angle_between
from cape_model.datasets.manifest import read_manifest, write_manifest
from cape_model.lab.pair.captured import captured_shapes
from cape_model.models.pair.store import SHIPPED, load_pair
from cape_model.training.pair.aims import Aims
from cape_model.training.pair.learning import surprise
from tests.fakes import FixedProposer, LastWordParser


@pytest.fixture
def loaded_once(resolver, monkeypatch):
    """The real detectors and scorer, without loading them again."""
    detectors = "cape_model.training.pair.looks.DetrAndOwlProposer"
    monkeypatch.setattr(detectors, lambda *_: resolver._proposer)
    monkeypatch.setattr("cape_model.models.siglip_scorer.Siglip", lambda *_: resolver.scorer.model)


def test_the_loss_is_the_chance_of_any_right_box_or_of_none():
    odds, is_object = torch.tensor([[0.0, 0, 9]] * 2), torch.tensor([[True, True, False]] * 2)
    is_right = torch.tensor([[True, True, False], [False] * 3])
    assert (-surprise(odds, is_object, is_right)).exp().tolist() == pytest.approx([2 / 3, 1 / 3])


def test_captured_gestures_aim_as_well_on_any_box_as_they_did(data):
    random, box = np.random.default_rng(0), Box(400, 300, 430, 330)
    aims = Aims(captured_shapes(data / "motion_capture/movements.csv", 200, random), random)
    gestures = list(filter(None, (aims.at(box, (640, 480)) for _ in range(200))))
    misses = [angle_between(*np.subtract([g.fingertip, box.centre], g.eye)) for g in gestures]
    assert len(gestures) > 150
    assert 1 < np.median(misses) < 7


def test_the_recipe_makes_a_pair_that_is_served(cape, data, tmp_path, loaded_once):
    small = {"photos": 5, "examples": 100, "validation_examples": 30, "test_examples": 30}
    changes = [f"--set=data.{name}={value}" for name, value in small.items()]
    cape(
        "train",
        "--recipe=default",
        "--data",
        data,
        "--output",
        tmp_path,
        "--max-steps=60",
        *changes,
    )
    made, shipped = (json.loads((f / "cape.json").read_text()) for f in (tmp_path, SHIPPED))
    assert (made.keys(), made["fit"]["belief"].keys()) == (
        shipped.keys(),
        shipped["fit"]["belief"].keys(),
    )
    parts = {"parser": LastWordParser(), "proposer": FixedProposer(("cup", (9, 9, 30, 30)))}
    answers = [
        Resolver(Config(checkpoint=name, ensemble="both_lines"), **parts).resolve(
            np.zeros((60, 99, 3), np.uint8), "cup"
        )
        for name in (str(tmp_path), "")
    ]
    assert answers[0].belief.chances[0] != answers[1].belief.chances[0]


def test_tuning_learns_a_persons_aim_and_keeps_its_doubt(
    cape, data, tmp_path, resolver, loaded_once
):
    """This person aims with the hand: his line of sight leads to the bananas beside the cup."""
    rows = read_manifest(data / "pointing/that_one.jsonl")
    row = rows[1]
    write_manifest(tmp_path / "own.jsonl", [row], labelled_by="model-labelled")
    cape(
        "train",
        "--recipe=default",
        "--data",
        tmp_path / "own.jsonl",
        "--output",
        tmp_path / "run",
        "--max-steps=60",
        "--set=tuning.rehearsals=300",
    )
    config = Config(checkpoint=str(tmp_path / "run"), ensemble="both_lines")
    tuned, image = (
        Resolver(config, parser=resolver.parser, proposer=resolver._proposer),
        read_image(row.image),
    )
    before, after = (r.resolve(image, "that one", row.gesture).referent for r in (resolver, tuned))
    assert before.box.iou(row.true_box) < 0.5 < after.box.iou(row.true_box)
    assert tuned.resolve(image, "that umbrella", row.gesture).status != Status.RESOLVED
    assert tuned.resolve(image, "the laptop").status == Status.RESOLVED


def test_tuning_is_scored_on_rows_left_out_and_cannot_be_calibrated_on_its_own(
    cape, data, tmp_path, loaded_once, caplog
):
    rows = read_manifest(data / "pointing/that_one.jsonl")[:3]
    manifest, run = tmp_path / "own.jsonl", tmp_path / "run"
    write_manifest(manifest, rows, labelled_by="model-labelled")
    short = ["--max-steps=5", "--set=tuning.rehearsals=30"]
    cape("train", "--recipe=default", "--data", manifest, "--output", run, *short)
    counts = json.loads((run / "cape.json").read_text())["left_out_in_turn"]
    line = "Of 3 rows that were left out in turn, the tuned pair has {tuned} right, and the shipped"
    assert f"{line} pair {{shipped}}".format(**counts) in caplog.text
    assert "better by more than chance" not in caplog.text
    assert "of one recording or group" in caplog.text

    write_manifest(manifest, rows[:1], labelled_by="model-labelled")
    options = ["--checkpoint", run, "--ensemble=both_lines", "--output", tmp_path / "out.yaml"]
    with pytest.raises(SystemExit, match="was tuned on these requests"):
        cape("calibrate", manifest, *options)


def test_a_folder_without_the_data_or_a_damaged_checkpoint_is_named(cape, tmp_path):
    with pytest.raises(SystemExit, match=r"no coco_indoor/annotations\.json"):
        cape("train", "--recipe=default", "--data", tmp_path, "--output", tmp_path / "run")
    (tmp_path / "cape.json").write_bytes((SHIPPED / "cape.json").read_bytes())
    with pytest.raises(CapeError, match=r"model\.safetensors: missing or damaged"):
        load_pair(tmp_path)
