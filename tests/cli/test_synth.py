import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import Box, Gesture
from cape_model.core.geometry import angle_between
from cape_model.datasets.gestures import place, shape_of
from cape_model.datasets.manifest import read_manifest


@given(st.floats(0.5, 2), st.booleans())
def test_a_moved_gesture_keeps_its_relation_to_its_object(scale, mirror):
    gesture = Gesture(eye=(500, 100), elbow=(420, 260), wrist=(350, 280), fingertip=(310, 300))
    box, target = Box(150, 400, 210, 480), Box(650, 750, 650 + 60 * scale, 750 + 80 * scale)
    moved = place(shape_of(gesture, box), target, (1350, 1000), mirror=mirror)
    assert moved.reach == pytest.approx(gesture.reach * scale, abs=0.2)
    assert shape_of(moved, target) == pytest.approx(shape_of(gesture, box), abs=0.01)


@pytest.mark.parametrize("real", [True, False])
def test_a_coco_set_becomes_two_manifests(cape, data, tmp_path, real):
    outputs = ["--output", tmp_path / "train.jsonl", "--test-output", tmp_path / "test.jsonl"]
    gestures = ["--gestures", data / "yourefit/references.jsonl"] if real else []
    cape("synth", data / "home/annotations.json", *outputs, *gestures)
    first = (tmp_path / "train.jsonl").read_text()
    train, test = (read_manifest(tmp_path / name) for name in ("train.jsonl", "test.jsonl"))
    assert test
    assert not {row.image for row in train} & {row.image for row in test}
    assert all(row.target in row.sentence for row in train)
    misses = [
        angle_between(
            np.subtract(row.fingertip, row.eye), np.subtract(row.true_box.centre, row.eye)
        )
        for row in train
    ]
    assert 2 < np.median(misses) < 7  # As sloppy as real people, whose median is 3.5 degrees.
    cape("synth", data / "home/annotations.json", *outputs, *gestures)
    assert (tmp_path / "train.jsonl").read_text() == first


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "line 1: not valid JSON"),
        (
            '{"images": [], "annotations":'
            ' [{"image_id": 1, "category_id": 1, "bbox": [NaN, 0, 1, 1]}]}',
            "finite number",
        ),
        (json.dumps({"images": []}), "'annotations' is missing"),
        (json.dumps({"images": [], "annotations": [], "categories": []}), "no object"),
    ],
)
def test_a_bad_file_is_named(cape, tmp_path, content, cause):
    (tmp_path / "coco.json").write_text(content)
    with pytest.raises(SystemExit, match=f"coco.json.*{cause}"):
        cape("synth", tmp_path / "coco.json", "--output", tmp_path / "out.jsonl")
