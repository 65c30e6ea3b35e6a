import json

import numpy as np
import pytest
from PIL import Image

from cape_model import Box, read_image
from cape_model.cli import options, resolve
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene
from tests.fakes import fake_resolver


@pytest.fixture
def photo(tmp_path):
    Image.fromarray(draw_scene(1)).save(tmp_path / "scene.png")
    return tmp_path / "scene.png"


def test_prints_json_and_draws(cape, photo, tmp_path):
    drawn = tmp_path / "drawn.png"
    output = cape(
        "resolve", photo, "that bottle", "--json", "--draw", drawn, "--ensemble=confidence_only"
    )
    answer = json.loads(output)
    assert (answer["status"], answer["label"], answer["position"]) == ("resolved", "bottle", None)
    assert Box(*answer["box"]).iou(BOTTLES[1]) > 0.7
    assert answer["pointing"]["fingertip"][0] > answer["pointing"]["wrist"][0]
    assert answer["alternatives"][0]["confidence"] < answer["confidence"]
    left, _, _, bottom = answer["box"]
    options.check_picture_output(drawn)  # A rerun may replace it.
    np.testing.assert_array_equal(read_image(drawn)[int(bottom) - 9, int(left) + 1], (43, 255, 107))


def test_explains_what_each_cue_contributed(cape, photo, resolver, monkeypatch):
    monkeypatch.setattr("cape_model.cli.resolve.Resolver", lambda _: resolver)
    header, first, *_ = (
        cape("resolve", photo, "that red bottle", "--explain").split("\n\n")[1].splitlines()
    )
    odds = dict(zip(header.split()[::-1], first.split()[::-1], strict=False))
    assert float(odds["pointing"]) > 0 > float(odds["colour"])
    found = json.loads(cape("resolve", photo, "that bottle", "--explain", "--json"))
    assert found["explanation"]["objects"][0]["chance"] == found["confidence"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.png", "that"], "absent.png: No such file"),
        (["scene.png", "that", "--ensemble", "best"], "'ensemble'.*'clip_fusion'"),
        (["scene.png", "that", "--config", "absent.yaml"], "absent.yaml: No such file"),
        (["scene.png", "that", "--draw", "scene.png"], "would overwrite an input"),
        (["scene.png", "that", "--draw", "nowhere/out.png"], "does not exist"),
        (["scene.png", "that", "--draw", "out.txt"], "image format"),
        (["scene.png", "cup " * 300], "over the limit of 1000"),
    ],
)
def test_bad_input_is_one_line(cape, photo, monkeypatch, arguments, cause):
    monkeypatch.chdir(photo.parent)
    with pytest.raises(SystemExit, match=rf"^cape: [^\n]*{cause}[^\n]*$"):
        cape("resolve", *arguments)


@pytest.fixture
def rgbd(photo):
    """The drawn scene on a wall 2 m away."""
    height, width, _ = read_image(photo).shape
    Image.fromarray(np.full((height, width), 2000, np.uint16)).save(photo.with_name("depth.png"))
    np.save(photo.with_name("millimetres.npy"), np.full((height, width), 2000.0))
    photo.with_name("camera.json").write_text('{"fx": 800, "fy": 800, "cx": 400, "cy": 300}')
    return photo.parent


def test_depth_and_a_camera_give_a_position(cape, rgbd, monkeypatch):
    monkeypatch.chdir(rgbd)
    monkeypatch.setattr(resolve, "Resolver", lambda _: fake_resolver(("bottle", BOTTLES[1])))
    arguments = "--depth", "depth.png", "--camera", "camera.json", "--json"
    answer = json.loads(cape("resolve", "scene.png", "that bottle", *arguments))
    x, y = np.subtract(BOTTLES[1].centre, (400, 300)) * 2 / 800
    assert answer["position"] == pytest.approx((x, y, 2), abs=0.02)
    assert answer["referents"][0]["position"] == pytest.approx(answer["position"], abs=1e-3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--depth", "depth.png"], "both --depth and --camera"),
        (["--depth", "scene.png", "--camera", "camera.json"], "scene.png: expected one channel"),
        (["--depth", "millimetres.npy", "--camera", "camera.json"], "floats must be metres"),
        (["--depth", "depth.png", "--camera", "absent.yaml"], "absent.yaml: No such file"),
        (["--depth", "depth.png", "--camera", "camera.json", "--mask", "depth.png"], "overwrite"),
    ],
)
def test_bad_depth_is_one_line(cape, rgbd, monkeypatch, arguments, cause):
    monkeypatch.chdir(rgbd)
    with pytest.raises(SystemExit, match=rf"^cape: [^\n]*{cause}[^\n]*$"):
        cape("resolve", "scene.png", "that", *arguments)
