import json

import numpy as np
import pytest
from PIL import Image

from cape_model import load_config
from cape_model.config import override, read_settings
from cape_model.config.calibrated import THRESHOLD
from cape_model.core.belief import Belief
from cape_model.drawing.drawn_scene import BOTTLES
from tests.bags import episode, said, write_bag
from tests.builders import read_rows, write_rows
from tests.fakes import FixedProposer, fake_resolver


class ByBrightness:
    """Sees a cup that is the fainter the darker the photo is, at a place that the photo gives."""

    name = "by brightness"

    def look(self, scene):
        return scene.image[0, 0].tolist()

    def propose(self, seen, mention):
        brightness, x, y = seen
        cup = FixedProposer(("cup", (x, y, x + 20, y + 20))).propose(None, mention)
        return cup.with_columns(sure=np.array([brightness / 255]))

    def rank(self, scene, objects, mention):
        return Belief(objects, objects.column("sure"))


@pytest.fixture
def photos(tmp_path, monkeypatch):
    """Forty right answers at 0.9 or more. At 0.8 the box is wrong, or nothing is meant."""

    def models(config):
        return fake_resolver(config=config, proposer=ByBrightness(), ranker=ByBrightness()), None

    monkeypatch.setattr("cape_model.cli.evaluate._models", models)
    rows = []
    for number in range(46):
        x, y, is_right = 12 * (number % 8), 12 * (number // 8), number < 40
        colour = (230 + number // 2 if is_right else 204, x, y)
        Image.new("RGB", (128, 96), colour).save(tmp_path / f"{number}.png")
        wrong_box = [x + 15, y + 15, x + 30, y + 30] if number % 2 else None
        box = [x, y, x + 20, y + 19] if is_right else wrong_box
        rows.append({"image": f"{number}.png", "sentence": "the cup", "box": box})
    return write_rows(tmp_path / "photos.jsonl", *rows)


@pytest.fixture
def calibrate(cape, tmp_path, photos):
    def run(*more, data=photos, wrong=0.1):
        options = ["--keypoints=none", "--jobs=1", f"--wrong={wrong}"]
        return cape("calibrate", data, *options, "--output", tmp_path / "out.yaml", *more)

    return run


def test_eval_resolves_with_the_file_what_was_calibrated(cape, calibrate, photos, tmp_path):
    result = json.loads(calibrate("--json"))
    assert (result["threshold"], result["requests"]) == (0.801, 46)
    assert result["resolved"] == {"requests": 40, "distinct": 40, "wrong": 0}
    options = ["--keypoints=none", "--jobs=1", "--json", "--config", tmp_path / "out.yaml"]
    assert json.loads(cape("eval", photos, *options))["resolved"] == {"references": 40, "right": 40}


def test_other_settings_are_kept_and_the_threshold_never_falls(calibrate, tmp_path):
    own = tmp_path / "own.yaml"
    own.write_text(
        "robot_names: [Zoë, 'no: 5']\ntarget_frame: 007\npose: {}\n"
        "answer: {resolved_confidence: 0.85, min_confidence: 0.05, ambiguity_ratio: 0.3}"
    )
    calibrate("--config", own, "--ensemble=both_lines", wrong=0.5)
    expected = override(load_config(own), {"ensemble": "both_lines"})
    assert load_config(tmp_path / "out.yaml") == expected
    assert read_settings(tmp_path / "out.yaml").keys() == {
        *read_settings(own),
        "ensemble",
        THRESHOLD,
    }


def test_copies_of_photos_do_not_make_up_for_too_few(calibrate, photos, tmp_path, capsys):
    rows = read_rows(photos)[:40]
    for row in rows:
        copy = np.array(Image.open(tmp_path / row["image"]))
        copy[50:] //= 2
        Image.fromarray(copy).save(tmp_path / f"copy{row['image']}")
    copies = [{**row, "image": f"copy{row['image']}"} for row in rows]
    with pytest.raises(SystemExit, match="is not written"):
        calibrate(data=write_rows(tmp_path / "more.jsonl", *rows, *rows, *copies), wrong=0.05)
    assert "label about 20 more requests" in capsys.readouterr().out
    assert not (tmp_path / "out.yaml").exists()


def test_only_an_unchanged_output_is_replaced(calibrate, tmp_path):
    output = tmp_path / "out.yaml"
    assert calibrate() == calibrate()
    with pytest.raises(SystemExit, match="would overwrite an input"):
        calibrate("--config", output)
    output.write_text(edited := output.read_text() + "target_frame: map\n")
    with pytest.raises(SystemExit, match="is not an unchanged output"):
        calibrate()
    assert output.read_text() == edited


@pytest.mark.parametrize("wrong", [0, 1, 5, "nan"])
def test_wrong_is_a_share(calibrate, wrong):
    with pytest.raises(SystemExit, match="expected a share"):
        calibrate(wrong=wrong)


@pytest.mark.models
def test_in_a_bag_an_answer_with_no_label_counts_as_wrong(cape, tmp_path, capsys, caplog):
    speech = [said(0.9, "that bottle"), said(3.9, "bring me that bottle")]
    bag = write_bag(tmp_path / "bag", [*episode(0), *episode(3, 3.0), *speech])
    label = {"time": 0.9, "sentence": "that bottle", "box": BOTTLES[0]}
    options = ["--output", tmp_path / "out.yaml", "--json", "--ensemble=both_lines"]
    with pytest.raises(SystemExit, match="a recording needs --labels"):
        cape("calibrate", bag, *options)
    with pytest.raises(SystemExit, match="is not written"):
        cape("calibrate", bag, "--labels", write_rows(tmp_path / "labels.jsonl", label), *options)
    result = json.loads(capsys.readouterr().out)
    assert result["resolved"] == {"requests": 2, "distinct": 2, "wrong": 1}
    assert "1 RESOLVED answers have no label" in caplog.text
