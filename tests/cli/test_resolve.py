import json

import numpy as np
import pytest
from PIL import Image

from cape_model import Box, read_image
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene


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
    np.testing.assert_array_equal(read_image(drawn)[int(bottom) - 9, int(left) + 1], (43, 255, 107))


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
