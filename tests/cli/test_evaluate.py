import json
import re

import pytest
from PIL import Image

from cape_model import Box
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene
from cape_model.models.clip import ClipScorer
from tests.builders import read_rows, write_rows


def test_named_objects_in_real_photos(cape, data, tmp_path):
    manifest, predictions = data / "pointing/named.jsonl", tmp_path / "answers.jsonl"
    options = ["--json", "--predictions", predictions]
    accuracy = json.loads(cape("eval", manifest, *options))["by_size"]["all"]["accuracy"]["0.5"]
    assert accuracy >= 85
    pairs = list(zip(read_rows(predictions), read_rows(manifest), strict=True))
    right = [
        a["box"] is not None and Box(*a["box"]).iou(Box(*row["box"])) >= 0.5 for a, row in pairs
    ]
    assert accuracy == pytest.approx(100 * sum(right) / 33)


@pytest.fixture
def row(tmp_path):
    """The figure points at the first bottle; the labelled keypoints and box say the last."""
    Image.fromarray(draw_scene(0)).save(tmp_path / "scene.png")
    keypoints = {"eye": [250, 92], "wrist": [460, 110], "fingertip": [500, 96]}
    return {"image": "scene.png", "sentence": "that bottle", "box": BOTTLES[3], **keypoints}


@pytest.mark.parametrize(
    ("keypoints", "expected"),
    [
        ("annotated", r"IoU 0.5 +100.0"),
        ("estimated", r"IoU 0.5 +0.0"),
        ("none", r"Someone points in 0 of 1"),
    ],
)
def test_the_source_of_keypoints(cape, tmp_path, tiny_clip, row, keypoints, expected):
    config = tmp_path / "config.yaml"
    config.write_text(
        f"ensemble: clip_top1\nscorer: {{model: {tiny_clip}}}\ndetector: {{image_size: 480}}"
    )
    manifest = write_rows(tmp_path / "set.jsonl", row)
    output = cape("eval", manifest, "--keypoints", keypoints, "--config", config)
    assert re.search(expected, output)
    assert re.search(r"CLIP score +-?0\.\d+", output)


def test_a_manifest_is_not_overwritten_by_its_predictions(cape, tmp_path, row):
    manifest = write_rows(tmp_path / "set.jsonl", row)
    with pytest.raises(SystemExit, match="would overwrite an input"):
        cape("eval", manifest, "--predictions", manifest)


def test_annotated_keypoints_must_exist(cape, tmp_path, row):
    manifest = write_rows(tmp_path / "set.jsonl", {**row, "wrist": None})
    with pytest.raises(SystemExit, match="no row has both 'wrist'"):
        cape("eval", manifest, "--keypoints", "annotated")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"box": [2000, 0, 2100, 50]}, "outside the 960x540 image"),
        ({"image": "set.jsonl"}, "not an image"),
    ],
)
def test_a_bad_row_is_refused_before_any_model_loads(cape, tmp_path, row, change, cause):
    manifest = write_rows(tmp_path / "set.jsonl", row, {**row, **change})
    with pytest.raises(SystemExit, match=f"set.jsonl, line 2: .*{cause}"):
        cape("eval", manifest, "--checkpoint", tmp_path)


def test_the_default_ensemble_still_reports_the_clip_score(
    cape, tmp_path, tiny_clip, row, monkeypatch
):
    monkeypatch.setattr("cape_model.build.load_clip", lambda on: ClipScorer(str(tiny_clip), on))
    output = cape("eval", write_rows(tmp_path / "set.jsonl", row))
    assert "Ensemble: cape" in output
    assert re.search(r"CLIP score +-?0\.\d+", output)
