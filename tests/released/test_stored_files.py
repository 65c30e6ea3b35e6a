"""What was stored with the release opens whole."""

import json
from functools import reduce

import pytest

from cape_model import Config, load_config
from cape_model.config import override
from cape_model.datasets.manifest import read_manifest
from tests.builders import read_rows
from tests.released.interface import DATA, released

SCENE = DATA / "scene"


def value_of(config, name):
    return reduce(getattr, name.split("."), config)


def cut_to(now, was):
    """Leave out the keys that have been added since the release."""
    if isinstance(was, dict) and isinstance(now, dict):
        return {key: cut_to(now[key], was[key]) for key in was if key in now}
    if isinstance(was, list) and isinstance(now, list) and len(now) == len(was):
        return list(map(cut_to, now, was))
    return pytest.approx(now) if isinstance(now, float) else now


def test_the_shipped_configurations_load_with_the_same_values():
    config, was = load_config(DATA / "default.yaml"), released("settings")
    assert {n: value_of(config, n) for n in was} == {n: s["default"] for n, s in was.items()}
    config = load_config(DATA / "open_vocabulary.yaml")
    assert (config.strategy, config.detector.model) == ("cape", "IDEA-Research/grounding-dino-tiny")


def test_the_inputs_keep_their_default_topics():
    was = {n: s["default"] for n, s in released("settings").items() if n.endswith("_topic")}
    assert {name: getattr(Config(), name) for name in was} == was


def test_every_setting_takes_its_released_choices_and_extremes():
    for name, setting in released("settings").items():
        for value in setting["accepts"]:
            assert value_of(override(Config(), {name: value}), name) == value


def test_a_manifest():
    bottle, zebra = read_manifest(SCENE / "manifest.jsonl")
    assert (bottle.image, bottle.sentence) == (SCENE / "photo.jpg", "that bottle")
    assert (bottle.true_box, bottle.target, bottle.group) == (
        (741, 322, 779, 442),
        "bottle",
        "room",
    )
    assert (bottle.gesture.elbow, bottle.gesture.fingertip) == ((300, 210), (410, 225))
    assert (zebra.true_box, zebra.gesture) == (None, None)


def test_predictions_compare_as_they_did(cape):
    was = json.loads((SCENE / "compared.json").read_text())
    now = cape("compare", SCENE / "eval.jsonl", SCENE / "eval_no_gesture.jsonl", "--json")
    assert was["differences"]
    assert cut_to(json.loads(now), was) == was


def test_a_bag_of_answers_and_its_labels_score_as_they_did(cape, tmp_path):
    options = ["--labels", SCENE / "labels.jsonl", "--predictions", tmp_path / "now.jsonl"]
    summary = json.loads(cape("replay", SCENE / "answers", "--recorded", "--json", *options))
    was = read_rows(SCENE / "replay.jsonl")
    for row in was:
        del row["stage"]  # The blame for a failure is worked out anew, and may get better.
    assert cut_to(read_rows(tmp_path / "now.jsonl"), was) == was
    was = json.loads((SCENE / "replay_summary.json").read_text())
    del was["failures"]
    assert cut_to(summary, was) == was
    compared = cape("compare", SCENE / "replay.jsonl", tmp_path / "now.jsonl", "--json")
    assert json.loads(compared)["differences"] == []
