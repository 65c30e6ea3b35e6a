import re
import subprocess
import sys

import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from PIL import Image

from cape_model.core.images import read_image, write_image
from cape_model.drawing import drawn_scene as scene


def demo(*arguments, typed=""):
    command = [sys.executable, "-m", "cape_ros.demo", *map(str, arguments)]
    return subprocess.run(command, input=typed, capture_output=True, text=True, timeout=600)


def test_a_photo_with_typed_sentences(tmp_path):
    Image.fromarray(scene.draw_scene(3)).save(tmp_path / "photo.png")
    (tmp_path / "config.yaml").write_text("ensemble: confidence_only\ndetector: {image_size: 540}")
    write_image(tmp_path / "overlay_7.png", scene.draw_scene(3), "overlay")
    (tmp_path / "overlay_8.png").write_bytes(b"a user's")
    options = ["--config", tmp_path / "config.yaml", "--output", tmp_path]
    ended = demo("--input", tmp_path / "photo.png", *options, typed="that bottle\n\nthanks\n")
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.count("/referent_box") == 2
    assert "resolved: bottle at [74" in ended.stdout
    assert "rejected" in ended.stdout
    assert Image.open(tmp_path / "overlay_1.png").size == scene.SIZE
    assert not (tmp_path / "overlay_7.png").exists()
    assert (tmp_path / "overlay_8.png").read_bytes() == b"a user's"
    assert "Traceback" not in (tmp_path / "nodes.log").read_text()


@pytest.mark.slow  # It plays in real time, so it needs cores of its own.
def test_the_drawn_camera_turns_past_a_nearer_bottle_to_the_one_that_is_meant(tmp_path):
    ended = demo("--output", tmp_path)
    statuses = re.findall(r"^  (resolved|ambiguous|rejected)", ended.stdout, re.M)
    assert statuses == ["resolved", "resolved", "resolved", "rejected"], ended.stdout
    assert "no position" not in ended.stdout
    _, width, _ = read_image(tmp_path / "overlay_1.png").shape
    assert width == 2 * scene.SIZE[0]  # The view that it turned to, and that of the point.


def test_a_file_that_is_no_input_is_refused_before_the_nodes_start(tmp_path):
    (tmp_path / "notes.mp4").write_text("hello")
    ended = demo("--input", tmp_path / "notes.mp4", "--output", tmp_path / "out")
    assert ended.returncode == 1
    assert "notes.mp4: neither a bag nor a video" in ended.stderr
    assert not (tmp_path / "out").exists()
