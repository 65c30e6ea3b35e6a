"""Label files in which a box does not mean what it seems to."""

import json

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cape_model import CapeError
from cape_model.datasets.coco import listed_images, read_coco
from cape_model.datasets.manifest import read_manifest
from cape_model.datasets.references import load_test_references, load_training_references
from tests.builders import read_rows, write_rows

NAME, HASH = "my trial_00001.png", "0123456789abcdef" * 2
ROW = {"image": NAME, "sentence": "that cup", "box": [100, 100, 200, 200]}
POINT = {"eye": [10, 10], "wrist": [40, 40], "fingertip": [50, 50]}


@pytest.fixture(autouse=True)
def _photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (NAME, "my trial_00002.png"):
        Image.new("RGB", (640, 480)).save(name)


def coco(*annotations, names=(NAME,), size=(640, 480)):
    images = [
        {"id": n, "file_name": name, "width": size[0], "height": size[1]}
        for n, name in enumerate(names)
    ]
    notes = [{"image_id": 0, "category_id": 1, "bbox": [50, 60, 100, 20], **a} for a in annotations]
    return {"images": images, "annotations": notes, "categories": [{"id": 1, "name": "cup"}]}


@pytest.fixture
def imported(cape, tmp_path):
    def run(content, *options):
        (tmp_path / "c.json").write_text(json.dumps(content))
        write_rows(tmp_path / "m.jsonl", ROW, {**ROW, "image": "my trial_00002.png"})
        run.said = cape("import-coco", "c.json", "--manifest=m.jsonl", "--output=o.jsonl", *options)
        return [row["box"] for row in read_rows(tmp_path / "o.jsonl")]

    return run


@pytest.mark.parametrize(
    "content",
    [
        coco({}, size=(0, 0)),
        coco({"bbox": [25, 30, 50, 10]}, size=(320, 240)),
        coco({"bbox": [150, 80, -100, -20]}),
        coco({"bbox": [50, 60, 150, 80], "bbox_mode": 0}),
        coco({"bbox": [90, 20, 20, 100], "attributes": {"occluded": False, "rotation": 270.0}}),
        coco({"iscrowd": 1, "segmentation": {"counts": [0]}, "attributes": {"rotation": 30}}),
        coco({}, {"bbox": [1, 1, 9, 9], "attributes": {"outside": True}}),
        coco({}, names=[f"my-trial_00001_png.rf.{HASH}.jpg"]),
        coco({}, names=[f"my-trial_00001_png_jpg.rf.{HASH}.jpg"]),
        coco({}, names=["images\\1a2b3c4d-my_trial_00001.PNG"]),
        coco({}, names=["/data/local-files/?d=frames/my%20trial_00001.png"]),
    ],
)
def test_each_tools_way_gives_the_same_box(imported, content):
    assert imported(content) == [[50, 60, 150, 80]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (coco({"bbox": [0.1, 0.2, 0.3, 0.4]}), "in pixels, not in shares"),
        (coco({}, size=(640, 640)), "stated to be 640x640, and the photo is 640x480: .*padded"),
        (coco({}, size=(480, 640)), "it was turned"),
        (coco({"bbox": [600, 60, 400, 100]}), "far outside the 640x480 image"),
        (coco({"rotation": 30}), "annotation 0 has a rotation"),
        (coco({"bbox": [50, 60, 100, 20, 0.5]}), "at most 4 items"),
        (coco({"attributes": {"rotation": "left"}}), "rotation"),
        (coco({}, names=[f"my-trial_00001_png.rf.{n}.jpg" for n in "ab"]), "a second copy"),
        (coco({}, names=["my trial_100001.png"]), "is not an image of"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(imported, tmp_path, content, cause):
    with pytest.raises(SystemExit, match=cause):
        imported(content)
    assert not (tmp_path / "o.jsonl").exists()


def test_unfinished_tasks_are_counted_and_can_be_left_out(imported, caplog):
    content = coco({}, names=[NAME, "my trial_00002.png"])
    assert imported(content) == [[50, 60, 150, 80], None]
    assert "1 of them with no box" in imported.said
    assert "--skip-unboxed): my trial_00002.png" in caplog.text
    assert imported(content, "--skip-unboxed") == [[50, 60, 150, 80]]


@given(st.tuples(*[st.floats(2, 500)] * 4), st.floats(-360, 360))
def test_a_turned_box_is_the_box_around_its_corners(tmp_path_factory, bbox, degrees):
    x, y, width, height = bbox
    corners = cv2.boxPoints(((x + width / 2, y + height / 2), (width, height), degrees))
    content = coco({"bbox": bbox, "attributes": {"rotation": degrees}})
    [(_, box)] = listed_images(tmp_path_factory.getbasetemp(), content)[0].objects
    np.testing.assert_allclose(box, [*corners.min(axis=0), *corners.max(axis=0)], atol=0.02)


def test_a_data_set_is_put_on_its_photos_too(tmp_path, caplog):
    path = tmp_path / "c.json"
    path.write_text(json.dumps(coco({}, {"bbox": [300, 0, 200, 50]}, size=(320, 240))))
    assert read_coco(path)[0].objects == [("cup", (100, 120, 300, 160))]
    assert "(scaled)" in caplog.text and "1 with box far outside" in caplog.text
    path.write_text(json.dumps(coco({}, size=(416, 416))))
    assert read_coco(path)[0].objects == []
    assert "416x416 in the file, 640x480 as a photo" in caplog.text


@pytest.mark.parametrize(
    "change", [{"box": [0.6, 0.7, 0.8, 1.01]}, {key: [0.3, 0.4] for key in POINT}]
)
def test_a_manifest_in_shares_is_refused(tmp_path, change):
    with pytest.raises(CapeError, match=r"line 2: .* must be in pixels"):
        read_manifest(write_rows(tmp_path / "m.jsonl", ROW, ROW | change))


@pytest.mark.parametrize(
    ("change", "sign", "trained_on"),
    [
        ({"box": [500, 300, 1100, 700]}, "box far outside", 1),
        ({"image_size": [1280, 960]}, "a stated size", 1),
        ({"width": 320, "height": 240}, "a stated size", 1),
        (POINT | {"eye": [1500, 200]}, "keypoints far outside", 2),
        ({"box_format": "xywh"}, "'box_format' is 'xywh', which is not read", 2),
        ({"rotation": 30}, "'rotation' is 30", 2),
    ],
)
def test_a_doubtful_row_is_named(tmp_path, caplog, change, sign, trained_on):
    path = write_rows(tmp_path / "m.jsonl", ROW, ROW | change)
    assert len(load_test_references(path)) == 2
    assert sign in caplog.text and "line 2" in caplog.text
    usable, _ = load_training_references(path)
    assert [row.gesture for row in usable] == [None] * trained_on


def test_percentages_are_doubted_and_sound_rows_are_not(tmp_path, caplog):
    sound = [
        ROW | POINT | {"width": 640, "height": 480, "rotation": 0, "eye": [-30, 5]},
        ROW | {"width": 100, "height": 100},
        ROW | {"box": [600, 400, 660, 500]},
    ]
    load_test_references(write_rows(tmp_path / "m.jsonl", *sound))
    assert not caplog.records
    load_test_references(write_rows(tmp_path / "m.jsonl", *[ROW | {"box": [61, 70, 80, 99]}] * 3))
    assert "percentages in place of pixels?" in caplog.text
